package dev.enlace.click.analytics;

import dev.enlace.link.search.LinkQuery;
import dev.enlace.link.search.LinkSql;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.simple.JdbcClient;

/** The statements of one report, over the rollups of some links. */
record RollupReader(JdbcClient jdbc, LinkQuery links, Range range, Audience audience) {
  private static final int TOP_LINKS = 10;
  private static final int ROWS_AT_ONCE = 500;
  private static final int MAX_NAMES_WHILE_ADDING = 5000;

  /** Fills the series, and returns the audience's breakdowns. */
  Tally read(Series series) {
    var all = new Tally();
    query(
            "r.starts_at, r.minutes, r.bot, r.clicks, r.unclassified, r.steps, case when "
                + audience.sql()
                + " then r.breakdowns end as breakdowns",
            range,
            true,
            "")
        .withFetchSize(ROWS_AT_ONCE)
        .query(
            row -> {
              long inRange = series.add(row);
              String breakdowns = row.getString("breakdowns");
              if (breakdowns != null && inRange > 0) {
                add(all, breakdowns, row.getLong("clicks"), inRange);
              }
            });
    all.keepLargest(Rollups.MAX_NAMES);
    return all;
  }

  private static void add(Tally all, String breakdowns, long clicks, long inRange) {
    boolean whole = inRange == clicks;
    Tally row = whole ? all : new Tally();
    row.add(clicks, 0);
    row.addJson(breakdowns);
    if (!whole) {
      all.addShare(row, inRange);
    }
    if (all.names() > 2 * MAX_NAMES_WHILE_ADDING) {
      all.keepLargest(MAX_NAMES_WHILE_ADDING);
    }
  }

  Report.Totals totals(Range period) {
    var byBot = new HashMap<Boolean, Long>();
    query("r.bot, sum(" + Range.CLICKS + ")::bigint", period, true, " group by 1")
        .query(
            row -> {
              byBot.put(row.getBoolean(1), row.getLong(2));
            });
    long people = byBot.getOrDefault(false, 0L);
    long bots = byBot.getOrDefault(true, 0L);
    return new Report.Totals(period.from(), period.to(), people + bots, people, bots);
  }

  long imported() {
    return jdbc.sql(
            "select coalesce(sum(%1$s), 0)::bigint from %2$s where %1$s > 0 and %3$s"
                .formatted(LinkSql.IMPORTED_CLICKS, LinkSql.LINKS, links.where()))
        .params(links.parameters())
        .query(Long.class)
        .single();
  }

  /** The audience's clicks on the links that have most, by id. Null if ranking takes too long. */
  @Nullable Map<Long, Long> top() {
    var clicks = new HashMap<Long, Long>();
    jdbc.sql("savepoint ranking").update();
    try {
      query(
              "r.link_id, sum(" + Range.CLICKS + ")::bigint",
              range,
              false,
              // What erased links have left has ids below zero.
              " and r.link_id > 0 and "
                  + audience.sql()
                  + " group by 1 order by 2 desc, 1 limit "
                  + TOP_LINKS)
          .query(
              row -> {
                clicks.put(row.getLong(1), row.getLong(2));
              });
    } catch (QueryTimeoutException e) {
      jdbc.sql("rollback to savepoint ranking").update();
      return null;
    }
    clicks.values().removeIf(count -> count == 0);
    return clicks;
  }

  /**
   * If every link is chosen and {@code together} is set, it reads the rollups that sum all links.
   */
  private JdbcClient.StatementSpec query(
      String columns, Range period, boolean together, String ending) {
    String which =
        links.isEverything()
            ? (together ? "r.shard = 0 and r.link_id = " : "r.link_id <> ") + Rollups.ALL_LINKS
            : "(r.shard, r.link_id) in (select l.shard, l.id from %s where %s)"
                .formatted(LinkSql.LINKS, links.where());
    return jdbc.sql(
            "select "
                + columns
                + " from click_rollups r where "
                + Range.ROWS
                + " and "
                + which
                + ending)
        .params(links.parameters())
        .params(period.parameters());
  }
}

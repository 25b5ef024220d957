package dev.enlace.search;

import dev.enlace.link.LinkRows;
import dev.enlace.link.StoredLink;
import java.util.List;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.function.SingletonSupplier;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads one page of links.
 *
 * <p>Postgres expects matches to be spread evenly, and walks the list in order until the page is
 * full. For an unused tag, or last year's campaign, that reads the whole table. So the walk is
 * confined to a stretch, which grows only while it is shorter than the expected number of matches.
 * After that it is cheaper to gather them all through the filter's own index, and sort them.
 *
 * <p>Only the planner knows that number, so a walk that finds too little asks it once with EXPLAIN. Always gathering instead takes three times as long for a common word behind 30,000 newer links, out of a million.
 */
final class PageReader {
  private static final int GROWTH = 4;
  private static final String TOTALS = "click_totals";

  private PageReader() {}

  static List<StoredLink> read(
      JdbcClient jdbc, LinkQuery filters, Ordering order, @Nullable String cursor, int limit) {
    LinkQuery query = order.after(cursor, filters);
    if (order == Ordering.CLICKS) {
      return byClicks(jdbc, query, order.after(cursor, new LinkQuery()), limit);
    }
    return query.isScattered()
        ? byAge(jdbc, query, order, limit)
        : rows(jdbc, TOTALS, query, query.where(), order, limit);
  }

  private static List<StoredLink> byAge(
      JdbcClient jdbc, LinkQuery query, Ordering order, int limit) {
    long length = firstStretch(jdbc, limit);
    LongSupplier matches = SingletonSupplier.of(() -> expected(jdbc, query))::obtain;
    do {
      Optional<List<Object>> end = stretchEnd(jdbc, query, order, length);
      LinkQuery stretch = end.map(place -> order.upTo(place, query.copy())).orElse(query);
      List<StoredLink> near = rows(jdbc, TOTALS, stretch, stretch.where(), order, limit);
      if (near.size() == limit || end.isEmpty()) {
        return near;
      }
      length *= GROWTH;
    } while (length < matches.getAsLong());
    return gathered(jdbc, query, order, limit);
  }

  /**
   * Each step of this walk costs as much as gathering a link, so its stretch does not grow. It is
   * bounded by count, because a scan up to a place would read on through all equal totals.
   */
  private static List<StoredLink> byClicks(
      JdbcClient jdbc, LinkQuery query, LinkQuery rest, int limit) {
    Ordering order = Ordering.CLICKS;
    long length = firstStretch(jdbc, limit);
    String stretch =
        "(select * from click_totals t where %s order by %s limit %d)"
            .formatted(rest.where(), order.sql(), length);
    List<StoredLink> near = rows(jdbc, stretch, query, query.where(), order, limit);
    return near.size() == limit || stretchEnd(jdbc, rest, order, length).isEmpty()
        ? near
        : gathered(jdbc, query, order, limit);
  }

  /** With evenly spread matches, this makes the worst walk and the worst gathering about equal. */
  private static long firstStretch(JdbcClient jdbc, int limit) {
    long links = jdbc.sql("select coalesce(max(id), 1) from links").query(Long.class).single();
    return 2 * Math.round(Math.sqrt((double) links * limit));
  }

  /** The planner's estimate of the matches, which is at least 1. */
  private static long expected(JdbcClient jdbc, LinkQuery query) {
    String plan =
        jdbc.sql(
                "explain (format json) select from %s where %s"
                    .formatted(Ordering.NEWEST.tables(), query.where()))
            .params(query.parameters())
            .query(String.class)
            .single();
    return Math.max(1, JsonMapper.shared().readTree(plan).at("/0/Plan/Plan Rows").asLong());
  }

  /** The place that follows so many links, or empty if the list ends sooner. */
  private static Optional<List<Object>> stretchEnd(
      JdbcClient jdbc, LinkQuery query, Ordering order, long length) {
    String sql =
        "select %s from %s where %s order by %s limit 1 offset %d"
            .formatted(order.place(), order.tables(), query.whereOrdered(), order.sql(), length);
    return jdbc.sql(sql)
        .params(query.parameters())
        .query((row, n) -> List.of(row.getObject(1), row.getObject(2)))
        .optional();
  }

  private static List<StoredLink> gathered(
      JdbcClient jdbc, LinkQuery query, Ordering order, int limit) {
    String where =
        "l.id in (select l.id from %s where %s order by %s limit %d)"
            .formatted(Ordering.NEWEST.tables(), query.where(), order.withoutIndex(), limit);
    return rows(jdbc, TOTALS, query, where, order, limit);
  }

  private static List<StoredLink> rows(
      JdbcClient jdbc, String totals, LinkQuery query, String where, Ordering order, int limit) {
    return jdbc.sql(
            "select %s, t.clicks from links l join %s t on t.link_id = l.id where %s order by %s limit %d"
                .formatted(LinkRows.COLUMNS, totals, where, order.sql(), limit))
        .params(query.parameters())
        .query((row, n) -> LinkRows.read(row))
        .list();
  }
}

package dev.enlace.link.search;

import dev.enlace.link.model.StoredLink;
import dev.enlace.link.settings.SettingFields;
import dev.enlace.link.storage.LinkRows;
import dev.enlace.platform.postgres.ReadOnlyQueries;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.LongPredicate;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.util.function.SingletonSupplier;

/**
 * Reads one page of links.
 *
 * <p>Postgres expects matches to be spread evenly, and walks the list in order until the page is
 * full. For an unused tag, or last year's campaign, that reads the whole table. So the walk is
 * confined to a stretch, which grows only while it is shorter than the expected number of matches.
 * After that it is cheaper to gather them all through the filter's own index, and sort them.
 *
 * <p>Only the planner knows that number, so a walk that finds too little asks it once with EXPLAIN.
 * Always gathering instead takes three times as long for a common word behind 30,000 newer links,
 * out of a million.
 */
final class PageReader {
  private static final int GROWTH = 4;
  private static final String ALL =
      "links l join click_totals t on t.link_id = l.id and t.shard = l.shard";

  /** The driver holds so many rows at once. Fewer than a page rules out a parallel plan. */
  private static final int ROWS_AT_ONCE = 100;

  /** A link's objects, and those that show it, apart from its settings' values. */
  static final int LINK_BYTES = 700;

  private final JdbcClient jdbc;
  private final int limit;
  private final LongPredicate hasRoom;
  private final boolean distributed;
  private boolean cut;

  /** The page ends early once {@code hasRoom} refuses the bytes read so far. */
  PageReader(JdbcClient jdbc, int limit, LongPredicate hasRoom, boolean distributed) {
    this.distributed = distributed;
    this.jdbc = jdbc;
    this.limit = limit;
    this.hasRoom = hasRoom;
  }

  List<StoredLink> read(LinkQuery filters, Ordering order, @Nullable String cursor) {
    LinkQuery query = order.after(cursor, filters);
    if (distributed) {
      // Each shard plans for itself, and the coordinator merges their pages.
      return rows(ALL, query, query.where(), order);
    }
    if (order == Ordering.CLICKS) {
      return byClicks(query, order.after(cursor, new LinkQuery()));
    }
    return query.isScattered() ? byAge(query, order) : walked(query, order);
  }

  private List<StoredLink> byAge(LinkQuery query, Ordering order) {
    long length = firstStretch();
    LongSupplier matches = SingletonSupplier.of(() -> expected(query))::obtain;
    do {
      Optional<List<Object>> end = stretchEnd(query, order, length);
      LinkQuery stretch = end.map(place -> order.upTo(place, query.copy())).orElse(query);
      List<StoredLink> near = walked(stretch, order);
      if (isFull(near) || end.isEmpty()) {
        return near;
      }
      length *= GROWTH;
    } while (length < matches.getAsLong());
    return gathered(query, order);
  }

  /**
   * Each step of this walk costs as much as gathering a link, so its stretch does not grow. It is
   * bounded by count, because a scan up to a place would read on through all equal totals.
   */
  private List<StoredLink> byClicks(LinkQuery query, LinkQuery rest) {
    Ordering order = Ordering.CLICKS;
    long length = firstStretch();
    // With fewer matches than this, a walk to the end of the page is longer than they are many.
    if (query.isScattered() && expected(query) < length / 2) {
      return gathered(query, order);
    }
    // Left to itself, Postgres may gather many thousands of matches only to join them to the
    // stretch.
    String links =
        query.isScattered()
            ? "lateral (select * from links where id = t.link_id offset 0)"
            : "links";
    String stretch =
        "(select * from click_totals t where %s order by %s limit %d) t join %s l on l.id = t.link_id"
            .formatted(rest.where(), order.sql(), length, links);
    List<StoredLink> near = rows(stretch, query, query.where(), order);
    return isFull(near) || stretchEnd(rest, order, length).isEmpty()
        ? near
        : gathered(query, order);
  }

  /** With evenly spread matches, this makes the worst walk and the worst gathering about equal. */
  private long firstStretch() {
    long links = jdbc.sql("select greatest(max(id), 1) from links").query(Long.class).single();
    return 2 * Math.round(Math.sqrt((double) links * limit));
  }

  /** The planner's estimate of the matches, which is at least 1. */
  private long expected(LinkQuery query) {
    return Math.max(
        1,
        ReadOnlyQueries.expectedRows(
            jdbc,
            "select from %s where %s".formatted(Ordering.NEWEST.tables(), query.where()),
            query.parameters()));
  }

  /** The place that follows so many links at most, or empty if the list ends sooner. */
  private Optional<List<Object>> stretchEnd(LinkQuery query, Ordering order, long length) {
    String ends =
        query.inEachPart(
            "select %s from %s where %s"
                .formatted(order.place(), order.tables(), query.whereOrdered()),
            "order by %s limit 1 offset %d".formatted(order.sql(), length / query.parts()));
    String sql =
        query.parts() == 1
            ? ends
            : "select * from (%s) l order by %s limit 1".formatted(ends, order.sql());
    return jdbc.sql(sql)
        .params(query.parameters())
        .query((row, n) -> List.of(row.getObject(1), row.getObject(2)))
        .optional();
  }

  private List<StoredLink> walked(LinkQuery query, Ordering order) {
    String firstOfEach =
        query.inEachPart(
            "select l.id from %s where %s".formatted(order.tables(), query.whereInPart()),
            "order by %s limit %d".formatted(order.sql(), limit));
    return rows(
        ALL,
        query,
        query.parts() == 1 ? query.where() : "l.id = any (array(" + firstOfEach + "))",
        order);
  }

  private List<StoredLink> gathered(LinkQuery query, Ordering order) {
    String where =
        "l.id in (select l.id from %s where %s order by %s limit %d)"
            .formatted(Ordering.NEWEST.tables(), query.where(), order.withoutIndex(), limit);
    return rows(ALL, query, where, order);
  }

  private List<StoredLink> rows(String tables, LinkQuery query, String where, Ordering order) {
    return jdbc.sql(
            "select %s from %s where %s order by %s limit %d"
                .formatted(LinkSql.COLUMNS, tables, where, order.sql(), limit))
        .withFetchSize(limit > ROWS_AT_ONCE ? ROWS_AT_ONCE : 0)
        .params(query.parameters())
        .query(this::links);
  }

  private List<StoredLink> links(ResultSet rows) throws SQLException {
    var links = new ArrayList<StoredLink>();
    long bytes = 0;
    while (!cut && rows.next()) {
      StoredLink link = LinkRows.read(rows);
      links.add(link);
      bytes += LINK_BYTES + SettingFields.bytesOf(link.settings());
      cut = !hasRoom.test(bytes);
    }
    return links;
  }

  private boolean isFull(List<StoredLink> page) {
    return cut || page.size() == limit;
  }
}

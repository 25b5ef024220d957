package dev.enlace.link;

import dev.enlace.postgres.Reports;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * Reads one page of links.
 *
 * <p>Postgres expects matches to be spread evenly, and walks the list in order until the page is
 * full. For an unused tag, or last year's campaign, that reads the whole table. So the walk is
 * confined to a stretch, which grows only while it is shorter than the expected number of matches.
 * After that it is cheaper to gather them all through the filter's own index, and sort them.
 */
@Component
class PageReader {
  private static final int GROWTH = 4;

  private final Reports reports;

  PageReader(Reports reports) {
    this.reports = reports;
  }

  List<StoredLink> read(LinkQuery filters, Ordering order, @Nullable String cursor, int limit) {
    LinkQuery query = order.after(cursor, filters);
    LinkQuery walked = order == Ordering.CLICKS ? order.after(cursor, new LinkQuery()) : query;
    return reports.read(
        jdbc ->
            order == Ordering.CLICKS || query.isScattered()
                ? walkOrGather(jdbc, query, walked, order, limit)
                : rows(jdbc, query, query.where(), order, limit));
  }

  private static List<StoredLink> walkOrGather(
      JdbcClient jdbc, LinkQuery query, LinkQuery walked, Ordering order, int limit) {
    // With evenly spread matches, this length makes the worst walk and the worst gathering equal.
    long length = 2 * Math.round(Math.sqrt((double) expected(jdbc, new LinkQuery()) * limit));
    do {
      Optional<List<Object>> end = stretchEnd(jdbc, walked, order, length);
      LinkQuery stretch = end.map(place -> order.upTo(place, query.copy())).orElse(query);
      List<StoredLink> near = rows(jdbc, stretch, stretch.where(), order, limit);
      if (near.size() == limit || end.isEmpty()) {
        return near;
      }
      length *= GROWTH;
    } while (length < expected(jdbc, query));
    return rows(jdbc, query, gathered(query, order, limit), order, limit);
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

  /** The last place of the stretch, or empty if the list ends sooner. */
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

  private static String gathered(LinkQuery query, Ordering order, int limit) {
    return "l.id in (select l.id from %s where %s order by %s limit %d)"
        .formatted(Ordering.NEWEST.tables(), query.where(), order.withoutIndex(), limit);
  }

  private static List<StoredLink> rows(
      JdbcClient jdbc, LinkQuery query, String where, Ordering order, int limit) {
    return jdbc.sql(
            LinkRows.SELECT + " where " + where + " order by " + order.sql() + " limit " + limit)
        .params(query.parameters())
        .query((row, n) -> LinkRows.read(row))
        .list();
  }
}

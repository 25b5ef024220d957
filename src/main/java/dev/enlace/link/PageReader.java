package dev.enlace.link;

import dev.enlace.postgres.Reports;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Reads one page of links.
 *
 * <p>Postgres expects matches to be spread evenly, and walks the list in order until the page is
 * full. For an unused tag, or last year's campaign, that reads the whole table. So the walk is
 * confined to a stretch, and if that does not fill the page, all matches are gathered through the
 * filter's own index and sorted. A stretch of twice the square root of links times page size makes
 * the two cost about the same at worst.
 */
@Component
class PageReader {
  private final Reports reports;

  PageReader(Reports reports) {
    this.reports = reports;
  }

  List<StoredLink> read(LinkQuery filters, Ordering order, @Nullable String cursor, int limit) {
    LinkQuery query = order.after(cursor, filters);
    return reports.read(
        jdbc -> {
          Optional<List<Object>> end =
              order == Ordering.CLICKS
                  ? stretchEnd(jdbc, order.after(cursor, new LinkQuery()), order, limit)
                  : query.isScattered() ? stretchEnd(jdbc, query, order, limit) : Optional.empty();
          if (end.isEmpty()) {
            return rows(jdbc, query, query.where(), order, limit);
          }
          LinkQuery stretch = order.upTo(end.orElseThrow(), query.copy());
          List<StoredLink> near = rows(jdbc, stretch, stretch.where(), order, limit);
          return near.size() == limit
              ? near
              : rows(jdbc, query, gathered(query, order, limit), order, limit);
        });
  }

  /** The last place of the stretch, or empty if the list ends sooner. */
  private static Optional<List<Object>> stretchEnd(
      JdbcClient jdbc, LinkQuery query, Ordering order, int limit) {
    String sql =
        """
        select %s from %s where %s order by %s limit 1
        offset (select 2 * sqrt(greatest(reltuples, 0) * %d)::bigint from pg_class where oid = 'links'::regclass)
        """
            .formatted(order.place(), order.tables(), query.whereOrdered(), order.sql(), limit);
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

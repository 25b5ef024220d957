package dev.enlace.cache;

import com.zaxxer.hikari.HikariDataSource;
import dev.enlace.cache.KnownChanges.Change;
import dev.enlace.postgres.Heartbeat;
import java.util.List;
import java.util.Objects;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Follows the history table on every heartbeat.
 *
 * <p>Sequence numbers become visible out of order, so it asks instead for the rows that the
 * previous poll's snapshot could not see. The space is named after the server's start and the
 * table's storage: a clone, restore or promotion copies the data, but changes one of those.
 */
@Component
class ChangeFeed {
  private static final String NOTHING_SEEN = "1:1:";
  private static final String POLL =
      """
      select left(md5(concat_ws(' ', extract(epoch from pg_postmaster_start_time()),
                                d.oid, pg_relation_filenode('links'), p.key)), 16) as space,
             pg_current_snapshot()::text as snapshot, c.xid::text::bigint as xid, c.version, c.domain_id, c.code
      from pg_database d cross join code_permutation p
      left join (select h.xid, h.version, l.domain_id, l.code
                 from link_history h join links l on l.id = h.link_id
                 where h.xid >= pg_snapshot_xmin(:seen::pg_snapshot)
                   and h.xid < pg_snapshot_xmax(pg_current_snapshot())
                   and not pg_visible_in_snapshot(h.xid, :seen::pg_snapshot)
                 order by h.xid desc limit %d) c on true
      where d.datname = current_database()
      order by c.xid desc
      """
          .formatted(KnownChanges.CAPACITY);

  private record Row(String space, String snapshot, @Nullable Change change) {}

  private volatile KnownChanges known = new KnownChanges("");
  private String seen = NOTHING_SEEN;

  private String awaited = "";
  private final HikariDataSource pool;

  ChangeFeed(Heartbeat heartbeat, DataSource pool) {
    this.pool = (HikariDataSource) pool;
    heartbeat.watch(this::poll);
  }

  KnownChanges known() {
    return known;
  }

  private void poll(JdbcClient jdbc) {
    KnownChanges next = known;
    List<Row> rows = read(jdbc, seen);
    if (!rows.get(0).space().equals(next.space())) {
      if (!next.space().isEmpty()) {
        awaitPool(rows.get(0).space());
      }
      rows = read(jdbc, NOTHING_SEEN);
      next = new KnownChanges(rows.get(0).space());
    }
    String snapshot = rows.get(0).snapshot();
    next.advance(
        rows.stream().map(Row::change).filter(Objects::nonNull).toList(),
        Long.parseLong(snapshot.substring(0, snapshot.indexOf(':'))));
    known = next;
    seen = snapshot;
  }

  /**
   * A new space voids every cached entry, so it begins only once they can be read again. Until then
   * the beat fails, and the old ones are served. Connections to the old server are dropped.
   */
  private void awaitPool(String space) {
    if (!space.equals(awaited)) {
      awaited = space;
      pool.getHikariPoolMXBean().softEvictConnections();
    }
    JdbcClient.create(pool).sql("select 1").query().singleRow();
  }

  private static List<Row> read(JdbcClient jdbc, String seen) {
    return jdbc.sql(POLL)
        .param("seen", seen)
        .query(
            (row, n) -> {
              String code = row.getString("code");
              return new Row(
                  row.getString("space"),
                  row.getString("snapshot"),
                  code == null
                      ? null
                      : new Change(
                          new LinkKey(row.getInt("domain_id"), code),
                          row.getInt("version"),
                          row.getLong("xid")));
            })
        .list();
  }
}

package dev.enlace.link.cache;

import static java.util.Objects.requireNonNull;

import dev.enlace.link.cache.KnownChanges.Change;
import dev.enlace.platform.freshness.Heartbeat;
import dev.enlace.platform.freshness.PollQuery;
import dev.enlace.platform.postgres.ConnectionPool;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import org.springframework.jdbc.core.ResultSetExtractor;
import org.springframework.stereotype.Component;

/**
 * Follows the history table on every heartbeat.
 *
 * <p>Sequence numbers become visible out of order, so it asks instead for the rows that the
 * previous poll's snapshot could not see. The incarnation is named after the server's start and the
 * table's storage: a clone, restore or promotion copies the data, but changes one of those.
 */
@Component
public class ChangeFeed {
  /** Past this many changes between two polls, the node distrusts all that it has cached. */
  public static final int MAX_IN_A_POLL = 50_000;

  /**
   * One row has the incarnation and the snapshot. Each branch below it is one scan of an index. A
   * row without codes is too old to matter, and only counts towards the limit.
   */
  private static final String POLL =
      """
      select current_incarnation() as incarnation,
             pg_current_snapshot()::text as snapshot, 0 as xid, 0 as version, 0 as domain_id, null as code, false as erased
      union all
      select null, null, h.xid::text::bigint, h.version, h.domain_id, code, h.action = 'erased'
      from ((select xid, version, domain_id, codes, action from link_history
             where xid >= pg_snapshot_xmax(?::pg_snapshot) and xid < pg_snapshot_xmax(pg_current_snapshot())
             order by xid desc limit %1$d)
            union all
            (select h.* from pg_snapshot_xip(?::pg_snapshot) running,
               lateral (select xid, version, domain_id, codes, action from link_history where xid = running limit %1$d) h)
            order by xid desc limit %1$d) h,
        unnest(coalesce(h.codes, '{""}')) code
      """;

  private static final String NEXT_POLL = POLL.formatted(MAX_IN_A_POLL);
  private static final String FIRST_POLL = POLL.formatted(KnownChanges.CAPACITY);

  private record Answer(
      String incarnation, Snapshot snapshot, List<Change> changes, List<LinkKey> erased) {}

  private final ConnectionPool pool;
  private final MemoryTier memory;
  private final RedisTier redis;
  private volatile KnownChanges known = new KnownChanges("");
  private Snapshot seen = Snapshot.NOTHING_SEEN;
  private String awaited = "";

  ChangeFeed(Heartbeat heartbeat, ConnectionPool pool, MemoryTier memory, RedisTier redis) {
    this.redis = redis;
    this.pool = pool;
    this.memory = memory;
    heartbeat.watch(
        () ->
            new PollQuery(
                known.incarnation().isEmpty() ? FIRST_POLL : NEXT_POLL,
                List.of(seen.text(), seen.text()),
                rows -> take(read(rows))));
  }

  KnownChanges known() {
    return known;
  }

  private void take(Answer answer) {
    if (answer.incarnation().equals(known.incarnation())) {
      advance(known, answer, MAX_IN_A_POLL);
    } else {
      Answer first = known.incarnation().isEmpty() ? answer : readAfresh(answer.incarnation());
      advance(new KnownChanges(first.incarnation()), first, KnownChanges.CAPACITY);
    }
  }

  private void advance(KnownChanges next, Answer answer, int limit) {
    next.advance(
        answer.snapshot(), answer.changes(), answer.changes().size() < limit, memory::evict);
    known = next;
    seen = answer.snapshot();
    // Outdated copies are never served, but those of an erased link must not linger either.
    answer.changes().forEach(memory::evict);
    answer.erased().forEach(key -> redis.removeLater(answer.incarnation(), key));
  }

  /**
   * A new incarnation voids every cached entry, so it begins only once they can be read again
   * through the pool. Until then the poll fails, and the old ones are served.
   */
  private Answer readAfresh(String incarnation) {
    if (!incarnation.equals(awaited)) {
      awaited = incarnation;
      pool.reconnect();
    }
    String nothing = Snapshot.NOTHING_SEEN.text();
    Answer answer =
        pool.lookups()
            .sql(FIRST_POLL)
            .params(nothing, nothing)
            .query((ResultSetExtractor<Answer>) ChangeFeed::read);
    if (!answer.incarnation().equals(incarnation)) {
      awaited = "";
      throw new IllegalStateException("The pool and the heartbeat reach different servers");
    }
    return answer;
  }

  private static Answer read(ResultSet rows) throws SQLException {
    String incarnation = null;
    String snapshot = null;
    var changes = new ArrayList<Change>();
    var erased = new ArrayList<LinkKey>();
    while (rows.next()) {
      String code = rows.getString("code");
      if (code == null) {
        incarnation = rows.getString("incarnation");
        snapshot = rows.getString("snapshot");
      } else {
        changes.add(
            new Change(
                new LinkKey(rows.getInt("domain_id"), code),
                rows.getInt("version"),
                rows.getLong("xid")));
        if (rows.getBoolean("erased")) {
          erased.add(changes.get(changes.size() - 1).key());
        }
      }
    }
    return new Answer(
        requireNonNull(incarnation), Snapshot.parse(requireNonNull(snapshot)), changes, erased);
  }
}

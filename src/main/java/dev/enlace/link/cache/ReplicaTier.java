package dev.enlace.link.cache;

import com.zaxxer.hikari.HikariDataSource;
import dev.enlace.link.storage.KeyedSelect;
import dev.enlace.link.storage.LinkRows;
import dev.enlace.platform.freshness.Heartbeat;
import dev.enlace.platform.postgres.LimitedConnection;
import dev.enlace.platform.startup.WrongSetting;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Reads links from streaming replicas. Lag does no harm: what a replica holds is judged like any
 * cached entry, and what it lacks is looked for on the primary.
 *
 * <p>A standby cannot count the transactions that have ended. So nodes write their floor to the
 * primary, and a replica that shows that mark has replayed all that came before it.
 *
 * <p>One failure takes the replicas out of use until the timer finds them well again.
 */
@Component
class ReplicaTier implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(ReplicaTier.class);
  private static final String FOLLOWS =
      "pg_is_in_recovery() and not is_distributed() and (select space from incarnation) = :space";
  private static final KeyedSelect FIND =
      new KeyedSelect(
          """
          select %s, pg_snapshot_xmin(pg_current_snapshot())::text::bigint as oldest_running, (select ended from incarnation) as ended
          from links where domain_id = :domain and code = :key and points_to is null and %s
          """
              .formatted(LinkRows.TARGET_COLUMNS, FOLLOWS));

  private final @Nullable HikariDataSource pool;
  private final JdbcClient primary;
  private final ChangeFeed feed;

  private final Heartbeat heartbeat;
  private final TierCounts counts;
  private volatile @Nullable JdbcClient usable;
  private int failedProbes;

  ReplicaTier(
      @Value("${enlace.replica-url:}") String url,
      JdbcConnectionDetails database,
      JdbcClient primary,
      ChangeFeed feed,
      Heartbeat heartbeat,
      MeterRegistry meters) {
    this.pool = url.isBlank() ? null : pool(url, database);
    this.primary = primary;
    this.feed = feed;

    this.heartbeat = heartbeat;
    this.counts = TierCounts.of("replica", meters);
    if (pool != null) {
      Gauge.builder("enlace.replica.available", () -> usable == null ? 0 : 1)
          .description("1 while replicas are in use, 0 while they are bypassed")
          .register(meters);
    }
  }

  private static HikariDataSource pool(String url, JdbcConnectionDetails database) {
    if (!url.startsWith("jdbc:postgresql:")) {
      throw new WrongSetting(
          "ENLACE_REPLICA_URL", "must have the form jdbc:postgresql://HOST:5432/DATABASE.");
    }
    var pool = new HikariDataSource();
    pool.setPoolName("enlace-replica");
    pool.setJdbcUrl(url);
    pool.setUsername(database.getUsername());
    pool.setPassword(database.getPassword());
    pool.setMaximumPoolSize(16);
    pool.setConnectionTimeout(500);
    pool.setValidationTimeout(250);
    pool.setInitializationFailTimeout(-1);
    List.of("connectTimeout", "socketTimeout")
        .forEach(timeout -> pool.addDataSourceProperty(timeout, "1"));
    return pool;
  }

  /** The entries of those keys that have a true one. */
  Map<LinkKey, CachedLink> trusted(List<LinkKey> keys, KnownChanges known) {
    JdbcClient replica = usable;
    if (replica == null) {
      return Map.of();
    }
    var entries = new HashMap<LinkKey, CachedLink>();
    try {
      FIND.run(
          replica,
          keys,
          Map.of("space", known.incarnation()),
          (key, row) -> {
            var asOf = new Moment(row.getLong("oldest_running"), row.getLong("ended"));
            var entry = new CachedLink(known.incarnation(), asOf, LinkRows.readTarget(row));
            if (known.trusts(key, entry)) {
              entries.put(key, entry);
            }
          });
      keys.forEach(key -> counts.count(entries.containsKey(key)));
    } catch (DataAccessException e) {
      usable = null;
    }
    return entries;
  }

  @Scheduled(fixedDelay = 1000)
  void probe() {
    if (pool == null) {
      return;
    }
    KnownChanges known = feed.known();
    String cause = "it is not a standby of the present primary, or the database is distributed";
    try {
      mark(known.incarnation(), known.floor().ended());
    } catch (DataAccessException e) {
      // A replica that follows already is of most use while the primary is away.
      cause = "the primary could not be marked: " + e.getMostSpecificCause();
    }
    try {
      JdbcClient replica = JdbcClient.create(LimitedConnection.from(pool));
      if (replica
          .sql("select " + FOLLOWS)
          .param("space", known.incarnation())
          .query(Boolean.class)
          .single()) {
        usable = replica;
        failedProbes = 0;
        return;
      }
    } catch (DataAccessException e) {
      cause = e.getMostSpecificCause().toString();
    }
    usable = null;
    if (++failedProbes == 3) {
      log.warn("The replica is bypassed: {}", cause);
    }
  }

  private void mark(String incarnation, long ended) {
    if (!heartbeat.isFailing()) {
      primary
          .sql(
              "update incarnation set space = :space, ended = :ended where space <> :space or"
                  + " ended < :ended")
          .param("space", incarnation)
          .param("ended", ended)
          .update();
    }
  }

  @Override
  public void close() {
    if (pool != null) {
      pool.close();
    }
  }
}

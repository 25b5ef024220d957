package dev.enlace.link.cache;

import dev.enlace.platform.freshness.Heartbeat;
import dev.enlace.platform.freshness.Incarnation;
import dev.enlace.platform.limit.Waits;
import dev.enlace.platform.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Finds a link in memory, or has {@link LinkLoads} fetch it from Redis or Postgres.
 *
 * <p>Every entry is judged by {@link KnownChanges} each time it is read. Requests that miss
 * together make one load: the others wait for it and then look again, so they never take a result
 * that was read before a change they should see.
 */
@Component
public class LinkCache implements Incarnation {
  /** After so many loads of other requests, a request makes its own. */
  private static final int MAX_SHARED_LOADS = 3;

  private final ChangeFeed feed;
  private final MemoryTier memory;
  private final UnknownCodes unknown;
  private final LinkLoads loads;
  private final RedisTier redis;
  private final Heartbeat heartbeat;
  private final long maxStaleMillis;
  private final TierCounts memoryCounts;
  private final TierCounts unknownCounts;

  LinkCache(
      ChangeFeed feed,
      MemoryTier memory,
      UnknownCodes unknown,
      LinkLoads loads,
      RedisTier redis,
      Heartbeat heartbeat,
      StaleSettings stale,
      MeterRegistry meters) {
    this.feed = feed;
    this.memory = memory;
    this.unknown = unknown;
    this.loads = loads;
    this.redis = redis;
    this.heartbeat = heartbeat;
    this.maxStaleMillis = stale.maxStale().toMillis();
    this.memoryCounts = TierCounts.of("memory", meters);
    this.unknownCounts = TierCounts.of("unknown", meters);
  }

  /**
   * Call before a visit consults anything in memory. It waits for Postgres only after the process
   * was paused, or when what the node knows is too old to serve: then it throws a 503 if that
   * fails.
   */
  public void requireFresh(Waits waits) {
    if (heartbeat.isOverdue() && heartbeat.lagMillis() > maxStaleMillis) {
      if (heartbeat.isFailing()) {
        throw Problem.unavailable();
      }
      waits.require();
      heartbeat.catchUp();
    } else if (heartbeat.isBehindAfterPause()) {
      waits.require();
      heartbeat.awaitPoll();
    }
  }

  /** The link, or null if there is none. Throws if that cannot be known. */
  public @Nullable Target get(LinkKey key, Waits waits) {
    LinkLoads.Ticket ticket =
        waits.finished() instanceof LinkLoads.Ticket earlier && earlier.key().equals(key)
            ? earlier
            : null;
    for (int tries = 0; ; tries++) {
      // If another request's load fails, fail too. Its result may be stale, so read memory again.
      Optional<Target> loaded = ticket == null ? Optional.empty() : ticket.result().join();
      if (ticket != null && ticket.own()) {
        return loaded.orElse(null);
      }
      Target held = memory.trusted(key, feed.known());
      boolean absent = held == null && unknown.contains(key);
      if (ticket == null && !memoryCounts.count(held != null)) {
        unknownCounts.count(absent);
      }
      if (held != null || absent) {
        return held;
      }
      ticket = loads.begin(key, tries < MAX_SHARED_LOADS);
      waits.requireFor(ticket);
    }
  }

  /** Call after a creation has been committed. */
  public void created(LinkKey key) {
    unknown.created(key);
  }

  /** Call after a change has been committed. From then on this node serves no older version. */
  public void changed(LinkKey key, int version, long transactionId) {
    feed.known().remember(new KnownChanges.Change(key, version, transactionId));
    unknown.created(key);
  }

  /**
   * Call after {@link #changed}, to remove the copy in Redis. Every node does so again on its next
   * poll.
   */
  public void erased(LinkKey key) {
    redis.remove(incarnation(), key);
  }

  @Override
  public String incarnation() {
    return feed.known().incarnation();
  }
}

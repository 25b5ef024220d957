package dev.enlace.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.enlace.postgres.DatabaseGate;
import dev.enlace.postgres.Heartbeat;
import dev.enlace.problem.Problem;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Finds a link in memory, then in Redis, then on a replica, then through the caller's loader.
 *
 * <p>Every entry is judged by {@link KnownChanges} each time it is read. Requests that miss
 * together make one load: the others wait for it and then look again, so they never take a result
 * that was read before a change they should see. All of that waiting is inside the {@link
 * DatabaseGate}.
 */
@Component
public class LinkCache {
  /** An entry's objects, beyond its text. */
  private static final int ENTRY_BYTES = 350;

  private static final int MOST_WAITS = 3;

  private final ChangeFeed feed;
  private final RedisTier redis;
  private final ReplicaTier replica;
  private final DatabaseGate gate;
  private final Heartbeat heartbeat;
  private final long maxStaleMillis;
  private final UnknownCodes unknown;
  private final Cache<LinkKey, Entry> memory;
  private final Map<LinkKey, CompletableFuture<Boolean>> loading = new ConcurrentHashMap<>();
  private final TierCounts memoryCounts;
  private final TierCounts unknownCounts;
  private final TierCounts postgresCounts;

  LinkCache(
      CacheSettings settings,
      ChangeFeed feed,
      RedisTier redis,
      ReplicaTier replica,
      DatabaseGate gate,
      Heartbeat heartbeat,
      StaleSettings stale,
      Clock clock,
      MeterRegistry meters) {
    this.feed = feed;
    this.redis = redis;
    this.replica = replica;
    this.gate = gate;
    this.heartbeat = heartbeat;
    this.maxStaleMillis = stale.maxStale().toMillis();
    this.unknown = new UnknownCodes(clock);
    this.memory =
        Caffeine.newBuilder()
            .maximumWeight(settings.memory().toBytes())
            .weigher(
                (LinkKey key, Entry entry) ->
                    ENTRY_BYTES + entry.target().url().length() + entry.target().host().length())
            .executor(Runnable::run)
            .build();
    this.memoryCounts = TierCounts.of("memory", meters);
    this.unknownCounts = TierCounts.of("unknown", meters);
    this.postgresCounts = TierCounts.of("postgres", meters);
    Gauge.builder("enlace.cache.entries", memory, Cache::estimatedSize)
        .description("Links held in memory")
        .register(meters);
  }

  /** The link, or null if there is none. Throws if that cannot be known. */
  public @Nullable Target get(LinkKey key, Function<LinkKey, Optional<Target>> loader) {
    if (!heartbeat.isCurrent() && heartbeat.lagMillis() > maxStaleMillis) {
      throw Problem.unavailable();
    }
    Entry entry = inMemory(key);
    if (!memoryCounts.count(entry != null)) {
      if (unknownCounts.count(unknown.contains(key))) {
        return null;
      }
      entry = redis.trusted(key, feed.known());
      if (entry != null) {
        memory.put(key, entry);
      }
    }
    return entry != null ? entry.target() : gate.pass(() -> loadOnce(key, loader)).orElse(null);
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

  /** A name for this incarnation of the database, to keep its entries in Redis apart. */
  public String space() {
    return feed.known().space();
  }

  private @Nullable Entry inMemory(LinkKey key) {
    Entry entry = memory.getIfPresent(key);
    return entry != null && feed.known().trusts(key, entry) ? entry : null;
  }

  private Optional<Target> loadOnce(LinkKey key, Function<LinkKey, Optional<Target>> loader) {
    for (int waits = 0; waits < MOST_WAITS; waits++) {
      var mine = new CompletableFuture<Boolean>();
      CompletableFuture<Boolean> theirs = loading.putIfAbsent(key, mine);
      if (theirs == null) {
        return lead(key, loader, mine);
      }
      if (!theirs.join()) {
        throw Problem.unavailable();
      }
      Entry entry = inMemory(key);
      if (entry != null) {
        return Optional.of(entry.target());
      }
    }
    return load(key, loader);
  }

  private Optional<Target> lead(
      LinkKey key, Function<LinkKey, Optional<Target>> loader, CompletableFuture<Boolean> done) {
    boolean succeeded = false;
    try {
      Optional<Target> target = load(key, loader);
      succeeded = true;
      return target;
    } finally {
      loading.remove(key);
      done.complete(succeeded);
    }
  }

  private Optional<Target> load(LinkKey key, Function<LinkKey, Optional<Target>> loader) {
    // Another request may have finished the same load since this one missed.
    Entry loaded = inMemory(key);
    if (loaded != null || unknown.contains(key)) {
      return Optional.ofNullable(loaded).map(Entry::target);
    }
    KnownChanges known = feed.known();
    Entry entry = replica.trusted(key, known);
    if (entry == null) {
      long asOf = known.asOf();
      UnknownCodes.Mark before = unknown.mark(key);
      Optional<Target> target = loader.apply(key);
      if (!postgresCounts.count(target.isPresent())) {
        unknown.add(key, before);
        return target;
      }
      entry = new Entry(known.space(), asOf, target.orElseThrow());
    }
    memory.put(key, entry);
    redis.putLater(key, entry);
    return Optional.of(entry.target());
  }
}

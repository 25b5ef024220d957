package dev.enlace.link.cache;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.enlace.platform.freshness.Distribution;
import dev.enlace.platform.freshness.Heartbeat;
import dev.enlace.platform.limit.GroupedCalls;
import dev.enlace.platform.limit.RequestThreads;
import dev.enlace.platform.limit.Waits;
import dev.enlace.platform.postgres.ConnectionPool;
import dev.enlace.platform.problem.Problem;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.commons.lang3.ThreadUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.server.context.WebServerApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.stereotype.Component;

/**
 * Fetches the links that memory lacks, with no thread for each.
 *
 * <p>There is one load for a key at a time. Loads go to Redis in groups, and those that it lacks go
 * on to Postgres in groups, on other threads, so that neither store holds up the other's answers.
 * Whatever waits for a load goes on in the thread that ends it.
 *
 * <p>The visits that wait for Postgres are bounded, more tightly while it is slow or away. Past the
 * bound a visit gets a 503 at once.
 */
@Component
class LinkLoads implements SmartLifecycle, AutoCloseable {
  private static final int MAX_WAITING = 2000;
  private static final int MAX_WAITING_WHILE_FAILING = 8;
  private static final long MAX_QUEUED_NANOS = SECONDS.toNanos(3);

  /** A link may have 64 KB of settings, so this also bounds the bytes of an answer. */
  private static final int MAX_GROUP = 64;

  private static final long MAX_STOP_NANOS = SECONDS.toNanos(5);
  private static final int MAX_REDIS_CALLS = 8;

  /**
   * One visit's wait for a load.
   *
   * @param own whether the load began after the visit did. If not, its result may be from before a
   *     change that the visit should see
   */
  record Ticket(LinkKey key, CompletableFuture<Optional<Target>> result, boolean own)
      implements Waits.Pending {}

  private static final class Load {
    private final LinkKey key;
    private final CompletableFuture<Optional<Target>> result = new CompletableFuture<>();
    private final long began = System.nanoTime();
    private volatile boolean atPostgres;

    Load(LinkKey key) {
      this.key = key;
    }
  }

  private final ChangeFeed feed;
  private final MemoryTier memory;
  private final UnknownCodes unknown;
  private final RedisTier redis;
  private final PostgresTier postgres;
  private final Heartbeat heartbeat;
  private final int maxWaitingWhileSlow;
  private final Map<LinkKey, Load> loading = new ConcurrentHashMap<>();
  private final AtomicInteger waitingForPostgres = new AtomicInteger();

  /** The loads that have not ended, or whose visits are still being answered. */
  private final AtomicInteger open = new AtomicInteger();

  private final GroupedCalls<Load> redisCalls;
  private final GroupedCalls<Load> postgresCalls;
  private volatile boolean running;

  LinkLoads(
      ChangeFeed feed,
      MemoryTier memory,
      UnknownCodes unknown,
      RedisTier redis,
      PostgresTier postgres,
      Heartbeat heartbeat,
      Distribution distribution,
      ConnectionPool pool,
      RequestThreads threads) {
    this.feed = feed;
    this.memory = memory;
    this.unknown = unknown;
    this.redis = redis;
    this.postgres = postgres;
    this.heartbeat = heartbeat;
    this.maxWaitingWhileSlow = threads.lookups();
    this.redisCalls =
        new GroupedCalls<>(
            "redis-reader", MAX_WAITING, MAX_REDIS_CALLS, () -> MAX_GROUP, this::askRedis);
    // On Citus a group would span workers, and one that is absent would fail the others' links.
    this.postgresCalls =
        new GroupedCalls<>(
            "link-reader",
            MAX_WAITING,
            4 * pool.quarter(),
            () -> distribution.isOn() ? 1 : MAX_GROUP,
            this::askPostgres);
  }

  /** Never waits. With {@code share}, it joins a load of the key that is under way. */
  Ticket begin(LinkKey key, boolean share) {
    var mine = new Load(key);
    Load theirs = share ? loading.putIfAbsent(key, mine) : null;
    if (theirs != null) {
      return new Ticket(key, theirs.atPostgres ? admitted(theirs.result) : theirs.result, false);
    }
    open.incrementAndGet();
    // Another load may have ended since this visit missed.
    Target held = memory.trusted(key, feed.known());
    if (held != null || unknown.contains(key)) {
      end(mine, held);
    } else if (!redis.isAvailable() || !redisCalls.offer(mine)) {
      sendToPostgres(mine);
    }
    return new Ticket(key, mine.result, true);
  }

  private void askRedis(List<Load> group) {
    try {
      KnownChanges known = feed.known();
      Map<LinkKey, CachedLink> found = redis.trusted(keysOf(group), known);
      found.forEach((key, entry) -> memory.put(key, entry, known));
      for (Load load : group) {
        CachedLink entry = found.get(load.key);
        if (entry == null) {
          sendToPostgres(load);
        } else {
          end(load, entry.target());
        }
      }
    } catch (RuntimeException | Error e) {
      group.forEach(load -> fail(load, e));
    }
  }

  private void sendToPostgres(Load load) {
    load.atPostgres = true;
    if (admitted(load.result).isCompletedExceptionally() || !postgresCalls.offer(load)) {
      fail(load, refusal());
    }
  }

  /** Counts a visit as waiting until the result has come, or else gives it a failure. */
  private CompletableFuture<Optional<Target>> admitted(CompletableFuture<Optional<Target>> result) {
    int most =
        heartbeat.isFailing()
            ? MAX_WAITING_WHILE_FAILING
            : heartbeat.isSlow() ? maxWaitingWhileSlow : MAX_WAITING;
    if (waitingForPostgres.incrementAndGet() > most) {
      waitingForPostgres.decrementAndGet();
      return CompletableFuture.failedFuture(refusal());
    }
    return result.whenComplete((target, failure) -> waitingForPostgres.decrementAndGet());
  }

  private Problem refusal() {
    return heartbeat.isFailing() ? Problem.unavailable() : Problem.busy();
  }

  private void askPostgres(List<Load> group) {
    if (System.nanoTime() - group.get(group.size() - 1).began > MAX_QUEUED_NANOS) {
      group.forEach(load -> fail(load, refusal()));
      return;
    }
    try {
      Map<LinkKey, Target> found = postgres.load(keysOf(group), feed.known());
      group.forEach(load -> end(load, found.get(load.key)));
    } catch (RuntimeException | Error e) {
      // One link that cannot be read, such as a later release's, must not fail its company.
      if (group.size() > 1 && e instanceof Problem) {
        group.forEach(load -> askPostgres(List.of(load)));
      } else {
        group.forEach(load -> fail(load, e));
      }
    }
  }

  private static List<LinkKey> keysOf(List<Load> group) {
    return group.stream().map(load -> load.key).toList();
  }

  private void end(Load load, @Nullable Target target) {
    loading.remove(load.key, load);
    open.addAndGet(load.result.complete(Optional.ofNullable(target)) ? -1 : 0);
  }

  private void fail(Load load, Throwable failure) {
    loading.remove(load.key, load);
    open.addAndGet(load.result.completeExceptionally(failure) ? -1 : 0);
  }

  @Override
  public void start() {
    running = true;
  }

  /** The server's own graceful stop does not know of the visits that wait on its fast path. */
  @Override
  public void stop() {
    long began = System.nanoTime();
    while (open.get() > 0 && System.nanoTime() - began < MAX_STOP_NANOS) {
      ThreadUtils.sleepQuietly(Duration.ofMillis(10));
    }
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** It stops after the server has stopped accepting, and before it closes its connections. */
  @Override
  public int getPhase() {
    return WebServerApplicationContext.GRACEFUL_SHUTDOWN_PHASE - 1;
  }

  @Override
  public void close() {
    redisCalls.close();
    postgresCalls.close();
  }
}

package dev.enlace.server;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.enlace.limit.RequestThreads;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.Collection;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Component;

/**
 * A pool of threads and a bounded queue for each {@link Lane}. I/O threads fill the queues. A
 * request that finds its queue full is refused at once, and a timer refuses those that have waited
 * too long.
 */
@Component
class Lanes implements AutoCloseable {
  private static final int MOST_QUEUED = 2000;
  private static final long LONGEST_WAIT_NANOS = SECONDS.toNanos(3);

  private record Job(Runnable work, Runnable refusal, long queuedAt) implements Runnable {
    @Override
    public void run() {
      work.run();
    }
  }

  private final Map<Lane, ThreadPoolExecutor> pools = new EnumMap<>(Lane.class);

  Lanes(RequestThreads threads, MeterRegistry meters) {
    for (Lane lane : Lane.values()) {
      String name = lane.name().toLowerCase(Locale.ROOT);
      Counter refused =
          Counter.builder("enlace.requests.refused")
              .description("Requests that got no thread in time")
              .tag("lane", name)
              .register(meters);
      int size = lane.threads(threads);
      var pool =
          new ThreadPoolExecutor(
              size,
              size,
              0,
              SECONDS,
              new LinkedBlockingQueue<>(MOST_QUEUED),
              new CustomizableThreadFactory("enlace-" + name + "-"),
              (job, full) -> {
                refused.increment();
                ((Job) job).refusal().run();
              });
      // An I/O thread that had to start a hundred of them would hold its visits up.
      pool.prestartAllCoreThreads();
      Gauge.builder("enlace.requests.queued", pool.getQueue(), Collection::size)
          .description("Requests waiting for a thread")
          .tag("lane", name)
          .register(meters);
      pools.put(lane, pool);
    }
  }

  /** Runs one of the two, once. The refusal may not wait. */
  void run(Lane lane, Runnable work, Runnable refusal) {
    requireNonNull(pools.get(lane)).execute(new Job(work, refusal, System.nanoTime()));
  }

  boolean areCrowded() {
    return Stream.of(Lane.VISITS, Lane.READS, Lane.CHANGES, Lane.PROBES)
        .map(pools::get)
        .anyMatch(pool -> pool.getActiveCount() >= pool.getMaximumPoolSize());
  }

  @Scheduled(fixedDelay = 250)
  void refuseLate() {
    for (ThreadPoolExecutor pool : pools.values()) {
      while (pool.getQueue().peek() instanceof Job job
          && System.nanoTime() - job.queuedAt() > LONGEST_WAIT_NANOS) {
        if (pool.remove(job)) {
          pool.getRejectedExecutionHandler().rejectedExecution(job, pool);
        }
      }
    }
  }

  @Override
  public void close() {
    pools.values().forEach(ThreadPoolExecutor::shutdownNow);
  }
}

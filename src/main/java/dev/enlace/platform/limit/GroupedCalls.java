package dev.enlace.platform.limit;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Lets items that arrive together share one call to a store.
 *
 * <p>Any thread offers to a bounded queue. An item that finds no call under way leaves at once.
 * Otherwise it leaves with all that have queued when a call ends, so groups grow with the load. A
 * slow call does not hold them up: they also leave once the latest call has taken 2 ms. That time
 * doubles with each call under way, so a slow store gets larger calls rather than many.
 */
public final class GroupedCalls<T> implements AutoCloseable {
  private static final long PATIENCE_NANOS = MILLISECONDS.toNanos(2);
  private static final int MAX_DOUBLINGS = 6;

  private final BlockingQueue<T> queue;
  private final int maxCalls;
  private final IntSupplier maxGroup;
  private final Consumer<List<T>> call;
  private final ExecutorService threads;
  private final Semaphore ended = new Semaphore(0);

  // Only the dispatching thread uses these.
  private int underWay;
  private long latestBegan;

  /** {@code call} must deal with its own failures. */
  public GroupedCalls(
      String name, int maxQueued, int maxCalls, IntSupplier maxGroup, Consumer<List<T>> call) {
    this.queue = new ArrayBlockingQueue<>(maxQueued);
    this.maxCalls = maxCalls;
    this.maxGroup = maxGroup;
    this.call = call;
    var factory = new CustomizableThreadFactory("enlace-" + name + "-");
    factory.setDaemon(true);
    this.threads = Executors.newCachedThreadPool(factory);
    threads.execute(this::dispatch);
  }

  /** Never waits. Returns false if the queue is full. */
  public boolean offer(T item) {
    return queue.offer(item);
  }

  private void dispatch() {
    try {
      while (true) {
        var group = new ArrayList<>(List.of(queue.take()));
        int size = maxGroup.getAsInt();
        awaitTurn(size);
        queue.drainTo(group, size - 1);
        underWay++;
        latestBegan = System.nanoTime();
        threads.execute(() -> run(group));
      }
    } catch (InterruptedException | RejectedExecutionException closed) {
      Thread.currentThread().interrupt();
    }
  }

  private void awaitTurn(int groupSize) throws InterruptedException {
    underWay -= ended.drainPermits();
    if (underWay == maxCalls) {
      ended.acquire();
      underWay--;
    } else if (underWay > 0 && queue.size() + 1 < groupSize) {
      long due = latestBegan + (PATIENCE_NANOS << Math.min(underWay - 1, MAX_DOUBLINGS));
      underWay -= ended.tryAcquire(due - System.nanoTime(), NANOSECONDS) ? 1 : 0;
    }
  }

  private void run(List<T> group) {
    try {
      call.accept(group);
    } finally {
      ended.release();
    }
  }

  @Override
  public void close() {
    threads.shutdownNow();
  }
}

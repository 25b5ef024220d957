package dev.enlace.http.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.LongSupplier;
import org.eclipse.jetty.util.thread.Scheduler;

/**
 * Spaces out the answers to unknown codes. Each costs a lookup in Postgres, and a scanner sends its
 * next guess when it has the answer, so without this it takes as much of the processor as all real
 * visits. The answers stay true, and wait without a thread.
 */
final class Pacer {
  private static final long SPACING_NANOS = MILLISECONDS.toNanos(1);
  private static final long BURST_NANOS = SECONDS.toNanos(1);
  private static final long MAX_DELAY_NANOS = SECONDS.toNanos(1);

  private final LongSupplier nanoTime;
  private long due;

  Pacer(LongSupplier nanoTime) {
    this.nanoTime = nanoTime;
    due = nanoTime.getAsLong() - BURST_NANOS;
  }

  /** Sends an answer that took a lookup: at once, or later if it is for an unknown code. */
  void send(VisitHandler.Answer answer, Scheduler timer, Runnable write) {
    long delay = answer.isForUnknownCode() ? nextDelayNanos() : 0;
    if (delay == 0) {
      write.run();
    } else {
      timer.schedule(write, delay, NANOSECONDS);
    }
  }

  synchronized long nextDelayNanos() {
    long now = nanoTime.getAsLong();
    long ahead = Math.min(Math.max(due - now, -BURST_NANOS) + SPACING_NANOS, MAX_DELAY_NANOS);
    due = now + ahead;
    return Math.max(0, ahead);
  }
}

package dev.enlace.postgres;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.enlace.problem.Problem;
import java.sql.SQLException;
import java.sql.SQLTransientException;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.orm.jpa.JpaSystemException;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionException;

/**
 * Bounds the request threads that wait for Postgres, so that some are always left for cached links.
 *
 * <p>While Postgres answers, a request that finds the gate full waits its turn. Once the heartbeat
 * fails, only a few are let in, and the rest get a 503 at once.
 */
@Component
public class DatabaseGate {
  private static final int WHILE_FAILING = 8;
  private static final long SLICE_MILLIS = 100;
  private static final int SLICES = 30;

  private final Heartbeat heartbeat;
  private final int places;
  private final Semaphore free;

  DatabaseGate(Heartbeat heartbeat, @Value("${server.tomcat.threads.max}") int requestThreads) {
    this.heartbeat = heartbeat;
    this.places = Math.max(1, requestThreads / 3);
    this.free = new Semaphore(places);
  }

  /** Runs work that needs Postgres. An outage comes out as a 503. */
  public <T> T pass(Supplier<T> work) {
    enter();
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw isOutage(e) ? Problem.unavailable() : e;
    } finally {
      leave();
    }
  }

  /** Takes a place, which the caller must {@link #leave}, or throws a 503. */
  void enter() {
    try {
      for (int slice = 0; slice < SLICES && !isShut(); slice++) {
        if (free.tryAcquire(SLICE_MILLIS, MILLISECONDS)) {
          return;
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    throw Problem.unavailable();
  }

  void leave() {
    free.release();
  }

  private boolean isShut() {
    return heartbeat.isFailing()
        && places - free.availablePermits() >= Math.min(places, WHILE_FAILING);
  }

  /** Whether a failure means that Postgres is away or overloaded, rather than a fault of ours. */
  public static boolean isOutage(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof SQLTransientException
          || (cause instanceof SQLException sql && isOutage(sql.getSQLState()))) {
        return true;
      }
    }
    return failure instanceof TransactionException || failure instanceof JpaSystemException;
  }

  /** Connection lost, read-only standby, deadlock, no resources, lock timeout, shutdown, I/O. */
  private static boolean isOutage(@Nullable String state) {
    return state != null
        && Stream.of("08", "25", "40", "53", "55", "57", "58").anyMatch(state::startsWith);
  }
}

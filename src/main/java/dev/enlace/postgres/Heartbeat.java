package dev.enlace.postgres;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.enlace.problem.Problem;
import dev.enlace.problem.WrongSetting;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.stereotype.Component;

/**
 * Asks Postgres what has changed, five times a second, and knows how old the last answer is.
 *
 * <p>One thread runs every watcher on a connection outside the pool, so a busy pool cannot delay
 * it. A beat succeeds only if all watchers do; the node then knows of everything committed before
 * that beat began. It polls because {@code LISTEN} does not pass through PgBouncer and is silent
 * when the connection is frozen.
 */
@Component
public class Heartbeat implements SmartLifecycle {
  private static final Logger log = LoggerFactory.getLogger(Heartbeat.class);
  private static final long INTERVAL_MILLIS = 200;

  /** With the interval, short enough to notice a frozen server before knowledge is overdue. */
  private static final int READ_TIMEOUT_MILLIS = 650;

  private static final long OVERDUE_MILLIS = 950;
  private static final long LONGEST_WAIT_MILLIS = 2000;

  private final DataSource source;
  private final Clock clock;
  private final List<Consumer<JdbcClient>> watchers = new CopyOnWriteArrayList<>();
  private final Semaphore wake = new Semaphore(0);
  private final AtomicReference<CompletableFuture<Boolean>> nextBeat =
      new AtomicReference<>(new CompletableFuture<>());
  private final Thread thread = new Thread(this::run, "enlace-heartbeat");

  private @Nullable SingleConnectionDataSource connection;
  private volatile long confirmedAt;
  private volatile boolean failing;
  private volatile boolean running;

  Heartbeat(JdbcConnectionDetails database, Clock clock, MeterRegistry meters) {
    this.source =
        PostgresSetup.unpooled(
            database,
            Map.of(
                "loginTimeout",
                "1",
                "connectTimeout",
                "1",
                "socketTimeout",
                "1",
                "ApplicationName",
                "enlace-heartbeat"));
    this.clock = clock;
    Gauge.builder("enlace.revocation.lag", () -> lagMillis() / 1000.0)
        .baseUnit("seconds")
        .description("Age of this node's knowledge of changes")
        .register(meters);
  }

  /** Adds a reader to every beat. Call it while the application is being built. */
  public void watch(Consumer<JdbcClient> watcher) {
    watchers.add(watcher);
  }

  public long lagMillis() {
    return Math.abs(clock.millis() - confirmedAt);
  }

  public boolean isFailing() {
    return failing;
  }

  /**
   * Whether this node's knowledge is under a second old. If it is older although Postgres was last
   * seen answering, the node itself has been paused, and this waits for it to catch up.
   */
  public boolean isCurrent() {
    return lagMillis() < OVERDUE_MILLIS || (!failing && awaitBeat());
  }

  /** Returns once this node knows of everything committed so far, or throws a 503. */
  public void catchUp() {
    if (!awaitBeat()) {
      throw Problem.unavailable();
    }
  }

  private boolean awaitBeat() {
    CompletableFuture<Boolean> beat = requireNonNull(nextBeat.get());
    wake.release();
    return beat.copy().completeOnTimeout(false, LONGEST_WAIT_MILLIS, MILLISECONDS).join();
  }

  private void run() {
    try {
      while (running) {
        if (wake.tryAcquire(INTERVAL_MILLIS, MILLISECONDS)) {
          wake.drainPermits();
        }
        CompletableFuture<Boolean> beat = nextBeat.getAndSet(new CompletableFuture<>());

        beat.complete(tryBeat());
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    } finally {
      disconnect();
    }
  }

  private boolean tryBeat() {
    try {
      beat();
      if (failing) {
        log.info("Postgres answers again");
      }
      failing = false;
    } catch (SQLException | RuntimeException | OutOfMemoryError e) {
      if (!failing && running) {
        log.warn(
            "Postgres is not answering: {}",
            NestedExceptionUtils.getMostSpecificCause(e).toString());
      }
      failing = true;
      disconnect();
    }
    return !failing;
  }

  private void beat() throws SQLException {
    long began = clock.millis();
    if (connection == null) {
      Connection opened = source.getConnection();
      opened.setNetworkTimeout(Runnable::run, READ_TIMEOUT_MILLIS);
      connection = new SingleConnectionDataSource(opened, true);
    }
    JdbcClient jdbc = JdbcClient.create(connection);
    watchers.forEach(watcher -> watcher.accept(jdbc));
    confirmedAt = began;
  }

  private void disconnect() {
    if (connection != null) {
      connection.destroy();
      connection = null;
    }
  }

  /** The first beat precedes the first request, so no node serves without knowing what changed. */
  @Override
  public void start() {
    running = true;
    if (IntStream.range(0, 10).noneMatch(attempt -> tryBeat())) {
      throw new WrongSetting(
          "SPRING_DATASOURCE_URL", "leads to a Postgres that does not answer in time.");
    }
    thread.setDaemon(true);
    thread.start();
  }

  @Override
  public void stop() {
    running = false;
    thread.interrupt();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  @Override
  public int getPhase() {
    return 0;
  }
}

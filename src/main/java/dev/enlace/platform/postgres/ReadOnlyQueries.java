package dev.enlace.platform.postgres;

import dev.enlace.platform.limit.ConcurrencyLimit;
import dev.enlace.platform.limit.RequestThreads;
import dev.enlace.platform.problem.ErrorCode;
import dev.enlace.platform.problem.Problem;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs the reads whose cost depends on what a client asks for: searches and analytics. They share a
 * quarter of the connections, so that any number of them leaves visits and takedowns theirs.
 */
@Component
public class ReadOnlyQueries {
  /** Under the driver's socket timeout. */
  private static final int LIMIT_MILLIS = 3500;

  private static final Duration MAX_WAIT = Duration.ofSeconds(5);
  private static final Duration MAX_WAIT_OF_AN_EXPORT = Duration.ofSeconds(30);

  /** The best plan depends on the values. */
  private static final String SETTINGS =
      """
      set transaction isolation level repeatable read, read only;
      set local plan_cache_mode = force_custom_plan; set local jit = off;
      set local statement_timeout = %d
      """
          .formatted(LIMIT_MILLIS);

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final ConcurrencyLimit limit;
  private final ConcurrencyLimit bypass;

  ReadOnlyQueries(
      JdbcClient jdbc,
      TransactionTemplate transaction,
      ConnectionPool pool,
      RequestThreads threads) {
    this.jdbc = jdbc;
    this.transaction = transaction;

    this.limit =
        new ConcurrencyLimit(pool.quarter(), threads.reports(), MAX_WAIT, ReadOnlyQueries::tooMany);
    this.bypass =
        new ConcurrencyLimit(1, threads.reports() / 4, MAX_WAIT, ReadOnlyQueries::tooMany);
  }

  /** All the statements see one moment. One that takes too long comes out as a 503. */
  public <T> T read(Function<JdbcClient, T> statements) {
    return readInTime(statements).orElseThrow(ReadOnlyQueries::tooSlow);
  }

  /** As {@link #read}, for what a link's own page needs: it does not queue behind searches. */
  public <T> T readSmall(Function<JdbcClient, T> statements) {
    return (limit.isFull() ? bypass : limit)
        .run(() -> run(statements))
        .orElseThrow(ReadOnlyQueries::tooSlow);
  }

  /** As {@link #read}, for a step of a download that has begun and should not be refused. */
  public <T> T readPatiently(Function<JdbcClient, T> statements) {
    return limit
        .runWithin(MAX_WAIT_OF_AN_EXPORT, () -> run(statements))
        .orElseThrow(ReadOnlyQueries::tooSlow);
  }

  /** Empty if a statement takes too long. */
  public <T> Optional<T> readInTime(Function<JdbcClient, T> statements) {
    return limit.run(() -> run(statements));
  }

  /** The planner's estimate of the rows that a select gives. */
  public static long expectedRows(JdbcClient jdbc, String select, Map<String, ?> parameters) {
    String plan =
        jdbc.sql("explain (format json) " + select).params(parameters).query(String.class).single();
    return JsonMapper.shared().readTree(plan).at("/0/Plan/Plan Rows").asLong();
  }

  private <T> Optional<T> run(Function<JdbcClient, T> statements) {
    try {
      return Optional.ofNullable(
          transaction.execute(
              status -> {
                jdbc.sql(SETTINGS).update();
                return statements.apply(jdbc);
              }));
    } catch (QueryTimeoutException e) {
      return Optional.empty();
    }
  }

  private static Problem tooMany() {
    return Problem.rateLimited(
        "This node is running as many searches and reports as it can. Try again shortly.", 2);
  }

  private static Problem tooSlow() {
    return new Problem(
        ErrorCode.UNAVAILABLE,
        "The database could not finish this in "
            + LIMIT_MILLIS / 1000.0
            + " seconds. Narrow it with from and to, or try again when it is less busy.");
  }
}

package dev.enlace.postgres;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.dao.QueryTimeoutException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Runs the reads whose cost depends on what a client asks for: searches and analytics. */
@Component
public class Reports {
  /** The best plan depends on the values. Postgres gives up before the driver's socket does. */
  private static final String SETTINGS =
      """
      set transaction isolation level repeatable read, read only;
      set local plan_cache_mode = force_custom_plan; set local jit = off;
      set local statement_timeout = 3500
      """;

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;

  Reports(JdbcClient jdbc, TransactionTemplate transaction) {
    this.jdbc = jdbc;
    this.transaction = transaction;
  }

  /** All the statements see one moment. One that takes too long comes out as a 503. */
  public <T> T read(Function<JdbcClient, T> statements) {
    return readInTime(statements)
        .orElseThrow(
            () ->
                new Problem(
                    ErrorCode.UNAVAILABLE,
                    "The database could not finish this in 3.5 seconds."
                        + " Narrow it with from and to, or try again when it is less busy."));
  }

  /** Empty if a statement takes too long. */
  public <T> Optional<T> readInTime(Function<JdbcClient, T> statements) {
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
}

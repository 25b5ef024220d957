package dev.enlace.postgres;

import static java.util.Objects.requireNonNull;

import java.util.function.Function;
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

  /** All the statements see one moment. */
  public <T> T read(Function<JdbcClient, T> statements) {
    return requireNonNull(
        transaction.execute(
            status -> {
              jdbc.sql(SETTINGS).update();
              return statements.apply(jdbc);
            }));
  }
}

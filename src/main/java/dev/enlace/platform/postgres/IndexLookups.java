package dev.enlace.platform.postgres;

import static java.util.Objects.requireNonNull;

import java.util.function.Supplier;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * For statements that look up many keys at once. While a table grows faster than its statistics, as
 * during an import, the planner would read all of it for each statement. So would a plan that a
 * connection kept from when the table was small.
 */
@Component
public class IndexLookups {
  /**
   * Follows {@code =}, for an array of ids. The planner cannot see how long the array is. If it
   * could, it would weigh each id, and for thousands it would read a whole index instead.
   */
  public static final String ANY_ID = "any ((select ?::bigint[])::bigint[])";

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;

  IndexLookups(JdbcClient jdbc, TransactionTemplate transaction) {
    this.jdbc = jdbc;
    this.transaction = transaction;
  }

  /**
   * Runs them in a transaction, the caller's if there is one, in which each key costs one probe of
   * an index.
   */
  public <T> T run(Supplier<T> statements) {
    return requireNonNull(
        transaction.execute(
            status -> {
              jdbc.sql(
                      "set local enable_seqscan = off; set local enable_hashjoin = off; set local"
                          + " enable_mergejoin = off; set local jit = off; set local"
                          + " plan_cache_mode = force_custom_plan")
                  .update();
              return statements.get();
            }));
  }
}

package dev.enlace.postgres;

import com.zaxxer.hikari.HikariDataSource;
import dev.enlace.limit.ConcurrencyLimit;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import org.springframework.jdbc.datasource.DelegatingDataSource;

/** The application's data source: all of the pool but the share that is kept for visits. */
final class GeneralDataSource extends DelegatingDataSource {
  private final HikariDataSource pool;
  private final Semaphore free;

  GeneralDataSource(HikariDataSource pool) {
    super(pool);
    this.pool = pool;
    this.free = new Semaphore(pool.getMaximumPoolSize() - pool.getMaximumPoolSize() / 4, true);
  }

  HikariDataSource pool() {
    return pool;
  }

  @Override
  public Connection getConnection() throws SQLException {
    if (!ConcurrencyLimit.acquire(free, 1, Duration.ofMillis(pool.getConnectionTimeout()))) {
      throw new SQLTransientConnectionException("All connections to Postgres are in use");
    }
    try {
      return LimitedConnection.of(pool.getConnection(), free::release);
    } catch (SQLException | RuntimeException e) {
      free.release();
      throw e;
    }
  }
}

package dev.enlace.postgres;

import com.zaxxer.hikari.HikariDataSource;
import dev.enlace.startup.WrongSetting;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Map;
import javax.sql.DataSource;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.boot.flyway.autoconfigure.FlywayConfigurationCustomizer;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

@Configuration(proxyBeanMethods = false)
class PostgresSetup {
  private static final int OLDEST_VERSION = 15;

  @Bean
  static BeanPostProcessor limitedDataSource() {
    return new BeanPostProcessor() {
      @Override
      public Object postProcessAfterInitialization(Object bean, String name) {
        return bean instanceof HikariDataSource pool ? new GeneralDataSource(pool) : bean;
      }
    };
  }

  /** A timer that fails for a lasting cause would otherwise log it on every round. */
  @Bean
  ThreadPoolTaskSchedulerCustomizer timerFailures(Failures failures) {
    return scheduler -> scheduler.setErrorHandler(failures::explain);
  }

  /** Migrations get connections of their own: they may run far longer than a request's query. */
  @Bean
  FlywayConfigurationCustomizer migrationConnections(JdbcConnectionDetails database) {
    return flyway -> {
      DataSource source =
          Unpooled.source(database, Map.of("loginTimeout", "10", "socketTimeout", "86400"));
      check(source);
      flyway.dataSource(source);
    };
  }

  private static void check(DataSource source) {
    try (Connection connection = source.getConnection()) {
      int version = connection.getMetaData().getDatabaseMajorVersion();
      if (version < OLDEST_VERSION) {
        throw new WrongSetting(
            "SPRING_DATASOURCE_URL",
            "leads to Postgres " + version + "; Enlace needs " + OLDEST_VERSION + " or newer.");
      }
    } catch (SQLException e) {
      String state = String.valueOf(e.getSQLState());
      throw state.startsWith("28") || state.equals("08004")
          ? new WrongSetting(
              "SPRING_DATASOURCE_USERNAME",
              "or SPRING_DATASOURCE_PASSWORD was refused: " + e.getMessage())
          : new WrongSetting(
              "SPRING_DATASOURCE_URL",
              "leads to no usable Postgres: "
                  + String.valueOf(e.getMessage()).replaceAll("jdbc:\\S+", "that URL"));
    }
  }
}

package dev.enlace.support;

import dev.enlace.postgres.DataDirectory;
import dev.enlace.postgres.EmbeddedPostgres;
import java.net.URI;
import java.util.concurrent.atomic.AtomicInteger;
import javax.sql.DataSource;
import org.apache.commons.io.IOUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.testcontainers.postgresql.PostgreSQLContainer;

/** One database on a Postgres that all tests share: a container, or else the embedded server. */
public record Database(String host, int port, String name, String user, String password) {
  private static final AtomicInteger COUNT = new AtomicInteger();
  private static Database server;

  public static Database create() {
    return create("template1");
  }

  /** A copy of this database, which must have no open connections. */
  public Database copy() {
    return create(name);
  }

  private static Database create(String template) {
    Database admin = server();
    String name = "test" + COUNT.incrementAndGet();
    admin.jdbc().sql("create database " + name + " template " + template).update();
    return new Database(admin.host, admin.port, name, admin.user, admin.password);
  }

  private static synchronized Database server() {
    if (server == null && Programs.hasDocker()) {
      var container = new PostgreSQLContainer("postgres:15");
      container.start();
      server =
          new Database(
              container.getHost(),
              container.getFirstMappedPort(),
              container.getDatabaseName(),
              container.getUsername(),
              container.getPassword());
    } else if (server == null) {
      var embedded =
          EmbeddedPostgres.start(new DataDirectory(Programs.scratchDirectory().toString()));
      Runtime.getRuntime().addShutdownHook(new Thread(() -> IOUtils.closeQuietly(embedded::close)));
      int port = URI.create(embedded.getJdbcUrl().substring("jdbc:".length())).getPort();
      server =
          new Database(
              "127.0.0.1", port, "postgres", embedded.getUsername(), embedded.getPassword());
    }
    return server;
  }

  /** Statements are sent as text every time, so that a trap can recognise them. */
  public Database through(Wire wire) {
    return new Database("127.0.0.1", wire.port(), name + "?prepareThreshold=0", user, password);
  }

  public String url() {
    return "jdbc:postgresql://" + host + ":" + port + "/" + name;
  }

  public DataSource source() {
    return new DriverManagerDataSource(url(), user, password);
  }

  public JdbcClient jdbc() {
    return JdbcClient.create(source());
  }

  public long count(String sql) {
    return jdbc().sql(sql).query(Long.class).single();
  }
}

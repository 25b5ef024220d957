package dev.enlace.cli;

import dev.enlace.embedded.DataDirectory;
import dev.enlace.embedded.EmbeddedPostgres;
import dev.enlace.link.FoldedTextMigration;
import dev.enlace.postgres.Login;
import dev.enlace.postgres.Migrations;
import dev.enlace.startup.CommandFailed;
import java.io.IOException;
import java.nio.file.Path;
import javax.sql.DataSource;
import org.apache.commons.io.IOUtils;
import org.flywaydb.core.Flyway;
import org.flywaydb.core.api.configuration.FluentConfiguration;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.core.env.Environment;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The database that the server's settings name, for the length of a command. An embedded one that
 * is stopped is started for it.
 */
final class OpenDatabase implements AutoCloseable {
  private final @Nullable EmbeddedPostgres started;
  private final JdbcConnectionDetails login;

  private OpenDatabase(JdbcConnectionDetails login, @Nullable EmbeddedPostgres started) {
    this.login = login;
    this.started = started;
  }

  /**
   * Refuses to make an embedded database, which would mean that the command runs in the wrong
   * folder.
   */
  static OpenDatabase existing(Environment settings) {
    DataDirectory data = dataDirectory(settings);
    if (Login.given(settings).isEmpty() && !EmbeddedPostgres.existsIn(data)) {
      throw new CommandFailed(
          "No database that this user can read is in "
              + Path.of(data.dataDir()).toAbsolutePath().normalize()
              + ". Set ENLACE_DATA_DIR or SPRING_DATASOURCE_URL as for the server.");
    }
    return orNew(settings);
  }

  static OpenDatabase orNew(Environment settings) {
    DataDirectory data = dataDirectory(settings);
    return Login.given(settings)
        .or(() -> EmbeddedPostgres.runningIn(data))
        .map(login -> new OpenDatabase(login, null))
        .orElseGet(
            () -> {
              EmbeddedPostgres server = EmbeddedPostgres.start(data);
              var database = new OpenDatabase(server, server);
              // For Ctrl-C, which does not reach Postgres.
              Runtime.getRuntime()
                  .addShutdownHook(new Thread(() -> IOUtils.closeQuietly(database::close)));
              return database;
            });
  }

  private static DataDirectory dataDirectory(Environment settings) {
    return Binder.get(settings).bindOrCreate("enlace", DataDirectory.class);
  }

  DataSource source() {
    return Migrations.source(login);
  }

  FluentConfiguration migrations() {
    FluentConfiguration flyway = Flyway.configure().javaMigrations(new FoldedTextMigration());
    Migrations.configure(flyway, source());
    return flyway;
  }

  /** Throws unless the schema is one that this build knows. */
  int version() {
    int version = Migrations.versionOf(JdbcClient.create(source()));
    Migrations.requireKnown(version);
    return version;
  }

  void requireCurrent() {
    if (version() < Migrations.latest()) {
      throw new CommandFailed(
          "The database is empty, or its schema is older than this jar's. Start the server from"
              + " this jar once, which brings it up to date.");
    }
  }

  @Override
  public void close() throws IOException {
    if (started != null) {
      started.close();
    }
  }
}

package dev.enlace.backup;

import static java.util.Objects.requireNonNull;

import dev.enlace.freshness.Heartbeat;
import dev.enlace.postgres.Migrations;
import dev.enlace.postgres.Timestamps;
import dev.enlace.postgres.Upkeep;
import dev.enlace.startup.CommandFailed;
import dev.enlace.text.Times;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import javax.sql.DataSource;
import org.apache.commons.lang3.ObjectUtils;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Takes a backup when one is due, on whichever node locks the row of {@code last_backup} first. */
@Component
class ScheduledBackups {
  private static final Logger log = LoggerFactory.getLogger(ScheduledBackups.class);
  private static final Duration AFTER_A_FAILURE = Duration.ofMinutes(5);
  private static final DateTimeFormatter STAMP =
      DateTimeFormatter.ofPattern("uuuuMMdd'T'HHmmss'Z'").withZone(ZoneOffset.UTC);
  private static final String NAME = "enlace-\\d{8}T\\d{6}Z\\.backup";

  private final BackupSettings settings;
  private final JdbcConnectionDetails database;
  private final JdbcClient jdbc;
  private final Heartbeat heartbeat;
  private final Clock clock;
  private final MeterRegistry meters;

  /** Until there is a backup, when this node started. */
  private volatile Instant last;

  private Instant notBefore = Instant.MIN;

  ScheduledBackups(
      BackupSettings settings,
      JdbcConnectionDetails database,
      JdbcClient jdbc,
      Heartbeat heartbeat,
      Clock clock,
      MeterRegistry meters) {
    this.settings = settings;
    this.database = database;
    this.jdbc = jdbc;
    this.heartbeat = heartbeat;
    this.clock = clock;
    this.meters = meters;
    this.last = clock.instant();
    if (!settings.dir().isBlank()) {
      Gauge.builder("enlace.backup.age", () -> Duration.between(last, clock.instant()).toSeconds())
          .baseUnit("seconds")
          .description("Age of the last scheduled backup, by any node")
          .register(meters);
      Gauge.builder("enlace.backup.interval", () -> settings.every().toSeconds())
          .baseUnit("seconds")
          .register(meters);
      meters.counter("enlace.backup.failures");
    }
  }

  @Scheduled(initialDelay = 1000, fixedDelay = 1000)
  synchronized void runIfDue() {
    if (settings.dir().isBlank() || heartbeat.isFailing()) {
      return;
    }
    Optional<Instant> known =
        jdbc.sql("select at from last_backup where at is not null")
            .query((row, n) -> requireNonNull(Timestamps.read(row, "at")))
            .optional();
    last = known.orElse(last);
    Instant due = clock.instant().minus(settings.every());
    if (known.filter(due::isBefore).isPresent() || clock.instant().isBefore(notBefore)) {
      return;
    }
    try {
      run(Migrations.source(database), due);
    } catch (IOException | SQLException | RuntimeException e) {
      notBefore = clock.instant().plus(ObjectUtils.min(AFTER_A_FAILURE, settings.every()));
      meters.counter("enlace.backup.failures").increment();
      log.error("The backup into ENLACE_BACKUP_DIR failed: {}", e.toString());
    }
  }

  private void run(DataSource source, Instant due) throws IOException, SQLException {
    try (Connection connection = source.getConnection()) {
      JdbcClient claim = Upkeep.begin(connection, "read write");
      if (claim
          .sql("select 1 from last_backup where at is null or at <= ? for update skip locked")
          .param(Timestamps.sql(due))
          .query()
          .listOfRows()
          .isEmpty()) {
        return;
      }
      Instant now = Times.now(clock);
      Path folder = Files.createDirectories(Path.of(settings.dir()));
      requireNoBetterIn(folder, claim);
      remove(folder, "\\." + NAME + "\\..*" + Pattern.quote(Backup.DRAFT), 0);
      Path file = folder.resolve("enlace-" + STAMP.format(now) + ".backup");
      long links = Backup.write(source, file, clock);
      claim.sql("update last_backup set at = ?").param(Timestamps.sql(now)).update();
      connection.commit();
      last = now;
      log.info("Backed {} links up to {}", links, file);
      remove(folder, NAME, settings.keep());
    }
  }

  /** A node that was pointed at the wrong database must not push the real backups out. */
  private static void requireNoBetterIn(Path folder, JdbcClient jdbc) throws IOException {
    if (jdbc.sql("select at is null and not exists (select 1 from links) from last_backup")
            .query(Boolean.class)
            .single()
        && !newestFirst(folder, NAME).isEmpty()) {
      throw new CommandFailed(
          "The database is new and has no links, but the folder has backups of another. Restore"
              + " one, or move them away.");
    }
  }

  /** All but the newest few of the files whose names match. */
  private static void remove(Path folder, String name, int kept) throws IOException {
    for (Path old : newestFirst(folder, name).stream().skip(kept).toList()) {
      Files.delete(old);
    }
  }

  private static List<Path> newestFirst(Path folder, String name) throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files
          .filter(file -> file.getFileName().toString().matches(name))
          .sorted(Comparator.reverseOrder())
          .toList();
    }
  }
}

package dev.enlace.click;

import dev.enlace.postgres.DatabaseGate;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Writes clicks once a second, and once more after the last request.
 *
 * <p>Batches are numbered, and one statement stores both the counts and the number. A batch whose
 * fate is unknown is sent again unchanged, and does nothing if it had arrived.
 */
@Component
class ClickWriter implements SmartLifecycle {
  private static final Logger log = LoggerFactory.getLogger(ClickWriter.class);
  private static final int LINKS_PER_BATCH = 20_000;
  private static final int TRIES_AT_STOP = 3;

  /** Rows are taken in order of id, so that nodes cannot deadlock. */
  private static final String WRITE =
      """
      with fresh as (
        insert into click_writers as w values (?, ?, now())
        on conflict (id) do update set batch = excluded.batch, written_at = now()
          where w.batch < excluded.batch
        returning 1)
      insert into click_totals as t (link_id, clicks)
      select * from unnest(?::bigint[], ?::bigint[]) where exists (select from fresh) order by 1
      on conflict (link_id) do update set clicks = t.clicks + excluded.clicks
      """;

  private final ClickRecorder recorder;
  private final JdbcClient jdbc;
  private final UUID writer = UUID.randomUUID();
  private long number;
  private Map<Long, Long> batch = Map.of();
  private volatile boolean running;

  ClickWriter(ClickRecorder recorder, JdbcClient jdbc) {
    this.recorder = recorder;
    this.jdbc = jdbc;
  }

  @Scheduled(fixedDelay = 1000)
  synchronized void flush() {
    try {
      writeBatch();
      for (int left = recorder.waitingLinks(); left > 0; left -= LINKS_PER_BATCH) {
        batch = recorder.take(LINKS_PER_BATCH);
        number++;
        writeBatch();
      }
    } catch (DataAccessException e) {
      log.atLevel(
              DatabaseGate.isOutage(e) ? org.slf4j.event.Level.DEBUG : org.slf4j.event.Level.ERROR)
          .log("Clicks wait for the next try", e);
    }
  }

  private void writeBatch() {
    if (batch.isEmpty()) {
      return;
    }
    long[] links = batch.keySet().stream().mapToLong(Long::longValue).toArray();
    long[] clicks = batch.values().stream().mapToLong(Long::longValue).toArray();
    jdbc.sql(WRITE).params(writer, number, links, clicks).update();
    batch = Map.of();
    recorder.written(LongStream.of(clicks).sum());
  }

  @Scheduled(initialDelay = 1, fixedDelay = 24, timeUnit = TimeUnit.HOURS)
  void forgetOldWriters() {
    jdbc.sql("delete from click_writers where written_at < now() - interval '30 days'").update();
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public void stop() {
    for (int tries = 0; tries < TRIES_AT_STOP && recorder.pendingClicks() > 0; tries++) {
      flush();
    }
    if (recorder.pendingClicks() > 0) {
      log.warn("Stopping with {} clicks unwritten", recorder.pendingClicks());
    }
    running = false;
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /** Far below the web server's phase, so it stops later. */
  @Override
  public int getPhase() {
    return 1;
  }
}

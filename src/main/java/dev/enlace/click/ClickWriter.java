package dev.enlace.click;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Sends clicks on once a second, and once more after the last request. A batch whose fate is
 * unknown is sent again unchanged, and does nothing if it had arrived.
 */
@Component
class ClickWriter implements SmartLifecycle {
  private static final Logger log = LoggerFactory.getLogger(ClickWriter.class);
  private static final int LINKS_PER_BATCH = 5000;
  private static final int MOST_EXTRA_BATCHES = 10;
  private static final int TRIES_AT_STOP = 3;

  private final ClickRecorder recorder;
  private final Classifier classifier;
  private final ClickSink sink;
  private final ClickBacklog backlog;
  private final UUID writer = UUID.randomUUID();
  private long number;
  private @Nullable Batch unacknowledged;
  private boolean failing;
  private volatile boolean running;

  ClickWriter(
      ClickRecorder recorder,
      Classifier classifier,
      ClickSink sink,
      ClickBacklog backlog,
      MeterRegistry meters) {
    this.backlog = backlog;
    this.recorder = recorder;
    this.classifier = classifier;
    this.sink = sink;
    Gauge.builder("enlace.click.details.pending", classifier, Classifier::waiting)
        .description("Tallies of click details not yet written")
        .register(meters);
  }

  @Scheduled(fixedDelay = 1000)
  void flush() {
    flush(false);
  }

  private synchronized void flush(boolean everything) {
    try {
      resend();
      for (int left = recorder.waitingLinks(); left > LINKS_PER_BATCH; left -= LINKS_PER_BATCH) {
        send(recorder.take(LINKS_PER_BATCH), List.of());
      }
      send(recorder.take(LINKS_PER_BATCH), classifier.take());
      for (int extra = 0;
          everything
              ? classifier.waiting() > 0
              : extra < MOST_EXTRA_BATCHES && classifier.isBehind();
          extra++) {
        send(List.of(), classifier.take());
      }
      failing = false;
    } catch (RuntimeException e) {
      if (!failing) {
        log.warn(
            "Clicks wait in memory: {}", NestedExceptionUtils.getMostSpecificCause(e).toString());
      }
      failing = true;
    }
  }

  private void send(List<Batch.Total> totals, List<Batch.Detail> details) {
    if (!totals.isEmpty() || !details.isEmpty()) {
      unacknowledged = new Batch(Batch.VERSION, writer, ++number, totals, details);
      backlog.made(unacknowledged);
      resend();
    }
  }

  private void resend() {
    Batch batch = unacknowledged;
    if (batch != null) {
      sink.accept(batch);
      unacknowledged = null;
      recorder.written(batch.totals().stream().mapToLong(Batch.Total::clicks).sum());
    }
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public synchronized void stop() {
    int tries = 0;
    do {
      flush(true);
    } while (failing && ++tries < TRIES_AT_STOP);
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

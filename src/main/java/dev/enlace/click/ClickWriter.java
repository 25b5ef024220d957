package dev.enlace.click;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.BitSet;
import java.util.List;
import java.util.UUID;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Sends each click on within a second, and the rest after the last request. When many links have
 * been clicked, their totals go in five steps, because one large write would hold requests up. A
 * batch whose fate is unknown is sent again unchanged, and does nothing if it had arrived.
 */
@Component
class ClickWriter implements SmartLifecycle {
  private static final Logger log = LoggerFactory.getLogger(ClickWriter.class);
  private static final int STEPS = 5;
  private static final int FEW_LINKS = 500;
  private static final int LINKS_PER_BATCH = 5000;
  private static final int MOST_EXTRA_BATCHES = 10;
  private static final int TRIES_AT_STOP = 3;

  private final ClickRecorder recorder;
  private final Classifier classifier;
  private final ClickSink sink;
  private final ClickBacklog backlog;
  private final UUID writer = UUID.randomUUID();
  private long number;
  private int step;

  /** The fifths of the links, by id, that have been written in this round. */
  private final BitSet written = new BitSet();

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

  @Scheduled(fixedDelay = 1000 / STEPS)
  synchronized void step() {
    step = (step + 1) % STEPS;
    if (step == 0) {
      flush();
    } else if (recorder.waitingLinks() > FEW_LINKS) {
      flush(id -> id % STEPS == step, false, false);
      written.set(step);
    }
  }

  /** Ends the round, with the totals that it has not written yet. */
  synchronized void flush() {
    flush(id -> !written.get((int) (id % STEPS)), true, false);
    written.clear();
  }

  private void flush(LongPredicate due, boolean withDetails, boolean everything) {
    try {
      resend();

      List<Batch.Total> totals = recorder.take(due, LINKS_PER_BATCH);
      for (int left = recorder.waitingLinks();
          totals.size() == LINKS_PER_BATCH && left > 0;
          left -= LINKS_PER_BATCH) {
        send(totals, List.of());
        totals = recorder.take(due, LINKS_PER_BATCH);
      }
      send(totals, withDetails ? classifier.take() : List.of());
      for (int extra = 0;
          everything
              ? classifier.waiting() > 0
              : withDetails && extra < MOST_EXTRA_BATCHES && classifier.isBehind();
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
      flush(id -> true, true, true);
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

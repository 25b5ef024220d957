package dev.enlace.click;

import java.util.BitSet;
import java.util.List;
import java.util.function.LongPredicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.SmartLifecycle;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Sends each link's total on within a second, and the rest after the last request. When many links
 * have been clicked, their totals go in five steps, because one large write would hold requests up.
 * A batch whose fate is unknown is sent again unchanged, and does nothing if it had arrived.
 */
@Component
class ClickWriter implements SmartLifecycle {
  private static final Logger log = LoggerFactory.getLogger(ClickWriter.class);
  private static final int STEPS = 5;
  private static final int FEW_LINKS = 500;

  private final ClickRecorder recorder;
  private final DetailWriter details;
  private final BatchStream batches;
  private final ClickMerger merger;
  private int step;

  /** The fifths of the links, by id, that have been written in this round. */
  private final BitSet written = new BitSet();

  private volatile boolean running;

  ClickWriter(
      ClickRecorder recorder,
      DetailWriter details,
      ClickSink sink,
      ClickBacklog backlog,
      ClickMerger merger) {
    this.merger = merger;
    this.recorder = recorder;
    this.details = details;
    this.batches =
        new BatchStream(
            "Clicks",
            sink,
            backlog,
            batch ->
                recorder.written(batch.totals().stream().mapToLong(Batch.Total::clicks).sum()));
  }

  @Scheduled(fixedDelay = 1000 / STEPS)
  synchronized void step() {
    step = (step + 1) % STEPS;
    if (step == 0) {
      flush();
    } else if (recorder.waitingLinks() > FEW_LINKS) {
      batches.attempt(() -> write(id -> id % STEPS == step));
      written.set(step);
    }
  }

  /** Ends the round, with the totals that it has not written yet. */
  synchronized void flush() {
    batches.attempt(() -> write(id -> !written.get((int) (id % STEPS))));
    written.clear();
  }

  private void write(LongPredicate due) {
    int left = recorder.waitingLinks();
    ClickRecorder.Taken taken;
    do {
      taken = recorder.take(due);
      batches.send(taken.totals(), List.of());
      left -= taken.totals().size();
    } while (taken.more() && left > 0);
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public synchronized void stop() {
    batches.insist(() -> write(id -> true));
    if (recorder.pendingClicks() > 0) {
      log.warn("Stopping with {} clicks unwritten", recorder.pendingClicks());
    }
    details.drain();
    try {
      merger.mergeAll();
    } catch (RuntimeException e) {
      log.warn("The last clicks are stored, and are left for the next node to merge");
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

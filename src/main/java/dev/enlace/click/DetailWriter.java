package dev.enlace.click;

import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Sends the clicks' details on. It has a timer and batches of its own, so that totals never wait
 * for it.
 */
@Component
class DetailWriter {
  private static final int MAX_BATCHES_A_ROUND = 40;

  private final Classifier classifier;
  private final PendingDetails pending;
  private final BatchStream batches;

  DetailWriter(
      Classifier classifier,
      PendingDetails pending,
      ClickSink sink,
      ClickBacklog backlog,
      MeterRegistry meters) {
    this.classifier = classifier;
    this.pending = pending;
    this.batches = new BatchStream("Details of clicks", sink, backlog, batch -> {});
    Gauge.builder("enlace.click.details.pending", () -> classifier.waiting() + pending.size())
        .description("Tallies of click details not yet written")
        .register(meters);
  }

  @Scheduled(fixedDelay = 1000)
  synchronized void flush() {
    batches.attempt(() -> batches.send(List.of(), pending.take()));
  }

  @Scheduled(fixedDelay = 100)
  synchronized void catchUp() {
    for (int sent = 0;
        sent < MAX_BATCHES_A_ROUND && pending.isBehind() && !batches.isFailing();
        sent++) {
      flush();
    }
  }

  /** Sends all that waits. */
  synchronized void drain() {
    classifier.classify();
    batches.insist(
        () -> {
          while (pending.size() > 0) {
            batches.send(List.of(), pending.take());
          }
        });
  }
}

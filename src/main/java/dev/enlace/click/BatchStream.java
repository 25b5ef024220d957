package dev.enlace.click;

import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.core.NestedExceptionUtils;

/**
 * One writer's numbered batches. A batch whose fate is unknown is sent again unchanged before any
 * other, and does nothing if it had arrived. Not thread-safe.
 */
final class BatchStream {
  private static final Logger log = LoggerFactory.getLogger(BatchStream.class);
  private static final int TRIES_AT_STOP = 3;

  private final String content;
  private final ClickSink sink;
  private final ClickBacklog backlog;
  private final Consumer<Batch> onAcknowledged;
  private final UUID writer = UUID.randomUUID();
  private long number;
  private @Nullable Batch unacknowledged;
  private boolean failing;

  /** {@code content} names what the batches hold, for the log. */
  BatchStream(
      String content, ClickSink sink, ClickBacklog backlog, Consumer<Batch> onAcknowledged) {
    this.content = content;
    this.sink = sink;
    this.backlog = backlog;
    this.onAcknowledged = onAcknowledged;
  }

  /** Runs work that calls {@link #send}, unless an earlier batch still fails. A failure ends it. */
  void attempt(Runnable work) {
    try {
      resend();
      work.run();
      failing = false;
    } catch (RuntimeException e) {
      if (!failing) {
        log.warn(
            "{} wait in memory: {}",
            content,
            NestedExceptionUtils.getMostSpecificCause(e).toString());
      }
      failing = true;
    }
  }

  boolean isFailing() {
    return failing;
  }

  /** As {@link #attempt}, when there will be no next round. */
  void insist(Runnable work) {
    int tries = 0;
    do {
      attempt(work);
    } while (failing && ++tries < TRIES_AT_STOP);
  }

  void send(List<Batch.Total> totals, List<Batch.Detail> details) {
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
      onAcknowledged.accept(batch);
    }
  }
}

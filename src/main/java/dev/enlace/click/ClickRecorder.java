package dev.enlace.click;

import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.springframework.stereotype.Component;

/**
 * Holds clicks until {@link ClickWriter} takes them.
 *
 * <p>Request threads add to a count for each link, so a viral link costs one entry. The writer
 * removes entries one by one, and a click lands either before a removal or in a new entry. When too
 * many links are waiting, clicks on further links are dropped and counted.
 */
@Component
public class ClickRecorder {
  private final int capacity;
  private final Map<Long, Long> counts = new ConcurrentHashMap<>();
  private final LongAdder pending = new LongAdder();
  private final Counter dropped;
  private final Counter written;

  ClickRecorder(ClickSettings settings, MeterRegistry meters) {
    this.capacity = settings.maxPendingLinks();
    this.dropped = meters.counter("enlace.clicks.dropped");
    this.written = meters.counter("enlace.clicks.written");
    Gauge.builder("enlace.clicks.pending", pending, LongAdder::sum)
        .description("Clicks not yet written")
        .register(meters);
  }

  /** Never waits for I/O. */
  public void record(long linkId) {
    if (counts.size() >= capacity && !counts.containsKey(linkId)) {
      dropped.increment();
      return;
    }
    pending.increment();
    counts.merge(linkId, 1L, Long::sum);
  }

  int waitingLinks() {
    return counts.size();
  }

  long pendingClicks() {
    return pending.sum();
  }

  /** Removes the counts of up to so many links. They stay pending until {@link #written}. */
  Map<Long, Long> take(int mostLinks) {
    var taken = new HashMap<Long, Long>();
    for (Iterator<Long> links = counts.keySet().iterator();
        links.hasNext() && taken.size() < mostLinks; ) {
      Long link = links.next();
      taken.merge(link, requireNonNull(counts.remove(link)), Long::sum);
    }
    return taken;
  }

  void written(long clicks) {
    written.increment((double) clicks);
    pending.add(-clicks);
  }
}

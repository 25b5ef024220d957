package dev.enlace.click;

import static java.util.Objects.requireNonNull;

import dev.enlace.analytics.AnalyticsSettings;
import dev.enlace.visitor.Agent;
import dev.enlace.visitor.Agents;
import dev.enlace.visitor.Countries;
import dev.enlace.visitor.Visit;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Turns what requests said into names, away from the request threads.
 *
 * <p>Request threads offer to a bounded queue; a timer empties it, and {@link ClickWriter} takes
 * the result. A click that finds the queue full, or whose user agent is new when too many have
 * been, is kept as a bare number: unclassified, among the bots. Totals do not pass through here.
 */
@Component
class Classifier {
  private static final int MOST_QUEUED = 16_384;
  private static final int MOST_BARE_LINKS = 50_000;

  /** New user agents take a millisecond each. This allows a burst, and then 100 a second. */
  private static final int PARSES_SAVED_UP = 2000;

  private static final int PARSES_EACH_ROUND = 5;

  private record Click(
      Clicked link,
      long millis,
      @Nullable String userAgent,
      @Nullable String referrer,
      boolean prefetch,
      Countries.@Nullable Clues clues) {}

  private final boolean enabled;
  private final Agents agents;
  private final Countries countries;
  private final Clock clock;
  private final Counter shed;
  private final BlockingQueue<Click> queue = new ArrayBlockingQueue<>(MOST_QUEUED);
  private final Map<Clicked, Long> bare = new ConcurrentHashMap<>();
  private final Referrers referrers = new Referrers();
  private final PendingDetails pending = new PendingDetails();
  private int parses = PARSES_SAVED_UP;

  Classifier(
      AnalyticsSettings settings,
      Agents agents,
      Countries countries,
      Clock clock,
      MeterRegistry meters) {
    this.enabled = settings.enabled();
    this.agents = agents;
    this.countries = countries;
    this.clock = clock;
    this.shed = meters.counter("enlace.click.details.shed");
  }

  /** Copies the headers that matter, and no more. */
  void offer(Clicked link, Visit visit) {
    if (!enabled) {
      return;
    }
    var click =
        new Click(
            link,
            clock.millis(),
            header(visit, HttpHeaders.USER_AGENT, Agents.LONGEST),
            header(visit, HttpHeaders.REFERER, Referrers.LONGEST),
            visit.isPrefetch(),
            countries.cluesIn(visit));
    if (!queue.offer(click)) {
      shed.increment();
      if (bare.size() < MOST_BARE_LINKS || bare.containsKey(link)) {
        bare.merge(link, 1L, Long::sum);
      }
    }
  }

  @Scheduled(fixedDelay = 50)
  synchronized void classify() {
    parses = Math.min(PARSES_SAVED_UP, parses + PARSES_EACH_ROUND);
    var clicks = new ArrayList<Click>();
    queue.drainTo(clicks);
    clicks.forEach(this::add);
    for (Clicked link : List.copyOf(bare.keySet())) {
      pending.addUnclassified(link, clock.millis(), requireNonNull(bare.remove(link)));
    }
  }

  synchronized List<Batch.Detail> take() {
    classify();
    return pending.take();
  }

  synchronized boolean isBehind() {
    return pending.isBehind();
  }

  synchronized int waiting() {
    return pending.size() + queue.size() + bare.size();
  }

  private void add(Click click) {
    Agent agent = agents.ifKnown(click.userAgent());
    if (agent == null && parses > 0) {
      parses--;
      agent = agents.of(click.userAgent());
    }
    if (agent == null) {
      shed.increment();
      pending.addUnclassified(click.link(), click.millis(), 1);
      return;
    }
    var names =
        new PendingDetails.Names(
            referrers.hostOf(click.referrer()),
            click.clues() == null ? null : countries.of(click.clues()),
            agent);
    if (!pending.add(
        click.link(),
        click.millis(),
        click.prefetch() || agent.kind() != Agent.Kind.BROWSER,
        names)) {
      shed.increment();
    }
  }

  private static @Nullable String header(Visit visit, String name, int longest) {
    String value = visit.header(name);
    return value == null || value.length() <= longest ? value : value.substring(0, longest);
  }
}

package dev.enlace.link.erasure;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.enlace.identity.account.Actor;
import dev.enlace.link.LinkRemoval;
import dev.enlace.link.domain.Domain;
import dev.enlace.link.domain.Domains;
import dev.enlace.link.model.StoredLink;
import dev.enlace.link.search.LinkQuery;
import dev.enlace.link.search.LinkSearch;
import dev.enlace.platform.freshness.Heartbeat;
import dev.enlace.platform.postgres.Failures;
import dev.enlace.platform.postgres.Timestamps;
import dev.enlace.platform.problem.Problem;
import dev.enlace.platform.text.Times;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.apache.commons.lang3.ThreadUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Works through the erasures, in small transactions with a rest after each.
 *
 * <p>A node holds one for a few seconds at a time, and then stores its place. If it stops, any node
 * goes on from there once the hold has run out. A step that is done twice finds its links gone.
 */
@Component
class ErasureRunner {
  private static final int LINKS_IN_A_STEP = 200;

  /** A click makes one rollup at most, so this bounds the rows that a step moves. */
  private static final int CLICKS_IN_A_STEP = 4000;

  private static final long TURN_NANOS = TimeUnit.SECONDS.toNanos(3);

  /** In the step's own time. With one, the p99 of redirects doubles on two shared cores. */
  private static final int RESTS_PER_STEP = 4;

  /** Who erases a domain's expired links. No account can have this name. */
  private static final String EXPIRY = "/expiry";

  private static final String HOLD =
      """
      update erasures set held_until = now() + interval '20s'
      where id = (select id from erasures where status = 'RUNNING' and held_until < now() order by held_until limit 1 for update skip locked)
      returning *
      """;

  private static final String BEGIN_ON_DOMAIN =
      """
      insert into erasures as e (domain_id, started_at, status) values (?, ?, 'RUNNING')
      on conflict (domain_id) do update set status = 'RUNNING', started_at = excluded.started_at, place = null where e.status <> 'RUNNING'
      """;

  private record Job(
      long id,
      int domainId,
      @Nullable ErasureFilter filter,
      Actor actor,
      Instant startedAt,
      @Nullable String place) {}

  /** Rolls a step back. */
  private static final class Stopped extends RuntimeException {}

  private final JdbcClient jdbc;
  private final LinkSearch search;
  private final LinkRemoval removal;
  private final Domains domains;
  private final Heartbeat heartbeat;
  private final Failures failures;
  private final Clock clock;
  private final Counter erased;

  ErasureRunner(
      JdbcClient jdbc,
      LinkSearch search,
      LinkRemoval removal,
      Domains domains,
      Heartbeat heartbeat,
      Failures failures,
      Clock clock,
      MeterRegistry meters) {
    this.jdbc = jdbc;
    this.search = search;
    this.removal = removal;
    this.domains = domains;
    this.heartbeat = heartbeat;
    this.failures = failures;
    this.clock = clock;
    this.erased = meters.counter("enlace.links.erased");
  }

  @Scheduled(initialDelay = 1, fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
  void findExpired() {
    for (Domain domain : domains.all()) {
      LinkQuery due = expiredOn(domain);
      if (due != null
          && !heartbeat.isFailing()
          && !search.oldest(Actor.inTheBackground(EXPIRY), due, null, 1).isEmpty()) {
        jdbc.sql(BEGIN_ON_DOMAIN)
            .params(domain.id(), requireNonNull(Timestamps.sql(Times.now(clock))))
            .update();
      }
    }
  }

  @Scheduled(fixedDelay = 1000)
  void takeATurn() {
    try {
      if (!heartbeat.isFailing()) {
        jdbc.sql(HOLD).query(ErasureRunner::job).optional().ifPresent(this::work);
      }
    } catch (Stopped e) {
      removal.tidy();
    } catch (RuntimeException e) {
      // It is logged, and tried again when the hold has run out.
      failures.explain(e);
    }
  }

  private void work(Job job) {
    long began = System.nanoTime();
    String place = job.place();
    Erasure.State state = Erasure.State.RUNNING;
    while (state == Erasure.State.RUNNING && System.nanoTime() - began < TURN_NANOS) {
      long stepBegan = System.nanoTime();
      LinkQuery query =
          job.filter() == null
              ? expiredOn(domains.byId(job.domainId()))
              : matching(job, job.filter());
      Map<String, StoredLink> page =
          query == null ? Map.of() : search.oldest(job.actor(), query, place, LINKS_IN_A_STEP);
      if (page.isEmpty()) {
        state = query == null && job.filter() != null ? Erasure.State.STOPPED : Erasure.State.DONE;
      } else {
        place = step(job, page, place);
        ThreadUtils.sleepQuietly(
            Duration.ofNanos(
                Math.min(TURN_NANOS, RESTS_PER_STEP * (System.nanoTime() - stepBegan))));
      }
    }
    jdbc.sql(
            """
            update erasures set place = :place, held_until = now(),
              status = case when :state = 'STOPPED' and erased >= matched then 'DONE' else :state end
            where id = :id and status = 'RUNNING'
            """)
        .param("place", place)
        .param("state", state.name())
        .param("id", job.id())
        .update();
    removal.tidy();
  }

  /** Returns the next place, which is the same one if a link changed and must be judged again. */
  private @Nullable String step(Job job, Map<String, StoredLink> page, @Nullable String place) {
    var links = new ArrayList<StoredLink>();
    String next = place;
    long clicks = 0;
    for (Map.Entry<String, StoredLink> link : page.entrySet()) {
      clicks += link.getValue().clicks() - link.getValue().importedClicks();
      if (clicks > CLICKS_IN_A_STEP && !links.isEmpty()) {
        break;
      }
      links.add(link.getValue());
      next = link.getKey();
    }
    return removal.erase(job.actor(), links, count -> note(job, count)) ? next : place;
  }

  private void note(Job job, int count) {
    if (jdbc.sql(
                "update erasures set erased = erased + ?, held_until = now() + interval '20s' where"
                    + " id = ? and status = 'RUNNING'")
            .params(count, job.id())
            .update()
        == 0) {
      throw new Stopped();
    }
    erased.increment(count);
  }

  /** Null if the domain keeps its expired links. */
  private @Nullable LinkQuery expiredOn(Domain domain) {
    String kept = domain.settings().eraseExpiredAfter();
    return kept == null
        ? null
        : LinkQuery.expiredOn(domain.id(), clock.instant().minus(DurationStyle.SIMPLE.parse(kept)));
  }

  /**
   * Null if it would now choose other links, as when its team is gone or its owner's name moved.
   */
  private @Nullable LinkQuery matching(Job job, ErasureFilter filter) {
    try {
      LinkQuery query =
          search.filters(job.actor(), filter.selection(), filter.request(), job.startedAt());
      return ErasureFilter.meaningOf(query).equals(filter.meaning())
          ? query.madeUpTo(filter.newestId())
          : null;
    } catch (Problem refusal) {
      if (refusal.code().status() != 400) {
        throw refusal;
      }
      return null;
    }
  }

  private static Job job(ResultSet row, int number) throws SQLException {
    return new Job(
        row.getLong("id"),
        row.getInt("domain_id"),
        Erasures.filterIn(row),
        Actor.inTheBackground(requireNonNullElse(row.getString("started_by"), EXPIRY)),
        requireNonNull(Timestamps.read(row, "started_at")),
        row.getString("place"));
  }
}

package dev.enlace.click;

import static java.util.Objects.requireNonNull;

import dev.enlace.link.cache.LinkKey;
import dev.enlace.link.cache.Target;
import dev.enlace.link.search.LinkSql;
import dev.enlace.platform.freshness.Heartbeat;
import dev.enlace.platform.limit.ConcurrencyLimit;
import dev.enlace.platform.limit.RequestThreads;
import dev.enlace.platform.postgres.ConnectionPool;
import dev.enlace.platform.postgres.Timestamps;
import dev.enlace.platform.problem.Problem;
import java.sql.Types;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Counts the clicks of limited links in Postgres at once: the row's lock makes the limit exact.
 *
 * <p>A visit that fails spends nothing. The click is committed only after its answer has arrived in
 * time, and if the commit's own answer is lost, a timer asks what became of it and gives it back.
 */
@Component
public class ClickLimits {
  private static final int MAX_DOUBTS = 1000;
  private static final Duration MAX_WAIT = Duration.ofSeconds(2);
  private static final String SERVER = "extract(epoch from pg_postmaster_start_time())::text";

  /** Takes a link's id and shard. */
  private static final String ANY_LEFT =
      LinkSql.LINKS
          + " where t.link_id = ? and t.shard = ? and l.id = t.link_id and l.shard = t.shard and "
          + LinkSql.HAS_CLICKS_LEFT;

  private static final String SPEND =
      "update click_totals t set clicks = clicks + 1, human_clicks = human_clicks + ?,"
          + " first_clicked_at = least(first_clicked_at, ?), last_clicked_at ="
          + " greatest(last_clicked_at, ?) from "
          + ANY_LEFT
          + " returning human_clicks";

  /**
   * A transaction's outcome. After a restart or failover its id may be another's, so it is unknown.
   */
  private static final String FATE =
      "select coalesce(case when " + SERVER + " = ? then pg_xact_status(?::xid8) end, 'unknown')";

  /** What became of a visit to a limited link. */
  public enum Verdict {
    SPENT,
    /** The same form has just spent a click. */
    REPEATED,
    USED_UP
  }

  private record Spending(
      ClickKey link, int shard, @Nullable UUID ticket, String xid, String server) {}

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final Heartbeat heartbeat;
  private final Tickets tickets;
  private final ConcurrencyLimit threads;
  private final ConcurrencyLimit connections;
  private final ClickEvents events;
  private final Clock clock;

  /** Visits to one link queue here and not on its row, where each would hold a connection. */
  private final List<ConcurrencyLimit> rows = Stream.generate(() -> limitOf(1)).limit(256).toList();

  private final BlockingQueue<Spending> inDoubt = new ArrayBlockingQueue<>(MAX_DOUBTS);
  private final AtomicLong doubtsDecided = new AtomicLong();

  ClickLimits(
      JdbcClient jdbc,
      TransactionTemplate transaction,
      Heartbeat heartbeat,
      ConnectionPool pool,
      RequestThreads threads,
      Tickets tickets,
      ClickEvents events,
      Clock clock) {
    this.clock = clock;
    this.events = events;
    this.tickets = tickets;
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.heartbeat = heartbeat;
    this.threads =
        new ConcurrencyLimit(
            pool.quarter() + threads.limitedVisits(), 0, Duration.ZERO, Problem::busy);
    this.connections = limitOf(pool.quarter());
  }

  /** Uses up one click, if one is left and the ticket has not just done so. */
  public Verdict spend(LinkKey key, Target target, boolean person, @Nullable UUID ticket) {
    var click = Batch.Total.ofOne(ClickKey.of(key, target), person, clock);
    long linkId = target.id();
    long decidedBefore = doubtsDecided.get();
    var spent = new ArrayList<Spending>();
    ConcurrencyLimit row = rows.get(Math.floorMod(linkId, rows.size()));
    Verdict verdict;
    try {
      verdict =
          threads.run(
              () ->
                  row.runWithin(
                      MAX_WAIT,
                      () ->
                          connections.runWithin(
                              MAX_WAIT,
                              () ->
                                  requireNonNull(
                                      transaction.execute(
                                          status -> spendOne(click, ticket, spent, status))))));
    } catch (RuntimeException e) {
      spent.forEach(inDoubt::offer);
      throw e;
    }
    settled(linkId, decidedBefore, verdict != Verdict.USED_UP);
    return verdict;
  }

  private Verdict spendOne(
      Batch.Total click, @Nullable UUID ticket, List<Spending> spent, TransactionStatus status) {
    ClickKey link = click.link();
    if (ticket != null && tickets.isRepeat(link.linkId(), ticket)) {
      return Verdict.REPEATED;
    }
    Spending spending =
        jdbc.sql(LinkSql.HOME_SHARD + ", pg_current_xact_id()::text, " + SERVER)
            .params(link.domainId(), link.code())
            .query(
                (row, n) ->
                    new Spending(link, row.getInt(1), ticket, row.getString(2), row.getString(3)))
            .single();
    var at =
        new SqlParameterValue(
            Types.TIMESTAMP_WITH_TIMEZONE,
            click.humanClicks() == 0
                ? null
                : Timestamps.sql(Instant.ofEpochMilli(click.lastMillis())));
    Optional<Long> humanClicks =
        jdbc.sql(SPEND)
            .params(click.humanClicks(), at, at, link.linkId(), spending.shard())
            .query((row, n) -> row.getLong(1))
            .optional();
    if (humanClicks.isEmpty()) {
      status.setRollbackOnly();
      return Verdict.USED_UP;
    }
    spent.add(spending);
    events.counted(
        List.of(click),
        click.isFirstOf(humanClicks.orElseThrow()) ? List.of(link.linkId()) : List.of());
    return Verdict.SPENT;
  }

  public boolean hasAnyLeft(LinkKey key, long linkId) {
    return settled(
        linkId,
        doubtsDecided.get(),
        threads.run(
            () ->
                connections.runWithin(
                    MAX_WAIT,
                    () -> {
                      int shard =
                          jdbc.sql(LinkSql.HOME_SHARD)
                              .params(key.domainId(), key.code())
                              .query((row, n) -> row.getInt(1))
                              .single();
                      return jdbc.sql("select count(*) > 0 from click_totals t, " + ANY_LEFT)
                          .params(linkId, shard)
                          .query(Boolean.class)
                          .single();
                    })));
  }

  private static ConcurrencyLimit limitOf(int most) {
    return new ConcurrencyLimit(most, 0, MAX_WAIT, Problem::busy);
  }

  /**
   * A link is not used up while a click of it may yet be given back, or may have been since {@code
   * anyLeft} was asked.
   */
  private boolean settled(long linkId, long decidedBefore, boolean anyLeft) {
    if (!anyLeft
        && (inDoubt.stream().anyMatch(doubt -> doubt.link().linkId() == linkId)
            || doubtsDecided.get() != decidedBefore)) {
      throw Problem.unavailable();
    }
    return anyLeft;
  }

  @Scheduled(fixedDelay = 250)
  void refund() {
    if (!heartbeat.isFailing()) {
      List.copyOf(inDoubt).forEach(this::refund);
    }
  }

  private void refund(Spending doubt) {
    var decided = new AtomicBoolean();
    try {
      transaction.executeWithoutResult(
          status -> {
            String fate =
                jdbc.sql(FATE).params(doubt.server(), doubt.xid()).query(String.class).single();
            UUID ticket = doubt.ticket();
            if (fate.equals("committed")
                && (ticket == null || tickets.withdraw(doubt.link().linkId(), ticket))) {
              jdbc.sql(
                      "update click_totals set clicks = clicks - 1 where link_id = ? and shard = ?"
                          + " and clicks > 0")
                  .params(doubt.link().linkId(), doubt.shard())
                  .update();
              // That a person opened the link stays true.
              events.counted(List.of(new Batch.Total(doubt.link(), -1)), List.of());
            }
            decided.set(!fate.equals("in progress"));
          });
    } finally {
      // Also if this commit fails in turn: a second refund would let a visitor too many through.
      if (decided.get()) {
        doubtsDecided.incrementAndGet();
        inDoubt.remove(doubt);
      }
    }
  }
}

package dev.enlace.click;

import dev.enlace.analytics.RollupCompaction;
import dev.enlace.analytics.Rollups;
import dev.enlace.link.StoredClicks;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Applies a batch to Postgres exactly once: its clicks and its number are one transaction. */
@Component
class ClickStore implements ClickSink, StoredClicks {
  private static final String CLAIM =
      """
      insert into click_writers as w values (?, ?, now())
      on conflict (id) do update set batch = excluded.batch, written_at = now()
      where w.batch < excluded.batch
      """;

  /**
   * An upsert probes the index for each row, whatever the planner believes about the table. Rows
   * are locked in order, so writers cannot deadlock.
   */
  private static final String ADD =
      """
      insert into click_totals as t
      select id, sum(clicks) from unnest(?::bigint[], ?::bigint[]) b (id, clicks) group by id order by id
      on conflict (link_id) do update set clicks = t.clicks + excluded.clicks
      """;

  private static final String LOST =
      """
      select c.* from unnest(?::bigint[], ?::int[], ?::text[], ?::int[]) c (id, domain_id, code, version)
      where (
        select case when points_to is null then id = c.id and counted_since <= c.version
          else points_to = c.id and (select counted_since from links where id = c.id) <= c.version end
        from links where domain_id = c.domain_id and code = c.code) is not true
      """;

  private final JdbcClient jdbc;
  private final Rollups rollups;
  private final RollupCompaction compaction;
  private final TransactionTemplate transaction;
  private final ClickEvents events;

  ClickStore(
      JdbcClient jdbc,
      Rollups rollups,
      RollupCompaction compaction,
      TransactionTemplate transaction,
      ClickEvents events) {
    this.events = events;
    this.compaction = compaction;
    this.jdbc = jdbc;
    this.rollups = rollups;
    this.transaction = transaction;
  }

  @Override
  public void accept(Batch batch) {
    transaction.executeWithoutResult(
        status -> {
          if (!batch.details().isEmpty()) {
            rollups.lock();
          }
          // Writers share it. It keeps a reset from coming between their check and their write.
          jdbc.sql("select pg_advisory_xact_lock_shared(1, 3)").query().singleRow();
          if (jdbc.sql(CLAIM).params(batch.writer(), batch.number()).update() == 1) {
            Set<Clicked> lost = lost(batch);
            List<Batch.Total> totals =
                batch.totals().stream().filter(total -> !lost.contains(total.link())).toList();
            if (!totals.isEmpty()) {
              jdbc.sql(ADD)
                  .param(totals.stream().mapToLong(total -> total.link().linkId()).toArray())
                  .param(totals.stream().mapToLong(Batch.Total::clicks).toArray())
                  .update();
              events.counted(totals);
            }
            rollups.add(
                batch.details().stream()
                    .filter(detail -> !lost.contains(detail.link()))
                    .map(Batch.Detail::forRollups)
                    .toList());
          }
        });
  }

  @Override
  public void remove(long linkId) {
    rollups.lock();
    compaction.remove(linkId);
    jdbc.sql("select pg_advisory_xact_lock(1, 3)").query().singleRow();
    jdbc.sql("update click_totals set clicks = 0 where link_id = ?").param(linkId).update();
  }

  /**
   * Clicks from before a reset, and those on a link that the restore of a backup has lost, whose id
   * another may have now.
   */
  private Set<Clicked> lost(Batch batch) {
    List<Clicked> links =
        Stream.concat(
                batch.totals().stream().map(Batch.Total::link),
                batch.details().stream().map(Batch.Detail::link))
            .distinct()
            .toList();
    return jdbc.sql(LOST)
        .param(links.stream().mapToLong(Clicked::linkId).toArray())
        .param(links.stream().mapToInt(Clicked::domainId).toArray())
        .param(links.stream().map(Clicked::code).toArray(String[]::new))
        .param(links.stream().mapToInt(Clicked::version).toArray())
        .query(
            (row, n) -> new Clicked(row.getLong(1), row.getInt(2), row.getString(3), row.getInt(4)))
        .set();
  }

  /** The number of the writer's last batch that has been applied, or 0. */
  long lastApplied(UUID writer) {
    return jdbc.sql("select batch from click_writers where id = ?")
        .param(writer)
        .query(Long.class)
        .optional()
        .orElse(0L);
  }

  @Scheduled(initialDelay = 1, fixedDelay = 24, timeUnit = TimeUnit.HOURS)
  void forgetOldWriters() {
    jdbc.sql("delete from click_writers where written_at < now() - interval '90 days'").update();
  }
}

package dev.enlace.click;

import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Applies a batch to Postgres exactly once: its clicks and its number are one transaction. */
@Component
class ClickStore implements ClickSink {
  private static final String CLAIM =
      """
      insert into click_writers as w values (?, ?, now())
      on conflict (id) do update set batch = excluded.batch, written_at = now()
      where w.batch < excluded.batch
      """;

  /** An upsert probes the index for each row, whatever the planner believes about the table. */
  private static final String ADD =
      """
      insert into click_totals as t
      select id, sum(clicks) from unnest(?::bigint[], ?::bigint[]) b (id, clicks) group by id order by id
      on conflict (link_id) do update set clicks = t.clicks + excluded.clicks
      """;

  private final JdbcClient jdbc;
  private final Rollups rollups;
  private final TransactionTemplate transaction;

  ClickStore(JdbcClient jdbc, Rollups rollups, TransactionTemplate transaction) {
    this.jdbc = jdbc;
    this.rollups = rollups;
    this.transaction = transaction;
  }

  @Override
  public void accept(Batch batch) {
    transaction.executeWithoutResult(
        status -> {
          rollups.takeTurn();
          if (jdbc.sql(CLAIM).params(batch.writer(), batch.number()).update() == 1) {
            jdbc.sql(ADD)
                .param(batch.totals().stream().mapToLong(total -> total.link().linkId()).toArray())
                .param(batch.totals().stream().mapToLong(Batch.Total::clicks).toArray())
                .update();
            rollups.add(batch.details());
          }
        });
  }

  @Scheduled(initialDelay = 1, fixedDelay = 24, timeUnit = TimeUnit.HOURS)
  void forgetOldWriters() {
    jdbc.sql("delete from click_writers where written_at < now() - interval '90 days'").update();
  }
}

package dev.enlace.click;

import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Takes a batch into Postgres exactly once: its clicks and its number are one transaction. */
@Component
class ClickStore implements ClickSink {
  private static final String CLAIM =
      """
      insert into click_writers as w values (?, ?, now())
      on conflict (id) do update set batch = excluded.batch, written_at = now()
      where w.batch < excluded.batch
      """;

  private final JdbcClient jdbc;
  private final ClickInbox inbox;
  private final TransactionTemplate transaction;

  ClickStore(JdbcClient jdbc, ClickInbox inbox, TransactionTemplate transaction) {
    this.jdbc = jdbc;
    this.inbox = inbox;
    this.transaction = transaction;
  }

  @Override
  public void accept(Batch batch) {
    transaction.executeWithoutResult(
        status -> {
          if (jdbc.sql(CLAIM).params(batch.writer(), batch.number()).update() == 1) {
            inbox.append(batch);
          }
        });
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

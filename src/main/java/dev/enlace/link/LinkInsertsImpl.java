package dev.enlace.link;

import dev.enlace.postgres.Times;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;

class LinkInsertsImpl implements LinkInserts {
  private final JdbcClient jdbc;

  LinkInsertsImpl(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @Override
  public Optional<Long> insertIfFree(Draft draft, String code) {
    return jdbc.sql(
            """
            insert into links (domain_id, code, long_url, host, fingerprint, created_at, expires_at)
            values (?, ?, ?, ?, ?, ?, ?)
            on conflict (domain_id, code) do nothing returning id
            """)
        .params(
            Arrays.asList(
                draft.domainId(),
                code,
                draft.destination().url(),
                draft.destination().host(),
                draft.fingerprint(),
                Times.sql(draft.createdAt()),
                Times.sql(draft.expiresAt())))
        .query((row, n) -> row.getLong(1))
        .optional();
  }

  @Override
  public void lock(UUID value) {
    jdbc.sql("select pg_advisory_xact_lock(?)")
        .param(value.getMostSignificantBits())
        .query()
        .singleRow();
  }
}

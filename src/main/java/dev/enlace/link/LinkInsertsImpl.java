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
    Terms terms = draft.terms();
    return jdbc.sql(
            """
            insert into links (domain_id, code, owner, fingerprint, created_at, long_url, host, expires_at)
            values (?, ?, ?, ?, ?, ?, ?, ?)
            on conflict (domain_id, code) do nothing returning id
            """)
        .params(
            Arrays.asList(
                draft.domainId(),
                code,
                draft.owner(),
                draft.fingerprint(),
                Times.sql(draft.createdAt()),
                terms.longUrl(),
                terms.host(),
                Times.sql(terms.expiresAt())))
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

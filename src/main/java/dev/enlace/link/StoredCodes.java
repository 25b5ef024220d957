package dev.enlace.link;

import dev.enlace.code.TakenCodes;
import dev.enlace.domain.Domain;
import dev.enlace.domain.Domains;
import dev.enlace.freshness.Distribution;
import dev.enlace.postgres.Probes;
import java.util.Collection;
import java.util.Set;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
class StoredCodes implements TakenCodes {
  private final JdbcClient jdbc;
  private final Probes probes;
  private final Domains domains;
  private final Distribution distribution;

  StoredCodes(JdbcClient jdbc, Probes probes, Domains domains, Distribution distribution) {
    this.jdbc = jdbc;
    this.probes = probes;
    this.domains = domains;
    this.distribution = distribution;
  }

  @Override
  public Set<String> takenAmong(Collection<String> candidates) {
    try {
      return probes.run(
          () ->
              jdbc.sql("select code from links where domain_id = any (?) and code = any (?)")
                  .param(domains.all().stream().mapToInt(Domain::id).toArray())
                  .param(candidates.toArray(String[]::new))
                  .query((row, n) -> row.getString(1))
                  .set());
    } catch (DataAccessException e) {
      if (!distribution.isOn()) {
        throw e;
      }
      // One absent worker must not end the creations on the others, and the insert has the last
      // word.
      return Set.of();
    }
  }
}

package dev.enlace.link.storage;

import dev.enlace.link.cache.LinkKey;
import dev.enlace.link.code.TakenCodes;
import dev.enlace.link.domain.Domain;
import dev.enlace.link.domain.Domains;
import dev.enlace.platform.freshness.Distribution;
import dev.enlace.platform.postgres.IndexLookups;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
class StoredCodes implements TakenCodes {
  private final JdbcClient jdbc;
  private final IndexLookups lookups;
  private final Domains domains;
  private final Distribution distribution;

  StoredCodes(JdbcClient jdbc, IndexLookups lookups, Domains domains, Distribution distribution) {
    this.jdbc = jdbc;
    this.lookups = lookups;
    this.domains = domains;
    this.distribution = distribution;
  }

  @Override
  public Set<String> takenAmong(Collection<String> candidates) {
    return taken(domains.all().stream().mapToInt(Domain::id).toArray(), candidates);
  }

  @Override
  public Set<String> takenOn(int domainId, Collection<String> candidates) {
    return taken(new int[] {domainId}, candidates);
  }

  private Set<String> taken(int[] domainIds, Collection<String> candidates) {
    try {
      return lookups.run(
          () -> {
            var taken =
                new HashSet<>(
                    jdbc.sql("select code from links where domain_id = any (?) and code = any (?)")
                        .param(domainIds)
                        .param(candidates.toArray(String[]::new))
                        .query((row, n) -> row.getString(1))
                        .list());
            // Of the first domain alone, since each costs a lookup. On others the insert refuses.
            RetiredCodes.among(
                    jdbc, candidates.stream().map(code -> new LinkKey(domainIds[0], code)).toList())
                .forEach(key -> taken.add(key.code()));
            return taken;
          });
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

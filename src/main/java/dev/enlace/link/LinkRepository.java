package dev.enlace.link;

import dev.enlace.cache.Target;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Stored links. It has no {@code save}, which would merge over another caller's link. */
interface LinkRepository extends Repository<Link, Long>, LinkInserts {
  Optional<Link> findByDomainIdAndCode(int domainId, String code);

  @Query(
      """
      select new dev.enlace.cache.Target(id, version, longUrl, expiresAt)
      from Link where domainId = ?1 and code = ?2
      """)
  Optional<Target> findTarget(int domainId, String code);

  @Query(
      """
      from Link where fingerprint = ?1 and version = 1 and (expiresAt is null or expiresAt > ?2)
      order by id desc limit 1
      """)
  Optional<Link> findReusable(UUID fingerprint, Instant now);
}

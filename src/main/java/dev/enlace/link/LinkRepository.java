package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Stored links. It has no {@code save}, which would merge over another caller's link. */
interface LinkRepository extends Repository<Link, Long>, LinkStatements {
  Optional<Link> findByDomainIdAndCode(int domainId, String code);

  List<Link> findByIdIn(Collection<Long> ids);

  /** Other changes to the link wait until the transaction ends. */
  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<Link> findLockedByDomainIdAndCode(int domainId, String code);

  /** The newest live link that was made by the same request and has never been changed. */
  @Query(
      """
      from Link where fingerprint = ?1 and (?2 is null or code = ?2)
        and version = 1 and disabledBy is null and not deleted
        and (settings.expiresAt is null or settings.expiresAt > ?3)
        and (settings.maxClicks is null or clicks < settings.maxClicks)
      order by id desc limit 1
      """)
  Optional<Link> findReusable(UUID fingerprint, @Nullable String alias, Instant now);

  static Problem noSuch(LinkKey key) {
    return new Problem(
        ErrorCode.NOT_FOUND, "No link has the code " + Problem.quote(key.code()) + ".");
  }
}

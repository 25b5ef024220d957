package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import jakarta.persistence.LockModeType;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.repository.Lock;
import org.springframework.data.jpa.repository.Query;
import org.springframework.data.repository.Repository;

/** Stored links. It has no {@code save}, which would merge over another caller's link. */
interface LinkRepository extends Repository<Link, Long>, LinkStatements {
  /** The link that any of its codes leads to. */
  default Link require(LinkKey key) {
    Link row = findByDomainIdAndCode(key.domainId(), key.code()).orElseThrow(() -> noSuch(key));
    return row.pointsTo() == null ? row : findById(row.pointsTo()).orElseThrow();
  }

  /** As {@link #require}. Other changes to the link wait until the transaction ends. */
  default Link requireLocked(LinkKey key) {
    Link row =
        findLockedByDomainIdAndCode(key.domainId(), key.code()).orElseThrow(() -> noSuch(key));
    return row.pointsTo() == null ? row : findLockedById(row.pointsTo()).orElseThrow();
  }

  Optional<Link> findByDomainIdAndCode(int domainId, String code);

  Optional<Link> findById(long id);

  @Lock(LockModeType.PESSIMISTIC_WRITE)
  Optional<Link> findLockedById(long id);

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

package dev.enlace.link;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.cache.LinkKey;
import dev.enlace.code.IdGenerator;
import java.time.Instant;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A request that has passed the rules, and lacks only its code. */
record Draft(
    int domainId,
    @Nullable String alias,
    @Nullable String owner,
    Instant createdAt,
    Terms terms,
    Standing standing,
    long importedClicks,
    UUID fingerprint) {

  /** Equal for requests that may share a link. A lifetime counts as given, not as an end time. */
  static UUID fingerprint(
      int domainId, @Nullable String owner, Terms terms, @Nullable Long ttlSeconds) {
    return Digests.of(
        domainId,
        owner,
        terms.longUrl(),
        ttlSeconds != null ? ttlSeconds : terms.expiresAt(),
        terms.title(),
        String.join("\n", new TreeSet<>(terms.tags())),
        terms.startsAt(),
        terms.maxClicks(),
        terms.forwardQuery(),
        terms.permanent());
  }

  /**
   * Two requests for a single-use link are meant for two people, unless the caller says otherwise.
   */
  boolean mayReuse(@Nullable Boolean asked, IdGenerator ids) {
    return requireNonNullElse(
        asked, alias == null && terms.maxClicks() == null && ids.reusesByDefault());
  }

  /** A limited link's code is random, so that a stranger cannot find it by counting. */
  String code(IdGenerator ids, int attempt) {
    if (alias != null) {
      return alias;
    }
    return terms.maxClicks() != null
        ? ids.nextUnguessable(attempt)
        : ids.next(terms.longUrl(), attempt);
  }

  StoredLink stored(long id, String code) {
    return new StoredLink(
        id, new LinkKey(domainId, code), 1, owner, createdAt, terms, standing, importedClicks);
  }
}

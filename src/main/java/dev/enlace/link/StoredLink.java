package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import dev.enlace.cache.Target;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A link's row, as a value. */
record StoredLink(
    long id,
    LinkKey key,
    int version,
    @Nullable String owner,
    Instant createdAt,
    Terms terms,
    Standing standing,
    long clicks) {

  Target target() {
    return new Target(
        id,
        version,
        terms.longUrl(),
        terms.host(),
        terms.startsAt(),
        terms.expiresAt(),
        terms.maxClicks() != null,
        terms.forwardQuery(),
        terms.permanent(),
        standing.isDisabled(),
        standing.deleted());
  }
}

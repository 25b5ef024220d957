package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A request that has passed the rules, and lacks only its code. */
record Draft(
    int domainId,
    @Nullable String alias,
    @Nullable String owner,
    Instant createdAt,
    Terms terms,
    UUID fingerprint) {

  StoredLink stored(long id, String code) {
    return new StoredLink(
        id, new LinkKey(domainId, code), 1, owner, createdAt, terms, Standing.UP, 0);
  }
}

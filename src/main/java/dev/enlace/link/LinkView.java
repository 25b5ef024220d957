package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A link as it stood when it was read.
 *
 * @param standing includes a block of its host, as an admin's takedown
 */
public record LinkView(
    long id,
    LinkKey key,
    int version,
    @Nullable String owner,
    Instant createdAt,
    Terms terms,
    Standing standing,
    long clicks,
    Status status) {}

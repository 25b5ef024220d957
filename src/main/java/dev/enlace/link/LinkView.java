package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A link as it stood when it was read. */
public record LinkView(
    long id,
    LinkKey key,
    String longUrl,
    Instant createdAt,
    @Nullable Instant expiresAt,
    long clicks,
    Status status) {}

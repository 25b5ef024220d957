package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import dev.enlace.settings.LinkSettings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A link as it stood when it was read.
 *
 * @param takedown includes a block of its host, as an admin's takedown
 */
public record LinkView(
    long id,
    LinkKey key,
    int version,
    @Nullable String owner,
    Instant createdAt,
    LinkSettings settings,
    Takedown takedown,
    long clicks,
    Status status) {}

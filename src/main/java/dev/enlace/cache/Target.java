package dev.enlace.cache;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that a redirect needs to know of one version of a link.
 *
 * @param host the destination's host, in its canonical spelling
 * @param limited whether it has {@code max_clicks}, so that only Postgres knows if any are left
 */
public record Target(
    long id,
    int version,
    String url,
    String host,
    @Nullable Instant startsAt,
    @Nullable Instant expiresAt,
    boolean limited,
    boolean forwardQuery,
    boolean permanent,
    boolean disabled,
    boolean deleted) {}

package dev.enlace.cache;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that a redirect needs to know of one version of a link.
 *
 * @param host the destination's host, in its canonical spelling
 */
public record Target(
    long id,
    int version,
    String url,
    String host,
    @Nullable Instant expiresAt,
    boolean disabled,
    boolean deleted) {}

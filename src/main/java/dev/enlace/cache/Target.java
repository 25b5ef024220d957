package dev.enlace.cache;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** All that a redirect needs to know of one version of a link. */
public record Target(long id, int version, String url, @Nullable Instant expiresAt) {}

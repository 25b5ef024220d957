package dev.enlace.link;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What a link's owner chooses, after checking. */
public record Terms(String longUrl, String host, @Nullable Instant expiresAt) {}

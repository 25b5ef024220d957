package dev.enlace.link;

import dev.enlace.destination.Destination;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A request that has passed the rules, and lacks only its code. */
record Draft(
    int domainId,
    @Nullable String alias,
    Destination destination,
    UUID fingerprint,
    Instant createdAt,
    @Nullable Instant expiresAt) {}

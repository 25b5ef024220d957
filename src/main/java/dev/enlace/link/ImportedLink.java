package dev.enlace.link;

import dev.enlace.account.Ownership;
import dev.enlace.settings.LinkSettings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A link that comes from elsewhere, with its past. It is not yet checked.
 *
 * @param createdAt null if the source does not say
 * @param row its place in the file, which tells apart single-use links that are otherwise alike
 * @param restored whether an admin brings it back from an export, with its owner
 */
public record ImportedLink(
    LinkSettings settings,
    @Nullable String code,
    int domainId,
    Ownership ownership,
    @Nullable String creator,
    @Nullable Instant createdAt,
    long clicks,
    Takedown takedown,
    long row,
    boolean restored) {}

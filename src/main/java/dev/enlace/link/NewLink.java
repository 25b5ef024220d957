package dev.enlace.link;

import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A request for a link, as the client gave it and not yet checked. */
public record NewLink(
    @Schema(requiredMode = Schema.RequiredMode.REQUIRED, example = "https://example.com/menu")
        @Nullable String longUrl,
    @Nullable String customAlias,
    @Nullable Long ttlSeconds,
    @Schema(format = "date-time") @Nullable String expiresAt) {}

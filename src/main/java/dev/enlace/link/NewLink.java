package dev.enlace.link;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** A request for a link, as the client gave it and not yet checked. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NewLink(
    @Schema(requiredMode = Schema.RequiredMode.REQUIRED, example = "https://example.com/menu")
        @Nullable String longUrl,
    @Nullable String customAlias,
    @Nullable Long ttlSeconds,
    @Schema(format = "date-time") @Nullable String expiresAt,
    @Nullable Boolean reuse) {}

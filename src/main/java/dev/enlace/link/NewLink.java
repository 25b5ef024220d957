package dev.enlace.link;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A request for a link, as the client gave it and not yet checked. */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record NewLink(
    @Schema(requiredMode = Schema.RequiredMode.REQUIRED, example = "https://example.com/menu")
        @Nullable String longUrl,
    @Nullable String customAlias,
    @Nullable Long ttlSeconds,
    @Schema(format = "date-time") @Nullable String expiresAt,
    @Nullable Boolean reuse,
    @Nullable String domain,
    @Nullable String title,
    @Nullable List<String> tags,
    @Schema(format = "date-time") @Nullable String startsAt,
    @Nullable Long maxClicks,
    @Nullable Boolean forwardQuery,
    @Nullable Boolean permanent)
    implements GivenTerms {}

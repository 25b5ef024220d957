package dev.enlace.api;

import dev.enlace.domain.BaseUrl;
import dev.enlace.link.LinkView;
import dev.enlace.link.Standing;
import dev.enlace.link.Status;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A link as clients see it. */
@Schema(name = "Link")
record LinkJson(
    String shortCode,
    String shortUrl,
    String longUrl,
    Instant createdAt,
    @Nullable Instant expiresAt,
    long clicks,
    Status status,
    @Nullable String owner,
    boolean disabled,
    Standing.@Nullable Authority disabledBy,
    @Nullable String reason) {
  static LinkJson of(LinkView link, BaseUrl base) {
    String code = link.key().code();
    return new LinkJson(
        code,
        base.shortUrl(code),
        link.terms().longUrl(),
        link.createdAt(),
        link.terms().expiresAt(),
        link.clicks(),
        link.status(),
        link.owner(),
        link.standing().isDisabled(),
        link.standing().disabledBy(),
        link.standing().reason());
  }
}

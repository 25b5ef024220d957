package dev.enlace.api;

import dev.enlace.domain.Domain;
import dev.enlace.link.LinkView;
import dev.enlace.link.Standing;
import dev.enlace.link.Status;
import dev.enlace.link.Terms;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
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
    @Nullable String reason,
    String domain,
    @Nullable String title,
    List<String> tags,
    @Nullable Instant startsAt,
    @Nullable Long maxClicks,
    boolean forwardQuery,
    boolean permanent) {

  static LinkJson of(LinkView link, Domain domain) {
    String code = link.key().code();
    Terms terms = link.terms();
    Standing standing = link.standing();
    return new LinkJson(
        code,
        domain.shortUrl(code),
        terms.longUrl(),
        link.createdAt(),
        terms.expiresAt(),
        link.clicks(),
        link.status(),
        link.owner(),
        standing.isDisabled(),
        standing.disabledBy(),
        standing.reason(),
        domain.host(),
        terms.title(),
        terms.tags(),
        terms.startsAt(),
        terms.maxClicks(),
        terms.forwardQuery(),
        terms.permanent());
  }
}

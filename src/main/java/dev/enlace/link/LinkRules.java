package dev.enlace.link;

import dev.enlace.code.Codes;
import dev.enlace.destination.Destination;
import dev.enlace.domain.BaseUrl;
import dev.enlace.postgres.Times;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What a link may be. */
@Component
class LinkRules {
  private final BaseUrl baseUrl;
  private final Clock clock;

  LinkRules(BaseUrl baseUrl, Clock clock) {
    this.baseUrl = baseUrl;
    this.clock = clock;
  }

  Draft draft(NewLink request) {
    Instant now = clock.instant().truncatedTo(ChronoUnit.MILLIS);
    Destination destination = destination(request.longUrl());
    String alias = request.customAlias() == null ? null : Codes.alias(request.customAlias());
    Instant expiry = expiry(request.ttlSeconds(), request.expiresAt(), now);
    Object lifetime = request.ttlSeconds() != null ? request.ttlSeconds() : expiry;
    UUID fingerprint = Digests.of(1, destination.url(), lifetime);
    return new Draft(1, alias, destination, fingerprint, now, expiry);
  }

  private Destination destination(@Nullable String text) {
    if (text == null) {
      throw Problem.inField(ErrorCode.INVALID_URL, "long_url", "is required.");
    }
    Destination destination = Destination.parse(text, "long_url");
    if (baseUrl.isShortLink(destination)) {
      throw Problem.inField(
          ErrorCode.INVALID_URL,
          "long_url",
          "is a short link of this service. Give the address that it leads to.");
    }
    return destination;
  }

  private static @Nullable Instant expiry(
      @Nullable Long ttlSeconds, @Nullable String expiresAt, Instant now) {
    if (ttlSeconds == null) {
      return Times.parse(expiresAt, "expires_at");
    }
    if (expiresAt != null) {
      throw Problem.invalid("ttl_seconds", "and expires_at cannot both be given. Keep one.");
    }
    if (ttlSeconds < 1 || ttlSeconds > Duration.between(now, Times.LATEST).toSeconds()) {
      throw Problem.invalid("ttl_seconds", "must be at least 1, and end before the year 10000.");
    }
    return now.plusSeconds(ttlSeconds);
  }
}

package dev.enlace.link;

import dev.enlace.code.Codes;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.destination.Destination;
import dev.enlace.domain.BaseUrl;
import dev.enlace.postgres.Times;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.problem.Texts;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What a link may be. */
@Component
class LinkRules {
  private final BaseUrl baseUrl;
  private final BlockedHosts blocked;
  private final Clock clock;

  LinkRules(BaseUrl baseUrl, BlockedHosts blocked, Clock clock) {
    this.baseUrl = baseUrl;
    this.blocked = blocked;
    this.clock = clock;
  }

  Draft draft(NewLink request, @Nullable String owner) {
    Instant now = Times.now(clock);
    Destination destination = allowed(destination(request.longUrl()));
    String alias = request.customAlias() == null ? null : Codes.alias(request.customAlias());
    Instant expiry = expiry(request.ttlSeconds(), request.expiresAt(), now);
    Object lifetime = request.ttlSeconds() != null ? request.ttlSeconds() : expiry;
    UUID fingerprint = Digests.of(1, owner, destination.url(), lifetime);
    return new Draft(
        1,
        alias,
        owner,
        now,
        new Terms(destination.url(), destination.host(), expiry),
        fingerprint);
  }

  Terms patched(Terms old, LinkPatch patch, Actor actor) {
    LinkPatch.Values values = patch.values();
    Destination destination = patch.has("long_url") ? allowed(destination(values.longUrl())) : null;
    // Otherwise an owner could bring a blocked link back by moving it to the next host.
    if (destination != null && !actor.isAdmin() && blocked.covering(old.host()) != null) {
      throw Standing.adminsDecision();
    }
    return new Terms(
        destination == null ? old.longUrl() : destination.url(),
        destination == null ? old.host() : destination.host(),
        patch.has("ttl_seconds") || patch.has("expires_at")
            ? expiry(values.ttlSeconds(), values.expiresAt(), Times.now(clock))
            : old.expiresAt());
  }

  Standing patched(Standing old, Terms terms, LinkPatch patch, Actor actor) {
    String reason = reason(patch.values().reason());
    if (!patch.has("disabled")) {
      boolean newReason = reason != null && patch.given().size() == 1;
      if (newReason && !old.isDisabled()) {
        throw Problem.invalid(
            "reason", "explains a change. Send it with one, such as \"disabled\": true.");
      }
      return newReason ? old.disabled(true, reason, actor) : old;
    }
    boolean disabled = Boolean.TRUE.equals(patch.values().disabled());
    BlockedHosts.Block block = blocked.covering(terms.host());
    if (!disabled && block != null) {
      throw actor.isAdmin()
          ? Problem.inField(
              ErrorCode.BLOCKED_HOST,
              "disabled",
              "cannot be false while " + block.host() + " is blocked. Unblock it first.")
          : Standing.adminsDecision();
    }
    return old.disabled(disabled, reason, actor);
  }

  static @Nullable String reason(@Nullable String text) {
    return Texts.optional(text, "reason", 1000);
  }

  private Destination allowed(Destination destination) {
    BlockedHosts.Block block = blocked.covering(destination.host());
    if (block != null) {
      throw Problem.inField(
          ErrorCode.BLOCKED_HOST,
          "long_url",
          "leads to " + block.host() + ", which is blocked here. Give another destination.");
    }
    return destination;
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

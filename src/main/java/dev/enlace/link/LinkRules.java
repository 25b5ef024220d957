package dev.enlace.link;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.code.Codes;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.domain.Domains;
import dev.enlace.postgres.Times;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.problem.Texts;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Which links may be made, and who may change what. */
@Component
class LinkRules {
  private final TermRules termRules;
  private final Domains domains;
  private final BlockedHosts blocked;
  private final Clock clock;

  LinkRules(TermRules termRules, Domains domains, BlockedHosts blocked, Clock clock) {
    this.termRules = termRules;
    this.domains = domains;
    this.blocked = blocked;
    this.clock = clock;
  }

  Draft draft(NewLink request, @Nullable String owner) {
    Instant now = Times.now(clock);
    Terms terms = termRules.of(request, now);
    requireUnblocked(terms);
    int domainId = domains.idOf(request.domain());
    String alias = request.customAlias() == null ? null : Codes.alias(request.customAlias());
    return new Draft(
        domainId,
        alias,
        owner,
        now,
        terms,
        Standing.UP,
        0,
        Draft.fingerprint(domainId, owner, terms, request.ttlSeconds()));
  }

  /** A link to a blocked host is let in: the block takes it down like any other. */
  Draft draft(Arrival arrival) {
    Instant now = Times.now(clock);
    Terms terms = termRules.of(arrival.request(), now);
    String alias = arrival.request().customAlias();
    String owner = Texts.optional(arrival.owner(), "owner", 100);
    Standing standing = arrival.standing();
    UUID fingerprint = Draft.fingerprint(arrival.domainId(), owner, terms, null);
    return new Draft(
        arrival.domainId(),
        alias == null ? null : Codes.alias(alias),
        owner,
        requireNonNullElse(arrival.createdAt(), now),
        terms,
        new Standing(standing.disabledBy(), reason(standing.reason()), standing.deleted()),
        arrival.clicks(),
        alias != null
            ? fingerprint
            : Digests.of(
                "import",
                fingerprint,
                arrival.createdAt(),
                terms.maxClicks() == null ? null : arrival.row()));
  }

  Terms patched(Terms old, LinkPatch patch, Actor actor) {
    Terms terms = termRules.merged(old, patch.values(), patch::has, Times.now(clock));
    if (!terms.longUrl().equals(old.longUrl())) {
      requireUnblocked(terms);
      // Otherwise an owner could bring a blocked link back by moving it to the next host.
      if (!actor.isAdmin() && blocked.covering(old.host()) != null) {
        throw Standing.adminsDecision();
      }
    }
    return terms;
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

  private void requireUnblocked(Terms terms) {
    blocked.requireUnblocked(terms.host(), "long_url");
  }
}

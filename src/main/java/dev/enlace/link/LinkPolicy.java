package dev.enlace.link;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.account.Actor;
import dev.enlace.code.Codes;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.domain.Domains;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.settings.LinkValidator;
import dev.enlace.settings.SettingsInput;
import dev.enlace.text.Texts;
import dev.enlace.text.Times;
import java.time.Clock;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Which links may be made, and who may change what. */
@Component
class LinkPolicy {
  private final LinkValidator validator;
  private final Domains domains;
  private final BlockedHosts blocked;
  private final Clock clock;

  LinkPolicy(LinkValidator validator, Domains domains, BlockedHosts blocked, Clock clock) {
    this.validator = validator;
    this.domains = domains;
    this.blocked = blocked;
    this.clock = clock;
  }

  ValidatedLink validate(NewLink request, @Nullable String owner) {
    Instant now = Times.now(clock);
    LinkValidator.Valid valid = validator.create(request.settings(), now);
    blocked.requireUnblocked(valid.host(), "long_url");
    int domainId = domains.idOf(request.domain());
    return new ValidatedLink(
        domainId,
        alias(request.customAlias()),
        owner,
        now,
        valid.settings(),
        valid.host(),
        Takedown.NONE,
        0,
        ValidatedLink.fingerprint(
            domainId, owner, valid.settings(), request.settings().ttlSeconds()));
  }

  /** A link to a blocked host is let in: the block takes it down like any other. */
  ValidatedLink validate(ImportedLink imported) {
    Instant now = Times.now(clock);
    LinkValidator.Valid valid = validator.create(SettingsInput.all(imported.settings()), now);
    String owner = Texts.optional(imported.owner(), "owner", 100);
    Takedown takedown = imported.takedown();
    UUID fingerprint =
        ValidatedLink.fingerprint(imported.domainId(), owner, valid.settings(), null);
    if (imported.code() == null) {
      fingerprint =
          Digests.of(
              "import",
              fingerprint,
              imported.createdAt(),
              valid.settings().maxClicks() == null ? null : imported.row());
    }
    return new ValidatedLink(
        imported.domainId(),
        alias(imported.code()),
        owner,
        requireNonNullElse(imported.createdAt(), now),
        valid.settings(),
        valid.host(),
        new Takedown(takedown.disabledBy(), reason(takedown.reason()), takedown.deleted()),
        imported.clicks(),
        fingerprint);
  }

  LinkValidator.Valid changedSettings(StoredLink old, LinkPatch patch, Actor actor) {
    LinkValidator.Valid valid =
        validator.change(old.settings(), patch.settings(), Times.now(clock));
    if (!valid.settings().longUrl().equals(old.settings().longUrl())) {
      blocked.requireUnblocked(valid.host(), "long_url");
      // Otherwise an owner could bring a blocked link back by moving it to the next host.
      if (!actor.isAdmin() && blocked.covering(old.host()) != null) {
        throw Takedown.adminsDecision();
      }
    }
    return valid;
  }

  Takedown changedTakedown(Takedown old, String host, LinkPatch patch, Actor actor) {
    String reason = reason(patch.reason());
    Boolean disabled = patch.disabled();
    if (disabled == null) {
      boolean newReason = reason != null && patch.settings().mentioned().isEmpty();
      if (newReason && !old.isDisabled()) {
        throw Problem.invalid(
            "reason", "explains a change. Send it with one, such as \"disabled\": true.");
      }
      return newReason ? old.disabled(true, reason, actor) : old;
    }
    BlockedHosts.Block block = blocked.covering(host);
    if (!disabled && block != null) {
      throw actor.isAdmin()
          ? Problem.inField(
              ErrorCode.BLOCKED_HOST,
              "disabled",
              "cannot be false while " + block.host() + " is blocked. Unblock it first.")
          : Takedown.adminsDecision();
    }
    return old.disabled(disabled, reason, actor);
  }

  static @Nullable String reason(@Nullable String text) {
    return Texts.optional(text, "reason", 1000);
  }

  private static @Nullable String alias(@Nullable String text) {
    return text == null ? null : Codes.alias(text);
  }
}

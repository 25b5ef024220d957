package dev.enlace.settings;

import dev.enlace.destination.Destination;
import dev.enlace.domain.Domains;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.text.Texts;
import dev.enlace.text.Times;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What a link's settings may be, at its creation and after every edit. */
@Component
public class LinkValidator {
  private static final int LONGEST_TITLE = 1000;
  private static final int LONGEST_TAG = 100;
  private static final int MOST_TAGS = 30;

  /** Settings that have passed, and the canonical host of their destination. */
  public record Valid(LinkSettings settings, String host) {}

  private final Domains domains;

  LinkValidator(Domains domains) {
    this.domains = domains;
  }

  /** The settings of a new link. Throws a 400 that names the field. */
  public Valid create(SettingsInput input, Instant now) {
    return validate(input.values(), destination(input.values().longUrl()), input.ttlSeconds(), now);
  }

  /** The old settings with the mentioned ones replaced. */
  public Valid change(LinkSettings old, SettingsInput input, Instant now) {
    LinkSettings merged = input.over(old);
    // An old destination stays, even if its host has since become a domain of this service.
    Destination destination =
        input.mentioned().contains("long_url")
            ? destination(merged.longUrl())
            : Destination.parse(old.longUrl(), "long_url");
    Valid valid = validate(merged, destination, input.ttlSeconds(), now);
    if (old.permanent() && !valid.settings().longUrl().equals(old.longUrl())) {
      throw Problem.inField(
          ErrorCode.LINK_PERMANENT,
          "long_url",
          "of a permanent link cannot change, because browsers keep it. Create a new link.");
    }
    return valid;
  }

  private static Valid validate(
      LinkSettings given, Destination destination, @Nullable Long ttlSeconds, Instant now) {
    LinkSettings settings =
        given.with(
            destination.url(),
            Texts.optional(given.title(), "title", LONGEST_TITLE),
            tags(given.tags()),
            expiry(ttlSeconds, given.expiresAt(), now));
    if (settings.maxClicks() != null && settings.maxClicks() < 1) {
      throw Problem.invalid("max_clicks", "must be at least 1.");
    }
    if (settings.startsAt() != null
        && settings.expiresAt() != null
        && !settings.startsAt().isBefore(settings.expiresAt())) {
      throw Problem.invalid("starts_at", "must come before expires_at.");
    }
    if (settings.permanent() && (settings.expiresAt() != null || settings.maxClicks() != null)) {
      throw Problem.invalid(
          "permanent",
          "links are kept by browsers, so they cannot have expires_at, ttl_seconds or max_clicks.");
    }
    return new Valid(settings, destination.host());
  }

  public static @Nullable String tag(@Nullable String text, String field) {
    return Texts.optional(text, field, LONGEST_TAG);
  }

  private static List<String> tags(List<String> given) {
    List<String> tags =
        given.stream().map(tag -> tag(tag, "tags")).filter(Objects::nonNull).distinct().toList();
    if (tags.size() > MOST_TAGS) {
      throw Problem.invalid("tags", "may number " + MOST_TAGS + " at most.");
    }
    return tags;
  }

  private Destination destination(String text) {
    if (text.isEmpty()) {
      throw Problem.inField(ErrorCode.INVALID_URL, "long_url", "is required.");
    }
    Destination destination = Destination.parse(text, "long_url");
    if (domains.isShortLink(destination)) {
      throw Problem.inField(
          ErrorCode.INVALID_URL,
          "long_url",
          "is a short link of this service. Give the address that it leads to.");
    }
    return destination;
  }

  private static @Nullable Instant expiry(
      @Nullable Long ttlSeconds, @Nullable Instant expiresAt, Instant now) {
    if (ttlSeconds == null) {
      return expiresAt;
    }
    if (expiresAt != null) {
      throw Problem.invalid("ttl_seconds", "and expires_at cannot both be given. Keep one.");
    }
    // Not Duration.between, which would overflow in nanoseconds and throw inside on every call.
    if (ttlSeconds > Times.LATEST.getEpochSecond() - now.getEpochSecond()
        || ttlSeconds <= Times.EARLIEST.getEpochSecond() - now.getEpochSecond()) {
      throw Problem.invalid("ttl_seconds", "must end in the years 1 to 9999.");
    }
    return now.plusSeconds(ttlSeconds);
  }
}

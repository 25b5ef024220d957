package dev.enlace.link;

import dev.enlace.destination.Destination;
import dev.enlace.domain.Domains;
import dev.enlace.postgres.Times;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.problem.Texts;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** What a link's terms may be, at its creation and after every edit. */
@Component
class TermRules {
  private static final int LONGEST_TITLE = 1000;
  private static final int LONGEST_TAG = 100;
  private static final int MOST_TAGS = 30;
  private static final Terms NONE =
      new Terms("", "", null, List.of(), null, null, null, false, false);

  private final Domains domains;

  TermRules(Domains domains) {
    this.domains = domains;
  }

  Terms of(GivenTerms given, Instant now) {
    return merged(NONE, given, field -> true, now);
  }

  /** The old terms, with the mentioned fields replaced. */
  Terms merged(Terms old, GivenTerms given, Predicate<String> mentioned, Instant now) {
    Destination destination = mentioned.test("long_url") ? destination(given.longUrl()) : null;
    var terms =
        new Terms(
            destination == null ? old.longUrl() : destination.url(),
            destination == null ? old.host() : destination.host(),
            mentioned.test("title")
                ? Texts.optional(given.title(), "title", LONGEST_TITLE)
                : old.title(),
            mentioned.test("tags") ? tags(given.tags()) : old.tags(),
            mentioned.test("starts_at")
                ? Times.parse(given.startsAt(), "starts_at")
                : old.startsAt(),
            mentioned.test("ttl_seconds") || mentioned.test("expires_at")
                ? expiry(given.ttlSeconds(), given.expiresAt(), now)
                : old.expiresAt(),
            mentioned.test("max_clicks") ? given.maxClicks() : old.maxClicks(),
            mentioned.test("forward_query")
                ? Boolean.TRUE.equals(given.forwardQuery())
                : old.forwardQuery(),
            mentioned.test("permanent") ? Boolean.TRUE.equals(given.permanent()) : old.permanent());
    if (terms.maxClicks() != null && terms.maxClicks() < 1) {
      throw Problem.invalid("max_clicks", "must be at least 1.");
    }
    if (terms.startsAt() != null
        && terms.expiresAt() != null
        && !terms.startsAt().isBefore(terms.expiresAt())) {
      throw Problem.invalid("starts_at", "must come before expires_at.");
    }
    if (terms.permanent() && (terms.expiresAt() != null || terms.maxClicks() != null)) {
      throw Problem.invalid(
          "permanent",
          "links are kept by browsers, so they cannot have expires_at, ttl_seconds or max_clicks.");
    }
    if (old.permanent() && !terms.longUrl().equals(old.longUrl())) {
      throw Problem.inField(
          ErrorCode.LINK_PERMANENT,
          "long_url",
          "of a permanent link cannot change, because browsers keep it. Create a new link.");
    }
    return terms;
  }

  static @Nullable String tag(@Nullable String text, String field) {
    return Texts.optional(text, field, LONGEST_TAG);
  }

  private static List<String> tags(@Nullable List<String> given) {
    List<String> tags =
        given == null
            ? List.of()
            : given.stream()
                .map(tag -> tag(tag, "tags"))
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    if (tags.size() > MOST_TAGS) {
      throw Problem.invalid("tags", "may number " + MOST_TAGS + " at most.");
    }
    return tags;
  }

  private Destination destination(@Nullable String text) {
    if (text == null) {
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
      @Nullable Long ttlSeconds, @Nullable String expiresAt, Instant now) {
    if (ttlSeconds == null) {
      return Times.parse(expiresAt, "expires_at");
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

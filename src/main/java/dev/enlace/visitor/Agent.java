package dev.enlace.visitor;

import org.jspecify.annotations.Nullable;

/** What a user agent is. The names are those of the breakdowns, and null where unknown. */
public record Agent(
    Kind kind, @Nullable String name, @Nullable String system, @Nullable String device) {
  /** Who is behind a request. */
  public enum Kind {
    /** Recognisably a browser. */
    BROWSER,
    /** A crawler, or a chat or mail program that fetches a preview with nobody asking. */
    FETCHER,
    /** Anything else, such as curl. */
    SCRIPT
  }
}

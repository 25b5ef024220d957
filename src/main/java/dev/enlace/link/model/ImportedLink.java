package dev.enlace.link.model;

import dev.enlace.identity.account.Ownership;
import dev.enlace.link.settings.LinkSettings;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A link that comes from elsewhere, with its past. It is not yet checked.
 *
 * @param given the settings that the file speaks of, even to say that they are unset
 * @param createdAt null if the source does not say, as with {@code clicks}
 * @param restored whether an admin brings it back from an export, with its owner
 * @param clicksFrom which server counted its clicks, or null if that may be this one or another
 * @param earliestExpiry its expiry with a date alone as that day's first moment, which is how
 *     stored fingerprints have it
 * @param asWritten what tells a link without a code from others. Null if it has a code
 */
public record ImportedLink(
    LinkSettings settings,
    Set<String> given,
    @Nullable String code,
    int domainId,
    Ownership ownership,
    @Nullable String creator,
    @Nullable Instant createdAt,
    @Nullable Long clicks,
    HumanClicks people,
    Takedown takedown,
    boolean restored,
    @Nullable ClicksFrom clicksFrom,
    @Nullable Instant earliestExpiry,
    @Nullable AsWritten asWritten) {
  /**
   * Where a file's totals were counted. Those from here hold the clicks that are stored already.
   */
  public enum ClicksFrom {
    HERE,
    ELSEWHERE
  }

  /**
   * A row's number, its title before any repair, and its times as if they were UTC, which stay the
   * same whatever zone the importer names.
   */
  public record AsWritten(
      long row,
      @Nullable String title,
      @Nullable Instant createdAt,
      @Nullable Instant startsAt,
      @Nullable Instant expiresAt) {}
}

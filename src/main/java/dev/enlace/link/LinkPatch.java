package dev.enlace.link;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A merge patch, not yet checked.
 *
 * @param given the JSON names of the fields that it mentions. A mentioned null clears its field
 */
public record LinkPatch(Set<String> given, Values values) {
  /** The fields that can be changed. */
  @Schema(name = "LinkPatch")
  public record Values(
      @Nullable String longUrl,
      @Nullable Long ttlSeconds,
      @Schema(format = "date-time") @Nullable String expiresAt,
      @Nullable Boolean disabled,
      @Nullable String reason,
      @Nullable String title,
      @Nullable List<String> tags,
      @Schema(format = "date-time") @Nullable String startsAt,
      @Nullable Long maxClicks,
      @Nullable Boolean forwardQuery,
      @Nullable Boolean permanent)
      implements GivenTerms {}

  boolean has(String field) {
    return given.contains(field);
  }
}

package dev.enlace.search;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which links a list, a report or an export is about. An empty value is the same as none.
 *
 * @param tags a link must have all of them
 * @param anyCase whether a tag matches in any letter case, as people type it
 */
public record Selection(
    List<String> tags, @Nullable String domain, @Nullable String owner, boolean anyCase) {
  public static Selection exactly(
      @Nullable List<String> tags, @Nullable String domain, @Nullable String owner) {
    return new Selection(tags == null ? List.of() : tags, domain, owner, false);
  }
}

package dev.enlace.settings;

import static java.util.Objects.requireNonNullElse;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a link's owner chooses. This is the one declaration of each setting: the API, the console's
 * binding, storage, the cache, the history, export and import all follow these components, under
 * their names in snake case. docs/architecture.md says how to add one.
 *
 * <p>A setting's default is null, false or an empty list. Only what {@link LinkValidator} returns
 * has been checked.
 */
public record LinkSettings(
    @Schema(example = "https://example.com/menu") String longUrl,
    @Nullable String title,
    List<String> tags,
    @Nullable Instant startsAt,
    @Nullable Instant expiresAt,
    @Nullable Long maxClicks,
    boolean forwardQuery,
    boolean permanent) {
  public LinkSettings {
    longUrl = requireNonNullElse(longUrl, "");
    tags = tags == null ? List.of() : tags.stream().filter(Objects::nonNull).toList();
  }

  /** The same, with the settings that validation rewrites. */
  LinkSettings with(
      String longUrl, @Nullable String title, List<String> tags, @Nullable Instant expiresAt) {
    return new LinkSettings(
        longUrl, title, tags, startsAt, expiresAt, maxClicks, forwardQuery, permanent);
  }
}

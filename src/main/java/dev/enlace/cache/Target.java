package dev.enlace.cache;

import dev.enlace.settings.LinkSettings;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One version of a link, as a visit needs it.
 *
 * @param hosts those of all its destinations, in their canonical spelling
 */
public record Target(
    long id,
    int version,
    @Nullable String owner,
    List<String> hosts,
    LinkSettings settings,
    boolean disabled,
    boolean deleted) {
  /** Whether only Postgres knows if it has any clicks left. */
  public boolean limited() {
    return settings.maxClicks() != null;
  }
}

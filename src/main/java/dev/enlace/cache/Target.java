package dev.enlace.cache;

import dev.enlace.settings.LinkSettings;

/**
 * One version of a link, as a visit needs it.
 *
 * @param host the destination's host, in its canonical spelling
 */
public record Target(
    long id, int version, String host, LinkSettings settings, boolean disabled, boolean deleted) {
  /** Whether only Postgres knows if it has any clicks left. */
  public boolean limited() {
    return settings.maxClicks() != null;
  }
}

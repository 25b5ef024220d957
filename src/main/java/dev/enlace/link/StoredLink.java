package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import dev.enlace.cache.Target;
import dev.enlace.settings.LinkSettings;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A link's row, as a value. */
public record StoredLink(
    long id,
    LinkKey key,
    int version,
    @Nullable String owner,
    Instant createdAt,
    LinkSettings settings,
    String host,
    Takedown takedown,
    long clicks) {

  Target target() {
    return new Target(id, version, host, settings, takedown.isDisabled(), takedown.deleted());
  }
}

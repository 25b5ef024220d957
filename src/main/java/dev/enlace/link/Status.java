package dev.enlace.link;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.enlace.cache.Target;
import java.time.Clock;
import java.time.Instant;
import java.util.Locale;

/** Whether a link redirects, and if not, why. */
public enum Status {
  ACTIVE,
  EXPIRED;

  static Status of(Target link, Clock clock) {
    Instant expiry = link.expiresAt();
    return expiry != null && !clock.instant().isBefore(expiry) ? EXPIRED : ACTIVE;
  }

  @JsonValue
  public String text() {
    return name().toLowerCase(Locale.ROOT);
  }
}

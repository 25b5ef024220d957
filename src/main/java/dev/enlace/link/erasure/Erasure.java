package dev.enlace.link.erasure;

import com.fasterxml.jackson.annotation.JsonValue;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How far an erasure has come.
 *
 * @param id null for a count that erases nothing
 * @param matched null for a domain's expired links, which are erased as they fall due
 * @param startedBy null for those too
 */
public record Erasure(
    @Nullable Long id,
    @Nullable Long matched,
    long erased,
    State status,
    @Schema(description = "The links that it is about, in words") String description,
    @Nullable String startedBy,
    Instant startedAt) {
  /** Only one that is running changes. */
  public enum State {
    COUNTED,
    RUNNING,
    DONE,
    /** By an admin, or because a name in its filter has come to mean something else. */
    STOPPED;

    @JsonValue
    public String text() {
      return name().toLowerCase(Locale.ROOT);
    }
  }
}

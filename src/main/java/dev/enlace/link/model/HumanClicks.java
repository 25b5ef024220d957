package dev.enlace.link.model;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A link's clicks by people, as against previews, robots and scripts. */
public record HumanClicks(
    @Schema(description = "Those of the clicks that came from people") long humanClicks,
    @Nullable Instant firstClickedAt,
    @Nullable Instant lastClickedAt) {
  public static final HumanClicks NONE = new HumanClicks(0, null, null);
}

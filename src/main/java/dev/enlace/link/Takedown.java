package dev.enlace.link;

import com.fasterxml.jackson.annotation.JsonValue;
import dev.enlace.account.Actor;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * Whether someone has taken a link down.
 *
 * @param disabledBy null unless the link is disabled
 */
public record Takedown(@Nullable Authority disabledBy, @Nullable String reason, boolean deleted) {
  public static final Takedown NONE = new Takedown(null, null, false);

  /** Whose decision a takedown is. An owner cannot undo an admin's. */
  public enum Authority {
    OWNER,
    ADMIN;

    @JsonValue
    public String text() {
      return name().toLowerCase(Locale.ROOT);
    }
  }

  public boolean isDisabled() {
    return disabledBy != null;
  }

  /** After a request to disable or enable. Disabling again keeps the reason if none is given. */
  Takedown disabled(boolean disabled, @Nullable String why, Actor actor) {
    if (disabledBy == Authority.ADMIN && !actor.isAdmin()) {
      if (disabled && (why == null || why.equals(reason))) {
        return this;
      }
      throw adminsDecision();
    }
    return disabled
        ? new Takedown(
            actor.isAdmin() ? Authority.ADMIN : Authority.OWNER,
            why == null ? reason : why,
            deleted)
        : new Takedown(null, null, deleted);
  }

  static Problem adminsDecision() {
    return new Problem(
        ErrorCode.FORBIDDEN, "An admin took this link down, and only an admin can change that.");
  }
}

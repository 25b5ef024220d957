package dev.enlace.link;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** What a caller may do. */
public enum Role {
  /** Everything. */
  ADMIN,
  /** Creates links, and reads and changes its own. */
  EDITOR,
  /** Reads everything and changes nothing. */
  VIEWER,
  /** Has no key. */
  ANONYMOUS;

  @JsonValue
  public String text() {
    return name().toLowerCase(Locale.ROOT);
  }
}

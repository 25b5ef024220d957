package dev.enlace.account;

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
  /** Has no key, and is allowed to create single links. */
  GUEST,
  /** Has no key, and may do nothing. */
  ANONYMOUS;

  @JsonValue
  public String text() {
    return name().toLowerCase(Locale.ROOT);
  }
}

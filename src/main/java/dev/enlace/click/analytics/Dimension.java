package dev.enlace.click.analytics;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The breakdowns. Their lower-case names are stored and published. */
public enum Dimension {
  REFERRERS,
  COUNTRIES,
  BROWSERS,
  SYSTEMS,
  DEVICES,
  /** The rules and variants that took the clicks. */
  TARGETS;

  /** The name under which all but the largest are counted. */
  public static final String OTHER = "other";

  static final String DEFAULT_TARGET = "default";

  /** The name of whatever a breakdown lacks of the clicks. */
  static final String UNKNOWN = "unknown";

  private final String text = name().toLowerCase(Locale.ROOT);

  @JsonValue
  public String text() {
    return text;
  }
}

package dev.enlace.click;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Locale;

/** The breakdowns. Their lower-case names are stored and published. */
enum Dimension {
  REFERRERS,
  COUNTRIES,
  BROWSERS,
  SYSTEMS,
  DEVICES;

  @JsonValue
  String text() {
    return name().toLowerCase(Locale.ROOT);
  }
}

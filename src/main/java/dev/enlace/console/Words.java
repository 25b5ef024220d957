package dev.enlace.console;

import java.util.Locale;

/** Small pieces of sentences. */
final class Words {
  private Words() {}

  /** Such as "1 link" and "1,200 links". */
  static String count(long number, String noun) {
    return String.format(Locale.ENGLISH, "%,d %s%s", number, noun, number == 1 ? "" : "s");
  }
}

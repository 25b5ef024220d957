package dev.enlace.link.code;

import java.util.Locale;

/** The characters that a generated code may have. */
public enum Alphabet {
  BASE62("0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"),
  LOWERCASE("0123456789abcdefghijklmnopqrstuvwxyz"),
  /** Without 0, o, 1, l and i. */
  UNAMBIGUOUS("23456789abcdefghjkmnpqrstuvwxyz");

  private final String characters;

  Alphabet(String characters) {
    this.characters = characters;
  }

  String characters() {
    return characters;
  }

  public String text() {
    return name().toLowerCase(Locale.ROOT);
  }
}

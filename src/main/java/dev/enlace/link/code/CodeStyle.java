package dev.enlace.link.code;

import java.util.random.RandomGenerator;

/** The shape of codes that are drawn at random. */
public record CodeStyle(int length, Alphabet alphabet) {
  static final int MIN_LENGTH = 4;
  static final int MAX_LENGTH = 64;
  static final CodeStyle USUAL = new CodeStyle(7, Alphabet.BASE62);

  /** How many different codes there are. */
  public double count() {
    return Math.pow(alphabet.characters().length(), length);
  }

  CodeStyle longer() {
    return new CodeStyle(length + 1, alphabet);
  }

  String draw(RandomGenerator random) {
    var code = new char[length];
    for (int i = 0; i < length; i++) {
      code[i] = alphabet.characters().charAt(random.nextInt(alphabet.characters().length()));
    }
    return new String(code);
  }
}

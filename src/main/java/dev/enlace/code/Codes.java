package dev.enlace.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.text.Normalizer;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** What a code may be, and which code a visit's path means. */
public final class Codes {
  private static final int LONGEST = 64;

  /** Each of 64 characters may arrive decomposed, in four-byte forms, percent-encoded. */
  private static final int LONGEST_PATH = 2400;

  private static final Set<String> RESERVED =
      Set.of("urls", "api", "console", "actuator", "favicon.ico", "robots.txt");

  /** What sentences and chat programs leave stuck to the end of a link. */
  private static final String TRAILING = "/.,;:!?)]}>'\"* …’”»。，、；：！？）」』】";

  private Codes() {}

  /** Whether the service's own routes begin with this path segment. */
  public static boolean isReserved(String segment) {
    return RESERVED.contains(segment);
  }

  /** The alias as it is stored, or a 400 that says what is wrong with it. */
  public static String alias(String text) {
    String alias = normalize(text);
    if (!isWellFormed(alias)) {
      throw Problem.inField(
          ErrorCode.INVALID_ALIAS,
          "custom_alias",
          "must be 1 to " + LONGEST + " letters, digits, '-' or '_', with '.' only inside.");
    }
    if (isReserved(alias)) {
      throw Problem.inField(
          ErrorCode.INVALID_ALIAS,
          "custom_alias",
          Problem.quote(alias) + " is one of the service's own paths. Choose another.");
    }
    return alias;
  }

  /** The code in a percent-encoded path without its first slash, or null if it can hold none. */
  public static @Nullable String inPath(String path) {
    if (path.length() > LONGEST_PATH) {
      return null;
    }
    String text = path;
    if (path.indexOf('%') >= 0) {
      try {
        text = UriUtils.decode(path, UTF_8);
      } catch (IllegalArgumentException e) {
        return null;
      }
    }
    int end = text.length();
    while (end > 0 && TRAILING.indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    String code = normalize(text.substring(0, end));
    return isWellFormed(code) ? code : null;
  }

  /** Codes are compared in NFC, so that an accent matches however it was typed. */
  public static String normalize(String code) {
    for (int i = 0; i < code.length(); i++) {
      if (code.charAt(i) > 0x7f) {
        return Normalizer.normalize(code, Normalizer.Form.NFC);
      }
    }
    return code;
  }

  public static boolean isWellFormed(String code) {
    int count = 0;
    for (int i = 0; i < code.length(); count++) {
      int c = code.codePointAt(i);
      boolean first = i == 0;
      i += Character.charCount(c);
      boolean allowed =
          Character.isLetterOrDigit(c)
              || c == '-'
              || c == '_'
              || (c == '.' && !first && i < code.length())
              || (!first && isMark(c));
      if (!allowed) {
        return false;
      }
    }
    return count >= 1 && count <= LONGEST;
  }

  /** Vowel signs and the like: Devanagari and Thai cannot be written without them. */
  private static boolean isMark(int c) {
    int type = Character.getType(c);
    return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
  }
}

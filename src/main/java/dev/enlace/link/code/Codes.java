package dev.enlace.link.code;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.ibm.icu.lang.UCharacter;
import com.ibm.icu.lang.UProperty;
import com.ibm.icu.text.Normalizer2;
import dev.enlace.platform.problem.ErrorCode;
import dev.enlace.platform.problem.Problem;
import dev.enlace.platform.url.RouteKind;
import java.text.Normalizer;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** What a code may be, and which code a visit's path means. */
public final class Codes {
  private static final int MAX_LENGTH = 255;
  private static final char EMOJI_SELECTOR = '\ufe0f';
  public static final int MAX_SEGMENTS = 5;

  /** Each character may arrive decomposed, in four-byte forms, percent-encoded. */
  private static final int MAX_PATH_LENGTH = 36 * MAX_LENGTH + 100;

  /** What sentences and chat programs leave stuck to the end of a link. */
  private static final String TRAILING =
      "/.,;:!?)]}>'\"* …’”»。，、；：！？）」』】"
          + "\u00a0\u202f\u3000\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\t\r\n";

  private Codes() {}

  /** Whether the service's own routes begin with this path segment. */
  public static boolean isReserved(String segment) {
    return RouteKind.ofSegment(segment).isReserved();
  }

  static boolean mayBeGenerated(String code) {
    return !isReserved(code) && !OffensiveWords.areIn(code);
  }

  /** Whether a path without its first slash is the service's own, and so no link's. */
  public static boolean isOwnPath(String path) {
    int slash = path.indexOf('/');
    RouteKind kind = RouteKind.ofSegment(slash < 0 ? path : path.substring(0, slash));
    return kind.isReserved()
        || (kind == RouteKind.SHLINK && RouteKind.SHLINK_ROUTES.matcher(path).matches());
  }

  /** The alias as it is stored, or a 400 that says what is wrong with it. */
  public static String alias(String text) {
    String alias = normalize(text);
    if (!isWellFormed(alias)) {
      throw Problem.inField(
          ErrorCode.INVALID_ALIAS,
          "custom_alias",
          "must be 1 to "
              + MAX_LENGTH
              + " letters, digits, emoji, '-', '_' or '~', with '.' only inside, and '/' only"
              + " between up to "
              + MAX_SEGMENTS
              + " segments.");
    }
    if (isOwnPath(alias.indexOf('/') < 0 ? alias : alias.toLowerCase(Locale.ROOT))) {
      throw Problem.inField(
          ErrorCode.INVALID_ALIAS,
          "custom_alias",
          Problem.quote(alias) + " is one of the service's own paths. Choose another.");
    }
    return alias;
  }

  /** The code in a percent-encoded path without its first slash, or null if it can hold none. */
  public static @Nullable String inPath(String path) {
    String text = decoded(path);
    int end = text.length();
    while (end > 0 && TRAILING.indexOf(text.charAt(end - 1)) >= 0) {
      end--;
    }
    return wellFormed(text.substring(0, end));
  }

  /** As {@link #inPath}, for the beginning of a path, where nothing can be stuck to the code. */
  public static @Nullable String inPrefix(String prefix) {
    return wellFormed(decoded(prefix));
  }

  private static String decoded(String path) {
    try {
      return path.length() > MAX_PATH_LENGTH
          ? ""
          : path.indexOf('%') < 0 ? path : UriUtils.decode(path, UTF_8);
    } catch (IllegalArgumentException e) {
      return "";
    }
  }

  private static @Nullable String wellFormed(String text) {
    String code = normalize(text);
    return isWellFormed(code) ? code : null;
  }

  /**
   * Codes are compared in NFC, so that an accent matches however it was typed, and with each emoji
   * in its full form.
   */
  public static String normalize(String code) {
    for (int i = 0; i < code.length(); i++) {
      if (code.charAt(i) > 0x7f) {
        return withFullEmoji(Normalizer.normalize(code, Normalizer.Form.NFC));
      }
    }
    return code;
  }

  /**
   * What all spellings of a code share on a domain that ignores case, as {@code fold_case} has it
   * in SQL: Unicode's canonical caseless form. Beyond that, the Turkish İ is a capital i.
   */
  public static String foldCase(String code) {
    String folded = UCharacter.foldCase(Normalizer2.getNFDInstance().normalize(code), true);
    return Normalizer2.getNFCInstance().normalize(folded.replace("i\u0307", "i"));
  }

  /**
   * Apps add and drop the invisible selector after an emoji. It stays just where Unicode's full
   * form has it.
   */
  private static String withFullEmoji(String code) {
    int[] all = code.codePoints().toArray();
    var full = new StringBuilder(code.length());
    for (int i = 0; i < all.length; i++) {
      int c = all[i];
      full.appendCodePoint(c);
      boolean picture =
          c > 0x7f && !Character.isLetter(c) && UCharacter.hasBinaryProperty(c, UProperty.EMOJI);
      int next = i + 1 < all.length ? all[i + 1] : 0;
      if (picture && next == EMOJI_SELECTOR) {
        next = ++i + 1 < all.length ? all[i + 1] : 0;
      }
      boolean plainByDefault =
          picture
              && !UCharacter.hasBinaryProperty(c, UProperty.EMOJI_PRESENTATION)
              && !UCharacter.hasBinaryProperty(next, UProperty.EMOJI_MODIFIER);
      if (plainByDefault || (c < 0x80 && next == '\u20e3')) {
        full.append(EMOJI_SELECTOR);
      }
    }
    return full.toString();
  }

  public static boolean isWellFormed(String code) {
    int count = 0;
    int segments = 1;
    int before = '/';
    for (int i = 0; i < code.length(); count++) {
      int c = code.codePointAt(i);
      i += Character.charCount(c);
      boolean first = before == '/';
      boolean inside = !first && i < code.length() && code.charAt(i) != '/';
      boolean allowed =
          Character.isLetterOrDigit(c)
              || c == '-'
              || c == '_'
              || c == '~'
              || (c == '.' && inside)
              || (c == '/' && inside && ++segments <= MAX_SEGMENTS)
              || (!first && isMark(c))
              || isEmoji(c, before, inside);
      if (!allowed) {
        return false;
      }
      before = c;
    }
    return count >= 1 && count <= MAX_LENGTH;
  }

  /** A picture, or one of the invisible parts that make a family, a flag or a keycap. */
  private static boolean isEmoji(int c, int before, boolean inside) {
    if (c < 0x80) {
      return false;
    }
    if (c == '\u200d' || c == '\u20e3' || (c >= 0xe0020 && c <= 0xe007f)) {
      boolean afterEmoji =
          UCharacter.hasBinaryProperty(before, UProperty.EMOJI)
              || UCharacter.hasBinaryProperty(before, UProperty.EMOJI_COMPONENT);
      return afterEmoji && (c != '\u200d' || (inside && before > 0x7f));
    }
    return UCharacter.hasBinaryProperty(c, UProperty.EMOJI);
  }

  /** Vowel signs and the like: Devanagari and Thai cannot be written without them. */
  private static boolean isMark(int c) {
    int type = Character.getType(c);
    return type == Character.NON_SPACING_MARK || type == Character.COMBINING_SPACING_MARK;
  }
}

package dev.enlace.link.code;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.platform.problem.Problem;
import dev.enlace.platform.text.Texts;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** What a request or a domain says about generated codes, as it was given. Null is no choice. */
public record CodeChoice(@Nullable Integer length, @Nullable String alphabet) {
  public static final CodeChoice NONE = new CodeChoice(null, null);

  /** In its plain spelling. Throws a 400 that names the field. */
  public CodeChoice checked() {
    if (length != null && (length < CodeStyle.MIN_LENGTH || length > CodeStyle.MAX_LENGTH)) {
      throw Problem.invalid(
          "code_length",
          "must be from " + CodeStyle.MIN_LENGTH + " to " + CodeStyle.MAX_LENGTH + ".");
    }
    return new CodeChoice(length, StringUtils.isEmpty(alphabet) ? null : letters().text());
  }

  /** The name of a field that is given, or null if neither is. */
  public @Nullable String field() {
    return length != null ? "code_length" : alphabet != null ? "code_alphabet" : null;
  }

  /**
   * A request's choice, completed by its domain's. Null if the generator's strategy decides.
   *
   * @param secret whether the link has a limit or a password. Unless the request names a length,
   *     its code is then at least as hard to guess as a usual one
   */
  public @Nullable CodeStyle over(CodeChoice domain, boolean caseless, boolean secret) {
    var both =
        new CodeChoice(
                length == null ? domain.length : length,
                StringUtils.isEmpty(alphabet) ? domain.alphabet : alphabet)
            .checked();
    // The counter would offer a domain that ignores case long runs that differ by case alone.
    if (both.equals(NONE) && !caseless) {
      return null;
    }
    var style =
        new CodeStyle(
            requireNonNullElse(both.length, CodeStyle.USUAL.length()),
            caseless && both.letters() == Alphabet.BASE62 ? Alphabet.LOWERCASE : both.letters());
    while (secret && length == null && style.count() < CodeStyle.USUAL.count()) {
      style = style.longer();
    }
    return style;
  }

  private Alphabet letters() {
    return Texts.choice(alphabet, "code_alphabet", Alphabet.BASE62);
  }
}

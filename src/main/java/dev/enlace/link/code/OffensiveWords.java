package dev.enlace.link.code;

import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/**
 * Finds slurs and obscenities in a generated code, in any letter case and with digits for letters.
 * A false alarm costs only that code, so the list holds stems.
 */
final class OffensiveWords {
  private static final int SHORTEST = 3;
  private static final int LONGEST = 6;

  /** English, and then Spanish, Portuguese, French, Italian, German and Dutch. */
  private static final Set<String> STEMS =
      Stream.of(
              """
              anal anus arse ass bastar bitch boob chink clit cock coon crap cum cunt dago dick dildo dyke fag fck fuck fuk gook
              hitler homo jap jizz kike kkk nazi negro niga nigg nigr paki penis piss porn prick pussy rape retard scrot semen sex
              shit slut spaz spic tit trann turd twat vagin wank wetbac whore wog wop
              cabron ching cono culo joder marica mierd pendej polla puta puto sudaca verga bosta bucet caralh foda merd porra viado
              bite chatte conne couill encul negre nique pede pute salop cazz figa frocio stronz troia
              arsch fick fotze hure kanake neger nutte scheis schwuc wichs hoer kanker kut lul
              """
                  .split("\\s+"))
          .map(OffensiveWords::asRead)
          .collect(Collectors.toUnmodifiableSet());

  private OffensiveWords() {}

  static boolean areIn(String code) {
    String text = asRead(code);
    for (int from = 0; from + SHORTEST <= text.length(); from++) {
      for (int to = from + SHORTEST; to <= Math.min(text.length(), from + LONGEST); to++) {
        if (STEMS.contains(text.substring(from, to))) {
          return true;
        }
      }
    }
    return false;
  }

  /** With one letter for all the characters that can pass for it. */
  private static String asRead(String text) {
    return StringUtils.replaceChars(text.toLowerCase(Locale.ROOT), "013456789lv", "oieasgtbgiu");
  }
}

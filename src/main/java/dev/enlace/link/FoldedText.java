package dev.enlace.link;

import dev.enlace.destination.Destination;
import dev.enlace.settings.LinkSettings;
import dev.enlace.text.Folding;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The column {@code folded_text}: those of a link's texts that a search would miss as they are
 * stored, one to a line. Text in ASCII is found without it.
 */
final class FoldedText {
  private FoldedText() {}

  static @Nullable String of(String code, LinkSettings settings, String host) {
    return of(code, settings.title(), settings.tags(), settings.longUrl(), host);
  }

  static @Nullable String of(
      String code, @Nullable String title, List<String> tags, String longUrl, String host) {
    String folded =
        Stream.concat(Stream.of(code, title, Destination.readable(longUrl, host)), tags.stream())
            .filter(text -> text != null && !Folding.isAscii(text))
            .map(Folding::fold)
            .collect(Collectors.joining("\n"));
    // A few characters fold into whole phrases.
    return folded.isEmpty()
        ? null
        : folded
            .codePoints()
            .limit(2 * Destination.LONGEST)
            .collect(StringBuilder::new, StringBuilder::appendCodePoint, StringBuilder::append)
            .toString();
  }
}

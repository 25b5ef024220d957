package dev.enlace.link.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.platform.problem.Problem;
import dev.enlace.platform.text.Texts;
import java.util.List;
import java.util.Map;

/** What a link's metadata may hold. A program gets it back exactly as it gave it. */
public final class Metadata {
  private static final int MAX_ENTRIES = 20;
  private static final int MAX_BYTES = 2048;

  private Metadata() {}

  /** Throws a 400 that names the fault. */
  public static void check(Map<String, String> metadata) {
    if (metadata.size() > MAX_ENTRIES) {
      throw Problem.invalid("metadata", "may have " + MAX_ENTRIES + " entries at most.");
    }
    int bytes = 0;
    for (Map.Entry<String, String> entry : metadata.entrySet()) {
      if (entry.getKey().isBlank() || entry.getValue() == null) {
        throw Problem.invalid(
            "metadata",
            "needs a name and a text in each entry, which "
                + Problem.quote(entry.getKey())
                + " lacks.");
      }
      if (entry.getKey().contains("=") || !entry.getKey().equals(entry.getKey().strip())) {
        throw Problem.invalid(
            "metadata",
            "may have no name with '=' or with a space at its end, as "
                + Problem.quote(entry.getKey())
                + " has.");
      }
      for (String text : List.of(entry.getKey(), entry.getValue())) {
        Texts.requireOneLine(text, "metadata");
        bytes += text.getBytes(UTF_8).length;
      }
    }
    if (bytes > MAX_BYTES) {
      throw Problem.invalid(
          "metadata", "may take " + MAX_BYTES + " bytes in all, and this takes " + bytes + ".");
    }
  }
}

package dev.enlace.http.console.form;

import dev.enlace.platform.problem.Problem;
import java.util.LinkedHashMap;
import java.util.Map;

/** Metadata in one field of a form: {@code name=text}, listed as in a {@link TagsField}. */
public final class MetadataField {
  private MetadataField() {}

  public static String write(Map<?, ?> metadata) {
    return TagsField.write(
        metadata.entrySet().stream().map(pair -> pair.getKey() + "=" + pair.getValue()).toList());
  }

  /** Throws a 400. */
  public static Map<String, String> read(String text) {
    var metadata = new LinkedHashMap<String, String>();
    for (String item : TagsField.read(text, "metadata")) {
      String[] pair = item.split("=", 2);
      if (!item.isBlank() && (pair.length < 2 || metadata.put(pair[0].strip(), pair[1]) != null)) {
        throw Problem.invalid(
            "metadata",
            "must give each name once, as name=text, and " + Problem.quote(item) + " does not.");
      }
    }
    return metadata;
  }
}

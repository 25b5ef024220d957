package dev.enlace.http.console.form;

import dev.enlace.platform.problem.Problem;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * Several tags in one field of a form: commas between them, and quotes around one that holds a
 * comma, as in CSV.
 */
public final class TagsField {
  private static final CSVFormat FORMAT =
      CSVFormat.DEFAULT.builder().setIgnoreSurroundingSpaces(true).get();

  private TagsField() {}

  public static String write(List<?> tags) {
    return tags.stream()
        .map(String::valueOf)
        .map(
            tag ->
                tag.contains(",") || tag.startsWith("\"") || !tag.equals(tag.strip())
                    ? '"' + tag.replace("\"", "\"\"") + '"'
                    : tag)
        .collect(Collectors.joining(", "));
  }

  /** Throws a 400. */
  public static List<String> read(String text) {
    return read(text, "tags");
  }

  static List<String> read(String text, String field) {
    try (CSVParser parser = CSVParser.parse(text, FORMAT)) {
      return parser.stream().flatMap(CSVRecord::stream).toList();
    } catch (IOException | UncheckedIOException e) {
      throw Problem.invalid(
          field,
          (field.equals("tags") ? "have" : "has")
              + " a quote that is not closed, or text after one. Put a comma after it.");
    }
  }
}

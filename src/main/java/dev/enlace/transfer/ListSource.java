package dev.enlace.transfer;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.io.BufferedReader;
import java.io.IOException;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** One destination on each line. Commas and semicolons belong to it. */
final class ListSource implements Source {
  private static final Pattern URL = Pattern.compile("(?i)\"?https?://.*");
  private static final Pattern ADDRESS = Pattern.compile("\\S*[./]\\S+");

  static final Layout LAYOUT = Layout.of(Origin.OTHER, Column.URL);

  private final Upload upload;
  private final boolean named;
  private final long linesAbove;

  /** For a file whose header names its one column. */
  ListSource(Upload upload, long linesAbove) {
    this(upload, linesAbove, true);
  }

  private ListSource(Upload upload, long linesAbove, boolean named) {
    this.named = named;
    this.upload = upload;
    this.linesAbove = linesAbove;
  }

  /** For a file with no header. Throws if it is no list, or could be a table. */
  ListSource(Upload upload, String head) {
    this(
        upload,
        head.lines()
            .map(Cells::trimmed)
            .takeWhile(line -> !ADDRESS.matcher(line).matches() && !URL.matcher(line).matches())
            .count(),
        false);
    List<String> urls =
        head.lines().limit(1000).map(Cells::trimmed).filter(URL.asMatchPredicate()).toList();
    if (urls.isEmpty()) {
      throw Source.noDestinations();
    }
    if (urls.stream().allMatch(line -> line.matches("(?s)(?!\"[^\"]*\"$).*[,;\t].*"))) {
      throw new Problem(
          ErrorCode.INVALID_FILE,
          "The file seems to have columns, but no known header. Add one, such as url,alias,title."
              + " If each line is one URL, add the header url.");
    }
  }

  @Override
  public void forEach(Consumer<Row> rows) throws IOException {
    forEachLine(
        upload,
        (number, line) -> {
          boolean quoted = line.length() > 1 && line.startsWith("\"") && line.endsWith("\"");
          String url = quoted ? line.substring(1, line.length() - 1).replace("\"\"", "\"") : line;
          if (number > linesAbove && !url.isEmpty()) {
            rows.accept(
                named
                        || quoted
                        || !URL.matcher(url).matches()
                        || url.chars().noneMatch(Character::isWhitespace)
                    ? Row.of(number, LAYOUT, url)
                    : Row.broken(
                        number,
                        "The line has a space, after which may come a code or more of the address."
                            + " Add a header, such as url or url,alias, and commas between"
                            + " cells."));
          }
        });
  }

  /** Gives every line that is not blank, trimmed, with its number. */
  static void forEachLine(Upload upload, BiConsumer<Long, String> lines) throws IOException {
    Upload.Text text = upload.open();
    var reader = new BufferedReader(text);
    long number = 0;
    for (String line = reader.readLine(); line != null; line = reader.readLine()) {
      text.endRow(++number);
      String trimmed = Cells.trimmed(line);
      Exports.requireComplete(trimmed);
      if (!trimmed.isEmpty() && !Cells.isFence(trimmed)) {
        lines.accept(number, trimmed);
      }
    }
  }
}

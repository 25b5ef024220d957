package dev.enlace.transfer;

import static java.util.Objects.requireNonNull;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.jspecify.annotations.Nullable;

/**
 * The row of a table that names its columns: the early one that names the most, and among them the
 * destination.
 */
record Header(long number, Layout layout) {
  static final int ROWS_SEARCHED = 50;

  /** Null if no row will do. The rows are the first that are not empty, by their numbers. */
  static @Nullable Header among(SortedMap<Long, List<String>> rows, Mapping mapping) {
    Header best = null;
    for (Map.Entry<Long, List<String>> row : rows.entrySet()) {
      // A header further down would leave the links above it unread.
      if (best != null && row.getValue().stream().anyMatch(Header::isAddress)) {
        break;
      }
      var header = new Header(row.getKey(), Layout.of(row.getValue(), mapping));
      if (header.layout.has(Column.URL)
          && row.getValue().stream().noneMatch(Header::isAddress)
          && header.isBetterThan(best)) {
        best = header;
      }
    }
    return best;
  }

  /**
   * For a header with no name that is known: the row above the first address, whose longest address
   * is the destination.
   */
  static @Nullable Header guessedAmong(SortedMap<Long, List<String>> rows, Mapping mapping) {
    Long first =
        rows.keySet().stream()
            .filter(number -> requireNonNull(rows.get(number)).stream().anyMatch(Header::isAddress))
            .findFirst()
            .orElse(null);
    if (first == null
        || rows.headMap(first).isEmpty()
        || mapping.headers().containsKey(Column.URL)) {
      return null;
    }
    long number = rows.headMap(first).lastKey();
    List<String> names = requireNonNull(rows.get(number));
    List<String> cells = requireNonNull(rows.get(first));
    int place =
        cells.indexOf(
            cells.stream()
                .filter(Header::isAddress)
                .max(Comparator.comparingInt(String::length))
                .orElseThrow());
    if (names.size() < 2
        || names.size() != cells.size()
        || !cells.get(place).matches("(?i)https?://\\S+")) {
      return null;
    }
    var headers = new HashMap<>(mapping.headers());
    headers.put(Column.URL, names.get(place));
    return new Header(number, Layout.of(names, new Mapping(headers, mapping.leftOut(), false)));
  }

  private static boolean isAddress(String cell) {
    return cell.contains("://");
  }

  boolean isBetterThan(@Nullable Header other) {
    return other == null
        || layout.places().size() > other.layout.places().size()
        || (number == other.number
            && layout.places().size() == other.layout.places().size()
            && layout.names().size() > other.layout.names().size());
  }

  /** Throws a 400 if it is ambiguous, or lacks what the caller has named. */
  Header checked(Mapping mapping) {
    mapping.requireAmong(layout.names());
    List<String> plain = layout.names().stream().map(Column::plain).toList();
    for (int place : layout.places().values()) {
      int last = plain.lastIndexOf(plain.get(place));
      if (last != place
          && layout.ignores(last)
          && !layout.leftOut().contains(last)
          && !mapping.headers().containsValue(layout.names().get(place))) {
        throw new Problem(
            ErrorCode.INVALID_FILE,
            "The header has two columns named "
                + Problem.quote(layout.names().get(place))
                + ". Rename or remove one.");
      }
    }
    return this;
  }

  /** Whether a row holds no link: it is empty, or the header again. */
  boolean skips(List<String> cells) {
    return isEmpty(cells) || cells.equals(layout.names());
  }

  static boolean isEmpty(List<String> cells) {
    return (cells.size() == 1 && Cells.isFence(cells.get(0)))
        || cells.stream().allMatch(String::isEmpty);
  }
}

package dev.enlace.transfer;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One row of a file. An empty cell is absent.
 *
 * @param number as a spreadsheet would show it, or the place in a JSON list
 * @param own whether Enlace wrote the file
 * @param fault why the row could not be read, if so
 */
record Row(long number, Map<Column, String> cells, boolean own, @Nullable Problem fault) {
  static Row broken(long number, String cause) {
    return new Row(number, Map.of(), false, new Problem(ErrorCode.INVALID_FILE, cause));
  }

  @Nullable String get(Column column) {
    return cells.get(column);
  }
}

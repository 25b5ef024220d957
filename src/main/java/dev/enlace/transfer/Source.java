package dev.enlace.transfer;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.io.IOException;
import java.util.List;
import java.util.function.Consumer;

/** A file whose layout has been recognised. */
interface Source {
  /** Reads every row that is not empty. It can be called again. */
  void forEach(Consumer<Row> rows) throws IOException;

  /** The names, met so far, of the columns that nothing is taken from. */
  List<String> ignoredColumns();

  /** Throws a 400 that names the cause if the file is in no known layout. */
  static Source of(Upload upload) throws IOException {
    String head = upload.head();
    if (head.isBlank()) {
      throw new Problem(
          ErrorCode.INVALID_FILE,
          "The file is empty. Send it as the body: curl --data-binary @FILE.");
    }
    if (head.indexOf('\0') >= 0 && head.indexOf('\0') < 8) {
      throw Problem.inField(
          ErrorCode.INVALID_FILE,
          "charset",
          "does not fit the file. Name its encoding, such as charset=utf-16le. Save a workbook as"
              + " CSV first.");
    }
    if (JsonSource.recognises(head)) {
      return new JsonSource(upload, head);
    }
    Source table = TableSource.find(upload, head);
    return table != null ? table : new ListSource(upload, head);
  }
}

package dev.enlace.transfer;

import io.swagger.v3.oas.annotations.media.Schema;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.List;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;

/**
 * What an import did, or in a dry run would do. The counts are of links.
 *
 * @param id for the status route. A dry run has none
 * @param problems the rejected rows, and with the code {@code arrived_disabled} those that went in
 *     but do not redirect
 */
public record ImportReport(
    @Nullable Long id,
    boolean dryRun,
    long created,
    long unchanged,
    long rejected,
    List<Item> problems,
    long problemsOmitted,
    List<String> ignoredColumns) {
  /** One row's trouble. */
  @Schema(name = "ImportProblem")
  public record Item(long row, String code, String detail) {}

  /** The problems as a file for a spreadsheet. */
  public byte[] problemsCsv() throws IOException {
    var bytes = new ByteArrayOutputStream();
    try (CSVPrinter csv = Spreadsheet.open(bytes)) {
      Spreadsheet.print(csv, "row", "code", "detail");
      for (Item item : problems) {
        Spreadsheet.print(csv, item.row(), item.code(), item.detail());
      }
    }
    return bytes.toByteArray();
  }
}

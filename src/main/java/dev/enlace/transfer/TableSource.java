package dev.enlace.transfer;

import static java.util.Objects.requireNonNull;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;
import org.jspecify.annotations.Nullable;

/** CSV or TSV. The header is the early row, under any separator, that names the most columns. */
final class TableSource implements Source {
  private static final int ROWS_SEARCHED = 50;

  private record Header(
      char separator, long offset, long number, List<String> names, Map<Column, Integer> places) {}

  private final Upload upload;
  private final Header header;

  private TableSource(Upload upload, Header header) {
    this.upload = upload;
    this.header = header;
  }

  /** Null if there is no header with a column of destinations. */
  static @Nullable Source find(Upload upload, String head) throws IOException {
    Header best = null;
    for (char separator : new char[] {',', ';', '\t', '|'}) {
      try (CSVParser rows =
          format(separator)
              .setTrailingData(true)
              .setLenientEof(true)
              .get()
              .parse(new StringReader(head))) {
        for (CSVRecord row :
            rows.stream().filter(row -> !isEmpty(row)).limit(ROWS_SEARCHED).toList()) {
          Map<Column, Integer> places = Column.in(row.toList());
          if (places.containsKey(Column.URL)
              && row.stream().noneMatch(cell -> cell.contains("://"))
              && (best == null
                  || places.size() > best.places().size()
                  || (row.getRecordNumber() == best.number()
                      && places.size() == best.places().size()
                      && row.size() > best.names().size()))) {
            best =
                new Header(
                    separator,
                    row.getCharacterPosition(),
                    row.getRecordNumber(),
                    row.toList(),
                    places);
          }
        }
      }
    }
    if (best == null) {
      return null;
    }
    List<String> plain = best.names().stream().map(Column::plain).toList();
    for (int place : best.places().values()) {
      if (plain.lastIndexOf(plain.get(place)) != place) {
        throw new Problem(
            ErrorCode.INVALID_FILE,
            "The header has two columns named "
                + Problem.quote(best.names().get(place))
                + ". Rename or remove one.");
      }
    }
    return plain.size() == 1
        ? new ListSource(upload, best.number())
        : new TableSource(upload, best);
  }

  @Override
  public void forEach(Consumer<Row> rows) throws IOException {
    Upload.Text text = upload.open();
    for (long skipped = 0; skipped < header.offset(); text.endRow(0)) {
      skipped += text.skip(Math.min(Upload.LONGEST_ROW, header.offset() - skipped));
    }
    long number = header.number() - 1;
    try (CSVParser records = format(header.separator()).get().parse(text)) {
      for (CSVRecord record : records) {
        text.endRow(++number);
        if (!isEmpty(record) && !record.toList().equals(header.names())) {
          rows.accept(row(number, record));
        }
      }
    } catch (UncheckedIOException e) {
      if (!(e.getCause() instanceof CSVException)) {
        throw e;
      }
      throw new Problem(
          ErrorCode.INVALID_FILE,
          "Row "
              + (number + 1)
              + " has a quote that is not closed, or text after a closing quote. Put the cell in"
              + " quotes, and double those inside it.");
    }
  }

  private Row row(long number, CSVRecord record) {
    if (record.stream().skip(header.names().size()).anyMatch(cell -> !cell.isBlank())) {
      return Row.broken(
          number,
          "The row has "
              + record.size()
              + " cells, and the header "
              + header.names().size()
              + ". Put quotes around a cell that contains the separator.");
    }
    Exports.requireComplete(record.get(0));
    boolean own = header.places().containsKey(Column.RETIRED);
    if (own && record.size() <= requireNonNull(header.places().get(Column.RETIRED))) {
      return Row.broken(
          number, "The row ends early, as in a download that broke off. Export the links again.");
    }
    var cells = new HashMap<Column, String>();
    header
        .places()
        .forEach(
            (column, place) -> {
              String cell = place < record.size() ? Cells.trimmed(record.get(place)) : "";
              // How database tools write an empty value.
              boolean absent =
                  !own && column != Column.CODE && (cell.equals("NULL") || cell.equals("\\N"));
              if (!cell.isEmpty() && !absent) {
                cells.put(column, Spreadsheet.unguarded(cell));
              }
            });
    return new Row(number, cells, own, null);
  }

  @Override
  public List<String> ignoredColumns() {
    return IntStream.range(0, header.names().size())
        .filter(place -> !header.places().containsValue(place))
        .mapToObj(header.names()::get)
        .filter(name -> !name.isBlank())
        .toList();
  }

  private static boolean isEmpty(CSVRecord row) {
    return (row.size() == 1 && Cells.isFence(row.get(0)))
        || row.stream().allMatch(cell -> Cells.trimmed(cell).isEmpty());
  }

  private static CSVFormat.Builder format(char separator) {
    return CSVFormat.RFC4180.builder().setDelimiter(separator).setIgnoreSurroundingSpaces(true);
  }
}

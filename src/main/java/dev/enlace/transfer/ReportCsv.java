package dev.enlace.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.analytics.Report;
import java.io.IOException;
import java.util.List;
import org.apache.commons.csv.CSVPrinter;

/** Analytics as one table, whose first column says which part a row belongs to. */
public final class ReportCsv {
  private ReportCsv() {}

  public static void write(Report report, Download download) throws IOException {
    CSVPrinter csv = Spreadsheet.open(download, "analytics");
    Spreadsheet.print(csv, "section", "name", "clicks", "human_clicks", "bot_clicks");
    Spreadsheet.print(
        csv, "total", report.tz(), report.clicks(), report.humanClicks(), report.botClicks());
    Spreadsheet.print(csv, "imported", "", report.importedClicks(), "", "");
    for (Report.Bucket bucket : report.series()) {
      Spreadsheet.print(
          csv, "series", bucket.label(), bucket.clicks(), bucket.humanClicks(), bucket.botClicks());
    }
    for (var breakdown : report.breakdowns().entrySet()) {
      for (Report.Row row : breakdown.getValue()) {
        Spreadsheet.print(csv, breakdown.getKey(), row.name(), row.clicks(), "", "");
      }
    }
    for (Report.TopLink link : requireNonNullElse(report.topLinks(), List.<Report.TopLink>of())) {
      Spreadsheet.print(csv, "top_links", link.shortUrl(), link.clicks(), "", "");
    }
    csv.flush();
  }
}

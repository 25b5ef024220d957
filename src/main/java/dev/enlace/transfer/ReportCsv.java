package dev.enlace.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.analytics.Report;
import java.io.IOException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import org.apache.commons.csv.CSVPrinter;

/** Analytics as one table, whose first column says which part a row belongs to. */
public final class ReportCsv {
  private ReportCsv() {}

  /** With the API's names, for programs. */
  public static void write(Report report, Download download) throws IOException {
    CSVPrinter csv = Spreadsheet.open(download, "analytics");
    print(csv, report, report.breakdowns());
    csv.flush();
  }

  /** With the console's names, and last rows that say what the file is about. */
  public static void writeExplained(
      Report report, List<Map.Entry<String, String>> subject, Download download)
      throws IOException {
    ZoneId zone = ZoneId.of(report.tz());
    String days =
        LocalDate.ofInstant(report.from(), zone)
            + "-to-"
            + LocalDate.ofInstant(report.to().minusNanos(1), zone);
    CSVPrinter csv = Spreadsheet.open(download, "clicks-" + days);
    print(csv, report, report.explainedBreakdowns());
    for (Map.Entry<String, String> fact : subject) {
      Spreadsheet.print(csv, fact.getKey(), fact.getValue(), "", "", "");
    }
    Spreadsheet.print(csv, "audience", report.audience(), "", "", "");
    Spreadsheet.print(csv, "range", period(report.from(), report.to(), zone), "", "", "");
    csv.flush();
  }

  private static void print(CSVPrinter csv, Report report, Map<String, List<Report.Row>> breakdowns)
      throws IOException {
    Spreadsheet.print(csv, "section", "name", "clicks", "human_clicks", "bot_clicks");
    Spreadsheet.print(
        csv, "total", report.tz(), report.clicks(), report.humanClicks(), report.botClicks());
    Spreadsheet.print(csv, "imported", "", report.importedClicks(), "", "");
    for (Report.Bucket bucket : report.series()) {
      Spreadsheet.print(
          csv, "series", bucket.label(), bucket.clicks(), bucket.humanClicks(), bucket.botClicks());
    }
    for (var breakdown : breakdowns.entrySet()) {
      for (Report.Row row : breakdown.getValue()) {
        Spreadsheet.print(csv, breakdown.getKey(), row.name(), row.clicks(), "", "");
      }
    }
    for (Report.TopLink link : requireNonNullElse(report.topLinks(), List.<Report.TopLink>of())) {
      Spreadsheet.print(csv, "top_links", link.shortUrl(), link.clicks(), "", "");
    }
    Report.Totals before = report.previous();
    if (before != null) {
      Spreadsheet.print(
          csv,
          "previous",
          period(before.from(), before.to(), ZoneId.of(report.tz())),
          before.clicks(),
          before.humanClicks(),
          before.botClicks());
    }
    if (report.unclassifiedClicks() > 0) {
      Spreadsheet.print(csv, "unclassified", "", report.unclassifiedClicks(), "", "");
    }
    if (report.dayOnlyClicks() > 0) {
      Spreadsheet.print(csv, "day_only", "", report.dayOnlyClicks(), "", "");
    }
  }

  private static String period(Instant from, Instant to, ZoneId zone) {
    return OffsetDateTime.ofInstant(from, zone) + "/" + OffsetDateTime.ofInstant(to, zone);
  }
}

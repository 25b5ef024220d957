package dev.enlace.console;

import dev.enlace.analytics.Report;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import org.springframework.util.StringUtils;

/** A report, measured out for drawing. Shares are percentages of the largest. */
public record Chart(Report report) {
  private static final int MOST_ROWS = 10;

  /** One bucket's bar, on a field that is one unit wide for each bucket and 100 high. */
  public record Bar(Report.Bucket bucket, double x, double people, double bots) {}

  /** One row of a breakdown. */
  public record Share(String name, long clicks, double share) {}

  public long peak() {
    return Math.max(1, report.series().stream().mapToLong(Report.Bucket::clicks).max().orElse(0));
  }

  public List<Bar> bars() {
    double unit = 100.0 / peak();
    return IntStream.range(0, report.series().size())
        .mapToObj(
            i -> {
              Report.Bucket bucket = report.series().get(i);
              return new Bar(
                  bucket,
                  i + 0.12,
                  unit * (double) bucket.humanClicks(),
                  unit * (double) bucket.botClicks());
            })
        .toList();
  }

  /** The largest rows of each breakdown. The rest join "other", so that they still add up. */
  public Map<String, List<Share>> breakdowns() {
    var all = new LinkedHashMap<String, List<Share>>();
    report
        .breakdowns()
        .forEach(
            (kind, rows) -> {
              var clicks = new LinkedHashMap<String, Long>();
              rows.forEach(
                  row ->
                      clicks.merge(
                          clicks.size() < MOST_ROWS ? label(kind, row.name()) : "other",
                          row.clicks(),
                          Long::sum));
              long most = clicks.values().stream().max(Long::compare).orElse(1L);
              all.put(
                  StringUtils.capitalize(kind),
                  clicks.entrySet().stream()
                      .map(
                          row ->
                              new Share(
                                  row.getKey(), row.getValue(), 100.0 * row.getValue() / most))
                      .toList());
            });
    return all;
  }

  private static String label(String kind, String name) {
    return kind.equals("countries") && name.matches("[A-Z]{2}")
        ? new Locale.Builder().setRegion(name).build().getDisplayCountry(Locale.ENGLISH)
        : name;
  }
}

package dev.enlace.console;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.analytics.Analytics;
import dev.enlace.analytics.Report;
import dev.enlace.problem.Problem;
import dev.enlace.text.Times;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Clock;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.ModelAndView;

/** Turns the range picker into a question for {@link Analytics}, in the browser's time zone. */
@Component
class Charts {
  private static final Set<String> ZONES = ZoneId.getAvailableZoneIds();
  private final Clock clock;

  Charts(Clock clock) {
    this.clock = clock;
  }

  /** A browser may know a zone that this Java does not. The page names the zone in use. */
  static String known(@Nullable String zone) {
    return zone != null && ZONES.contains(zone) ? zone : "UTC";
  }

  /** Adds the picker and, unless that has a fault, the chart. */
  ModelAndView add(
      ModelAndView page,
      Form picker,
      @Nullable String tz,
      Function<Analytics.Request, Report> analytics,
      HttpServletResponse response) {
    try {
      return page.addObject("picker", picker)
          .addObject("chart", new Chart(analytics.apply(request(picker, known(tz)))));
    } catch (Problem refusal) {
      return page.addObject("picker", picker.refused(refusal, response));
    }
  }

  private Analytics.Request request(Form picker, String tz) {
    ZoneId zone = ZoneId.of(tz);
    String audience = picker.text("audience");
    if (picker.value("range").equals("dates")) {
      Instant from = Times.bound(picker.text("from"), "from", zone, false);
      Instant to =
          requireNonNullElse(Times.bound(picker.text("to"), "to", zone, true), clock.instant());
      long days = from == null ? 30 : ChronoUnit.DAYS.between(from, to);
      return new Analytics.Request(
          picker.text("from"),
          picker.text("to"),
          days <= 3 ? "hour" : days <= 190 ? "day" : "month",
          tz,
          audience);
    }
    LocalDate today = LocalDate.ofInstant(clock.instant(), zone);
    String range = picker.value("range");
    String from =
        switch (range) {
          case "7d" -> today.minusDays(6).toString();
          case "90d" -> today.minusDays(89).toString();
          default -> null;
        };
    String interval =
        switch (range) {
          case "48h" -> "hour";
          case "12m" -> "month";
          default -> "day";
        };
    return new Analytics.Request(from, null, interval, tz, audience);
  }
}

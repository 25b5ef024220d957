package dev.enlace.analytics;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.problem.Problem;
import dev.enlace.text.Texts;
import dev.enlace.text.Times;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/** A range of time, cut into the hours, days or months of one time zone. */
record Range(Instant from, Instant to, Interval interval, ZoneId zone) {
  private static final int MOST_BUCKETS = 5000;

  /** The length of a bucket, and how many are shown unless the caller says. */
  enum Interval {
    HOUR(48, "uuuu-MM-dd HH:mm"),
    DAY(30, "uuuu-MM-dd"),
    MONTH(12, "uuuu-MM");

    private final int usualCount;
    private final DateTimeFormatter label;

    Interval(int usualCount, String label) {
      this.usualCount = usualCount;
      this.label = DateTimeFormatter.ofPattern(label);
    }

    /** The start of the bucket that lies so many after the one that holds the time. */
    ZonedDateTime start(ZonedDateTime time, int later) {
      return switch (this) {
        case HOUR -> {
          // Where clocks go back by half an hour, an hour later is still the same hour.
          ZonedDateTime start = time.plusHours(later).truncatedTo(ChronoUnit.HOURS);
          yield later > 0 && !start.isAfter(time) ? start(time, later + 1) : start;
        }
        case DAY -> time.toLocalDate().plusDays(later).atStartOfDay(time.getZone());
        case MONTH ->
            time.toLocalDate().withDayOfMonth(1).plusMonths(later).atStartOfDay(time.getZone());
      };
    }
  }

  static Range of(Analytics.Request request, Instant now) {
    ZoneId zone = Times.zone(request.tz(), "tz");
    Interval interval = Texts.choice(request.interval(), "interval", Interval.DAY);
    Instant to =
        requireNonNullElse(
            Times.bound(request.to(), "to", zone, true),
            interval.start(now.atZone(zone), 1).toInstant());
    Instant from =
        requireNonNullElse(
            Times.bound(request.from(), "from", zone, false),
            interval.start(to.minusNanos(1).atZone(zone), 1 - interval.usualCount).toInstant());
    if (!from.isBefore(to)) {
      throw Problem.invalid("from", "must come before to, which is the present unless given.");
    }
    long second = from.getEpochSecond();
    return new Range(
        Instant.ofEpochSecond(second - Math.floorMod(second, 60L * Rollups.QUARTER)),
        to,
        interval,
        zone);
  }

  /** The start of every bucket, with its label. */
  NavigableMap<Instant, String> buckets() {
    var buckets = new TreeMap<Instant, String>();
    for (ZonedDateTime start = interval.start(from.atZone(zone), 0);
        start.toInstant().isBefore(to);
        start = interval.start(start, 1)) {
      if (buckets.size() == MOST_BUCKETS) {
        throw Problem.invalid(
            "interval",
            "gives more than "
                + MOST_BUCKETS
                + " buckets. Choose a longer one, or a shorter range.");
      }
      buckets.put(start.toInstant(), interval.label.format(start));
    }
    return buckets;
  }

  /** A folded day is a day of UTC. It counts at the start of the same date in the caller's zone. */
  Instant place(Instant start, int minutes) {
    return minutes < Rollups.DAY
        ? start
        : LocalDate.ofInstant(start, ZoneOffset.UTC).atStartOfDay(zone).toInstant();
  }

  /** The condition on {@code click_rollups r} for the rows that are placed in the range. */
  static final String SQL =
      """
      ((r.minutes in (15, 60) and r.starts_at >= :from and r.starts_at < :to)
        or (r.minutes = 1440 and r.starts_at >= :fromDate and r.starts_at < :toDate))
      and r.starts_at >= least(:from, :fromDate) and r.starts_at < greatest(:to, :toDate)
      """;

  Map<String, OffsetDateTime> parameters() {
    return Map.of(
        "from", from.atOffset(ZoneOffset.UTC),
        "to", to.atOffset(ZoneOffset.UTC),
        "fromDate", LocalDateTime.ofInstant(from, zone).atOffset(ZoneOffset.UTC),
        "toDate", LocalDateTime.ofInstant(to, zone).atOffset(ZoneOffset.UTC));
  }
}

package dev.enlace.analytics;

import static java.util.Objects.requireNonNull;

import dev.enlace.postgres.Timestamps;
import dev.enlace.text.Times;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Writes the rollups. Every method belongs in a transaction that began with {@link #lock}. */
@Component
public class Rollups {
  /** The row that sums all links, so that the overview need not. */
  static final long ALL_LINKS = 0;

  static final int QUARTER = 15;
  static final int HOUR = 60;
  static final int DAY = 1440;

  /** Names kept for each link, period and breakdown. */
  static final int MOST_NAMES = 50;

  private static final String SLOTS = "unnest(?::bigint[], ?::bigint[], ?::boolean[]";

  /** Clicks of people or of bots on one link, in the quarter of an hour from {@code start}. */
  public record Clicks(
      long linkId,
      Instant start,
      boolean bot,
      long clicks,
      long unclassified,
      Map<Dimension, Map<String, Long>> breakdowns) {}

  private record Slot(long linkId, long epochSecond, boolean bot) {}

  private final JdbcClient jdbc;

  Rollups(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** Rows are read, added to and written back, so one writer at a time holds this lock. */
  public void lock() {

    jdbc.sql("select pg_advisory_xact_lock(1, 1)").query().singleRow();
  }

  public void add(List<Clicks> details) {
    var tallies = new HashMap<Slot, Tally>();
    for (Clicks detail : details) {
      for (long link : new long[] {detail.linkId(), ALL_LINKS}) {
        Tally tally =
            tallies.computeIfAbsent(
                new Slot(link, detail.start().getEpochSecond(), detail.bot()), slot -> new Tally());
        tally.add(detail.clicks(), detail.unclassified());
        tally.add(detail.breakdowns());
      }
    }
    merge(tallies, QUARTER);
  }

  /** Moves some rows from before the time into longer periods. Returns how many. */
  int fold(int minutes, int intoMinutes, Instant before, String links, int mostRows) {
    var tallies = new HashMap<Slot, Tally>();
    List<Long> moved =
        oldest(minutes, before, links, mostRows, " returning *")
            .query(
                (row, n) -> {
                  add(
                      row,
                      tallies.computeIfAbsent(slot(row, intoMinutes), slot -> new Tally()),
                      intoMinutes);
                  return row.getLong("link_id");
                })
            .list();
    merge(tallies, intoMinutes);
    return moved.size();
  }

  /** Deletes some of a link's rows, and takes them out of the sums. Returns how many. */
  int remove(long linkId, int minutes, int mostRows) {
    var own = new HashMap<Slot, Tally>();
    oldest(minutes, Times.LATEST, "link_id = " + linkId, mostRows, " returning *")
        .query(
            row -> {
              Slot slot = slot(row, minutes);
              add(
                  row,
                  own.computeIfAbsent(
                      new Slot(ALL_LINKS, slot.epochSecond(), slot.bot()), sum -> new Tally()),
                  minutes);
            });
    var sums = new HashMap<Slot, Tally>();
    addStored(own.keySet(), minutes, sums);
    sums.forEach((slot, sum) -> sum.subtract(requireNonNull(own.get(slot))));
    write(sums, minutes);
    jdbc.sql("delete from click_rollups where link_id = ? and clicks = 0")
        .param(ALL_LINKS)
        .update();
    return own.size();
  }

  int delete(int minutes, Instant before, int mostRows) {
    return oldest(minutes, before, "true", mostRows, "").update();
  }

  private JdbcClient.StatementSpec oldest(
      int minutes, Instant before, String links, int mostRows, String ending) {
    return jdbc.sql(
            "delete from click_rollups where ctid = any (array(select ctid from click_rollups where"
                + " minutes = ? and starts_at < ? and "
                + links
                + " order by starts_at limit ?))"
                + ending)
        .params(Arrays.asList(minutes, Timestamps.sql(before), mostRows));
  }

  private void merge(Map<Slot, Tally> tallies, int minutes) {
    if (!tallies.isEmpty()) {
      addStored(tallies.keySet(), minutes, tallies);
      tallies.values().forEach(tally -> tally.keepLargest(MOST_NAMES));
      write(tallies, minutes);
    }
  }

  private static List<Object> columns(Set<Slot> slots) {
    return List.of(
        slots.stream().mapToLong(Slot::linkId).toArray(),
        slots.stream().mapToLong(Slot::epochSecond).toArray(),
        slots.stream().map(Slot::bot).toArray(Boolean[]::new));
  }

  private void addStored(Set<Slot> slots, int minutes, Map<Slot, Tally> tallies) {
    jdbc.sql(
            """
            select r.* from %s) s (link_id, second, bot), lateral (
              select * from click_rollups where link_id = s.link_id and bot = s.bot
                and starts_at = to_timestamp(s.second) and minutes + 0 = ? limit 1) r
            """
                .formatted(SLOTS))
        .params(columns(slots))
        .param(minutes)
        .query(
            row -> {
              add(row, tallies.computeIfAbsent(slot(row, minutes), slot -> new Tally()), minutes);
            });
  }

  private void write(Map<Slot, Tally> tallies, int minutes) {
    jdbc.sql(
            """
            insert into click_rollups
            select link_id, to_timestamp(second), ?, bot, clicks, unclassified, breakdowns, steps
            from %s, ?::bigint[], ?::bigint[], ?::text[], ?::text[])
              s (link_id, second, bot, clicks, unclassified, breakdowns, steps)
            on conflict (link_id, starts_at, minutes, bot) do update set clicks = excluded.clicks,
              unclassified = excluded.unclassified, breakdowns = excluded.breakdowns,
              steps = excluded.steps
            """
                .formatted(SLOTS))
        .param(minutes)
        .params(columns(tallies.keySet()))
        .param(tallies.values().stream().mapToLong(Tally::clicks).toArray())
        .param(tallies.values().stream().mapToLong(Tally::unclassified).toArray())
        .param(tallies.values().stream().map(Tally::json).toArray(String[]::new))
        .param(
            tallies.entrySet().stream()
                .map(
                    row ->
                        minutes == QUARTER
                            ? null
                            : row.getValue().steps().json(row.getKey().epochSecond()))
                .toArray(String[]::new))
        .update();
  }

  private static Slot slot(ResultSet row, int minutes) throws SQLException {
    long second = requireNonNull(Timestamps.read(row, "starts_at")).getEpochSecond();
    return new Slot(
        row.getLong("link_id"),
        second - Math.floorMod(second, 60L * minutes),
        row.getBoolean("bot"));
  }

  private static void add(ResultSet row, Tally tally, int intoMinutes) throws SQLException {
    tally.add(row.getLong("clicks"), row.getLong("unclassified"));
    tally.addJson(row.getString("breakdowns"));
    if (intoMinutes > QUARTER) {
      tally.steps().add(row);
    }
  }
}

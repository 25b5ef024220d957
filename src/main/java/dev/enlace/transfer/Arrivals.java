package dev.enlace.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.link.Actor;
import dev.enlace.link.Arrival;
import dev.enlace.link.NewLink;
import dev.enlace.link.Standing;
import dev.enlace.problem.Problem;
import dev.enlace.problem.Texts;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Turns a row into the links that it describes. A refusal is a {@link Problem}. */
record Arrivals(Actor actor, Dates dates, Placement placement) {
  private static final long MOST_CLICKS = 1_000_000_000_000L;
  private static final Set<String> TAKEN_DOWN = Set.of("banned", "blocked", "suspended");
  private static final Set<String> SWITCHED_OFF =
      Set.of("deleted", "removed", "disabled", "deactivated", "inactive", "paused");

  /** The row's clicks go to its last short link, so that they are counted once. */
  Arrival of(Row row, @Nullable String shortLink, boolean last) {
    if (row.fault() != null) {
      throw row.fault();
    }
    Placement.Place place = placement.of(row, shortLink);
    long clicks = requireNonNullElse(Cells.count(row, Column.CLICKS), 0L);
    if (clicks > MOST_CLICKS) {
      throw Problem.invalid("clicks", "must be at most " + MOST_CLICKS + ".");
    }
    var request =
        new NewLink(
            row.get(Column.URL),
            place.code(),
            null,
            time(row, Column.EXPIRES_AT),
            null,
            null,
            Cells.line(row, Column.TITLE),
            Cells.tags(row),
            time(row, Column.STARTS_AT),
            Cells.count(row, Column.MAX_CLICKS),
            Cells.flag(row, Column.FORWARD_QUERY),
            Cells.flag(row, Column.PERMANENT));
    return new Arrival(
        request,
        place.domainId(),
        row.own() && actor.isAdmin() ? row.get(Column.OWNER) : actor.account(),
        dates.read(row, Column.CREATED_AT),
        last ? clicks : 0,
        row.own() ? restored(row) : foreign(row),
        row.number());
  }

  private @Nullable String time(Row row, Column column) {
    return Objects.toString(dates.read(row, column), null);
  }

  private static Standing restored(Row row) {
    Standing.Authority by =
        Texts.choice(row.get(Column.DISABLED_BY), "disabled_by", Standing.Authority.OWNER);
    boolean disabled = Cells.flag(row, Column.DISABLED);
    return new Standing(
        disabled ? by : null,
        disabled ? row.get(Column.REASON) : null,
        Cells.flag(row, Column.RETIRED));
  }

  private static Standing foreign(Row row) {
    String status = requireNonNullElse(row.get(Column.STATUS), "").toLowerCase(Locale.ROOT);
    if (Cells.flag(row, Column.BANNED) || TAKEN_DOWN.contains(status)) {
      return down(Standing.Authority.ADMIN, "banned");
    }
    if (!Cells.isUnset(row, Column.PASSWORD)) {
      return down(Standing.Authority.OWNER, "protected by a password");
    }
    if (SWITCHED_OFF.contains(status)
        || (status.equals("expired") && row.get(Column.EXPIRES_AT) == null)) {
      return down(Standing.Authority.OWNER, status);
    }
    for (Column column : List.of(Column.DELETED, Column.DISABLED)) {
      if (Cells.flag(row, column)) {
        return down(Standing.Authority.OWNER, column.text());
      }
    }
    return Standing.UP;
  }

  private static Standing down(Standing.Authority by, String state) {
    return new Standing(by, "It was " + state + " at its source.", false);
  }
}

package dev.enlace.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.account.Actor;
import dev.enlace.link.ImportedLink;
import dev.enlace.link.Takedown;
import dev.enlace.problem.Problem;
import dev.enlace.settings.LinkSettings;
import dev.enlace.settings.Passwords;
import dev.enlace.settings.SettingFields;
import dev.enlace.text.Texts;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.JsonNode;

/** Turns a row into the links that it describes. A refusal is a {@link Problem}. */
record RowConverter(Actor actor, Dates dates, Placement placement, Owners owners) {
  private static final long MOST_CLICKS = 1_000_000_000_000L;
  private static final int MOST_FORMER_CODES = 100;
  private static final Takedown PROTECTED =
      down(Takedown.Authority.OWNER, "protected by a password");
  private static final Set<String> TAKEN_DOWN = Set.of("banned", "blocked", "suspended");
  private static final Set<String> SWITCHED_OFF =
      Set.of("deleted", "removed", "disabled", "deactivated", "inactive", "paused");

  /** The row's clicks go to its last short link, so that they are counted once. */
  ImportedLink of(Row row, @Nullable String shortLink, boolean last) {
    if (row.fault() != null) {
      throw row.fault();
    }
    Placement.Place place = placement.of(row, shortLink);
    long clicks = requireNonNullElse(Cells.count(row, Column.CLICKS), 0L);
    if (clicks > MOST_CLICKS) {
      throw Problem.invalid("clicks", "must be at most " + MOST_CLICKS + ".");
    }
    LinkSettings settings = settings(row);
    Owners.Owner owner = owners.of(row);
    return new ImportedLink(
        settings,
        place.code(),
        place.domainId(),
        owner.ownership(),
        owner.name(),
        dates.read(row, Column.CREATED_AT),
        last ? clicks : 0,
        row.own() ? restored(row) : foreign(row),
        row.number(),
        row.own() && actor.isAdmin());
  }

  private LinkSettings settings(Row row) {
    var fields = new HashMap<String, @Nullable Object>();
    for (Column column : Column.SETTINGS) {
      if (holds(row, column)) {
        fields.put(column.text(), value(row, column));
      }
    }
    try {
      return SettingFields.fromKnown(fields);
    } catch (DatabindException e) {
      throw Problem.invalid(
          e.getPath().get(0).getPropertyName(), "does not have the form that an export gives it.");
    }
  }

  /**
   * Another program's file may use a name such as "split" or "password hash" for something else.
   */
  private static boolean holds(Row row, Column column) {
    String cell = row.get(column);
    if (cell == null || row.own()) {
      return cell != null;
    }
    return column == Column.PASSWORD_HASH
        ? Passwords.isHash(cell)
        : column.type() != List.class || column == Column.TAGS || cell.startsWith("[");
  }

  /** Whether the link had a password that the file does not bring along. */
  static boolean lacksPassword(Row row) {
    return !holds(row, Column.PASSWORD_HASH)
        && !(Cells.isUnset(row, Column.PASSWORD) && Cells.isUnset(row, Column.PASSWORD_HASH));
  }

  private @Nullable Object value(Row row, Column column) {
    Class<?> type = column.type();
    if (column == Column.URL) {
      return row.get(column);
    } else if (column == Column.TAGS) {
      return Cells.tags(row);
    } else if (type == Instant.class) {
      return dates.read(row, column);
    } else if (type == Long.class) {
      return Cells.count(row, column);
    } else if (type == boolean.class) {
      return Cells.flag(row, column);
    }
    return type == String.class ? Cells.line(row, column) : Cells.json(row, column);
  }

  /** The codes that the link had before it was renamed. */
  static List<String> formerCodes(Row row) {
    if (row.get(Column.FORMER_CODES) == null) {
      return List.of();
    }
    JsonNode codes = Cells.json(row, Column.FORMER_CODES);
    if (!codes.isArray()
        || codes.size() > MOST_FORMER_CODES
        || !codes.valueStream().allMatch(JsonNode::isString)) {
      throw Problem.invalid("former_codes", "does not have the form that an export gives it.");
    }
    return codes.valueStream().map(JsonNode::asString).toList();
  }

  private static Takedown restored(Row row) {
    Takedown.Authority by =
        Texts.choice(row.get(Column.DISABLED_BY), "disabled_by", Takedown.Authority.OWNER);
    boolean disabled = Cells.flag(row, Column.DISABLED);
    boolean retired = Cells.flag(row, Column.RETIRED);
    Takedown.Deletion deletion =
        retired && row.get(Column.DELETION) != null
            ? Texts.choice(row.get(Column.DELETION), "deletion", Takedown.Deletion.ADMIN)
            : null;
    if (deletion == Takedown.Deletion.ERASED) {
      return Takedown.ERASED;
    }
    return lacksPassword(row)
        ? new Takedown(
            disabled ? by : Takedown.Authority.OWNER, PROTECTED.reason(), retired, deletion)
        : new Takedown(
            disabled ? by : null, disabled ? row.get(Column.REASON) : null, retired, deletion);
  }

  private static Takedown foreign(Row row) {
    String status = requireNonNullElse(row.get(Column.STATUS), "").toLowerCase(Locale.ROOT);
    if (Cells.flag(row, Column.BANNED) || TAKEN_DOWN.contains(status)) {
      return down(Takedown.Authority.ADMIN, "banned");
    }
    if (lacksPassword(row)) {
      return PROTECTED;
    }
    if (SWITCHED_OFF.contains(status)
        || (status.equals("expired") && row.get(Column.EXPIRES_AT) == null)) {
      return down(Takedown.Authority.OWNER, status);
    }
    for (Column column : List.of(Column.DELETED, Column.DISABLED)) {
      if (Cells.flag(row, column)) {
        return down(Takedown.Authority.OWNER, column.text());
      }
    }
    return Takedown.NONE;
  }

  private static Takedown down(Takedown.Authority by, String state) {
    return new Takedown(by, "It was " + state + " at its source.", false, null);
  }
}

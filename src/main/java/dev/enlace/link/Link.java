package dev.enlace.link;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.account.Ownership;
import dev.enlace.cache.LinkKey;
import dev.enlace.postgres.Timestamps;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.settings.LinkValidator;
import dev.enlace.settings.SettingColumns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A stored link, and the ways in which it may change. */
final class Link {
  private final long id;
  private final int domainId;
  private final String code;
  private final Instant createdAt;
  private final @Nullable LinkKey pointsTo;
  private int version;
  private Ownership ownership;
  private @Nullable String creator;
  private UUID fingerprint;
  private SettingColumns settings;
  private List<String> hosts;
  private Takedown takedown;
  private @Nullable List<String> moreCodes;
  private @Nullable String shownCode;
  private int countedSince;
  private long importedClicks;
  private long clicks;

  Link(ResultSet row, int number) throws SQLException {
    StoredLink stored = LinkRows.read(row);
    id = stored.id();
    domainId = stored.key().domainId();
    code = row.getString("code");
    createdAt = stored.createdAt();
    String firstCode = row.getString("first_code");
    pointsTo = firstCode == null ? null : new LinkKey(domainId, firstCode);
    version = stored.version();
    ownership = stored.ownership();
    creator = row.getString("creator");
    fingerprint = row.getObject("fingerprint", UUID.class);
    // As they are stored, so that a setting of a later release outlives a takedown by this one.
    settings = SettingColumns.read(row);
    hosts = stored.hosts();
    takedown = stored.takedown();
    moreCodes = LinkRows.texts(row, "more_codes");
    shownCode = row.getString("shown_code");
    countedSince = row.getInt("counted_since");
    importedClicks = row.getLong("imported_clicks");
    clicks = stored.clicks();
  }

  /** The values of the columns that can change, as the driver takes them. */
  Map<String, @Nullable Object> columns() {
    var row = new TreeMap<String, @Nullable Object>(settings.values());
    row.put("more_settings", settings.moreSettings());
    row.put("version", version);
    row.put("owner", ownership.account());
    row.put("team_id", ownership.team());
    row.put("creator", creator);
    row.put("fingerprint", fingerprint);
    row.put("host", hosts.get(0));
    row.put("more_hosts", StoredLink.moreHosts(hosts));
    row.put("folded_text", FoldedText.of(stored().codes(), settings.settings(), hosts));
    row.putAll(takedown.columns());
    row.put("more_codes", moreCodes);
    row.put("shown_code", shownCode);
    row.put("counted_since", countedSince);
    row.put("imported_clicks", importedClicks);
    row.replaceAll(
        (name, value) ->
            value instanceof List<?> items
                ? items.toArray(String[]::new)
                : value instanceof Instant time ? Timestamps.sql(time) : value);
    return row;
  }

  /** Its row's own key, whatever it is shown under. */
  LinkKey firstKey() {
    return new LinkKey(domainId, code);
  }

  /** The key of the link, if this row is only one of its further codes. */
  @Nullable LinkKey pointsTo() {
    return pointsTo;
  }

  StoredLink stored() {
    String shown = requireNonNullElse(shownCode, code);
    return new StoredLink(
        id,
        new LinkKey(domainId, shown),
        StoredLink.formerCodes(code, moreCodes, shown),
        version,
        ownership,
        createdAt,
        settings.settings(),
        hosts,
        takedown,
        clicks);
  }

  /** The name of whoever made it, as it was then. */
  @Nullable String creator() {
    return creator == null ? ownership.account() : creator.isEmpty() ? null : creator;
  }

  void requireNotDeleted() {
    if (takedown.deleted()) {
      throw new Problem(
          ErrorCode.LINK_DELETED,
          takedown.isErased()
              ? "This link was deleted and erased, which is final. Create a new one."
              : "This link was deleted. Restore it first, or create a new one.");
    }
  }

  void setSettings(LinkValidator.Valid valid) {
    if (!valid.settings().equals(settings.settings())) {
      settings = SettingColumns.of(valid.settings());
      hosts = valid.hosts();
    }
  }

  void setTakedown(Takedown takedown) {
    this.takedown = takedown;
  }

  void setOwnership(Ownership ownership) {
    if (!Objects.equals(this.ownership.account(), ownership.account())) {
      creator = requireNonNullElse(creator(), "");
    }
    this.ownership = ownership;
  }

  /** A row that points to this one must have the code. */
  void addCode(String further) {
    moreCodes =
        Stream.concat(requireNonNullElse(moreCodes, List.<String>of()).stream(), Stream.of(further))
            .toList();
  }

  /** One of its own codes. */
  void show(String own) {
    shownCode = own.equals(code) ? null : own;
  }

  /** Clicks on this version, wherever they still wait, will not count. */
  void resetClicks() {
    countedSince = version + 1;
    importedClicks = 0;
    clicks = 0;
  }

  void erase() {
    setSettings(LinkValidator.erased(settings.settings()));
    setTakedown(Takedown.ERASED);
    resetClicks();
    setOwnership(Ownership.NOBODY);
    fingerprint = UUID.randomUUID();
  }

  /** Ends a change: it makes a new version, unless nothing differs. */
  void settle(StoredLink before) {
    if (!stored().equals(before) || countedSince > version) {
      version++;
    }
  }
}

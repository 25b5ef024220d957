package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import dev.enlace.account.Actor;
import dev.enlace.account.Directory;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.limit.MemoryBudget;
import dev.enlace.postgres.Timestamps;
import dev.enlace.settings.SettingFields;
import dev.enlace.text.Times;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Who changed a link, when, and from what to what. Nodes follow the same rows to stay true. */
@Service
public class LinkHistory {
  private static final int MOST_ITEMS = 1000;
  private static final JsonMapper JSON = JsonMapper.shared();
  private static final TypeReference<Map<String, @Nullable Object>> FIELDS =
      new TypeReference<>() {};

  /** One event. {@code before} and {@code after} hold the fields that it changed. */
  @Schema(name = "HistoryItem")
  public record Item(
      Instant at,
      @Nullable String actor,
      String action,
      @Nullable Map<String, @Nullable Object> before,
      Map<String, @Nullable Object> after,
      @Nullable String reason) {}

  /** Oldest first. {@code nextCursor} is null on the last page. */
  @Schema(name = "History")
  public record Page(List<Item> items, @Nullable String nextCursor) {}

  private final JdbcClient jdbc;
  private final LinkRepository links;
  private final BlockedHosts blocked;
  private final Directory directory;
  private final MemoryBudget memory;
  private final Clock clock;

  LinkHistory(
      JdbcClient jdbc,
      LinkRepository links,
      BlockedHosts blocked,
      Directory directory,
      MemoryBudget memory,
      Clock clock) {
    this.directory = directory;
    this.memory = memory;
    this.jdbc = jdbc;
    this.links = links;
    this.blocked = blocked;
    this.clock = clock;
  }

  /**
   * Writes the change, if it is one, in the caller's transaction. Returns that transaction's id.
   */
  long record(Actor actor, StoredLink old, StoredLink changed, @Nullable String reason) {
    if (changed.version() != old.version()) {
      Map<String, @Nullable Object> before = fields(old);
      Map<String, @Nullable Object> after = fields(changed);
      before.entrySet().removeAll(fields(changed).entrySet());
      after.keySet().retainAll(before.keySet());
      String hash = changed.settings().passwordHash();
      if (hash != null
          && old.settings().passwordHash() != null
          && !hash.equals(old.settings().passwordHash())) {
        after.put("password_changed", true);
      }
      jdbc.sql(
              """
              insert into link_history (link_id, version, at, actor, action, before, after, reason)
              values (?, ?, ?, ?, ?, ?::jsonb, ?::jsonb, ?)
              """)
          .params(
              Arrays.asList(
                  changed.id(),
                  changed.version(),
                  Timestamps.sql(Times.now(clock)),
                  actor.name(),
                  action(old.takedown(), changed.takedown()),
                  JSON.writeValueAsString(before),
                  JSON.writeValueAsString(after),
                  reason))
          .update();
    }
    return jdbc.sql("select pg_current_xact_id()::text::bigint").query(Long.class).single();
  }

  /**
   * The events after a version. The creation and a present block of the link's host have no rows:
   * they are told from the link and the block.
   */
  public Page of(Actor actor, LinkView link, int afterVersion) {
    actor.requireReaderOf(link.ownership());
    var items = new ArrayList<Item>();
    int from = Math.max(1, Math.min(afterVersion, link.version()));
    if (afterVersion < 1) {
      Link row = links.findByIdIn(List.of(link.id())).get(0);
      items.add(
          new Item(link.createdAt(), row.creator(), "created", null, original(row.stored()), null));
    }
    // As the driver holds the rows, and parsed.
    memory.reserve(
        jdbc.sql(
                """
                select coalesce(sum(2 * octet_length(concat(before, after, reason)) + 1000), 0) from link_history
                where link_id = ? and version > ? and version <= ?
                """)
            .params(link.id(), from, from + MOST_ITEMS)
            .query(Long.class)
            .single());
    items.addAll(
        jdbc.sql(
                "select * from link_history where link_id = ? and version > ? order by version"
                    + " limit ?")
            .params(link.id(), from, MOST_ITEMS)
            .query(
                (row, n) ->
                    new Item(
                        requireNonNull(Timestamps.read(row, "at")),
                        row.getString("actor"),
                        row.getString("action"),
                        JSON.readValue(row.getString("before"), FIELDS),
                        JSON.readValue(row.getString("after"), FIELDS),
                        row.getString("reason")))
            .list());
    if (from + MOST_ITEMS < link.version()) {
      return new Page(items, Integer.toString(from + MOST_ITEMS));
    }
    BlockedHosts.Block block =
        link.settings().destinations().values().stream()
            .map(blocked::coveringAddress)
            .filter(Objects::nonNull)
            .findFirst()
            .orElse(null);
    if (block != null) {
      items.add(
          new Item(
              block.createdAt(),
              block.blockedBy(),
              "blocked",
              Map.of("disabled", false),
              Map.of("disabled", true),
              block.explanation()));
    }
    return new Page(items, null);
  }

  /** A field's first value is the one before its first change, or else the one that it has now. */
  private Map<String, @Nullable Object> original(StoredLink link) {
    Map<String, @Nullable Object> fields = fields(link);
    jdbc.sql(
            """
            select distinct on (key) jsonb_build_object(key, value)::text
            from link_history, jsonb_each(before) where link_id = ? order by key, version
            """)
        .param(link.id())
        .query((row, n) -> JSON.readValue(row.getString(1), FIELDS))
        .list()
        .forEach(fields::putAll);
    // The item's actor says that, by the name of the time.
    fields.remove("owner");
    return fields;
  }

  private static String action(Takedown before, Takedown after) {
    if (after.deleted()) {
      return "deleted";
    }
    if (before.disabledBy() == after.disabledBy()) {
      return "edited";
    }
    return after.isDisabled() ? "disabled" : "enabled";
  }

  private Map<String, @Nullable Object> fields(StoredLink link) {
    Map<String, @Nullable Object> fields = SettingFields.shown(link.settings());
    fields.put("disabled", link.takedown().isDisabled());
    fields.put("disabled_by", link.takedown().disabledBy());
    fields.put("reason", link.takedown().reason());
    fields.put("deleted", link.takedown().deleted());
    fields.put("owner", directory.nameOf(link.ownership().account()));
    fields.put("team", directory.teamName(link.ownership().team()));
    return fields;
  }
}

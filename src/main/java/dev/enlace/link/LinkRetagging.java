package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.enlace.account.Actor;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

/** Changes the tags of many links in a few statements. */
@Service
public class LinkRetagging {
  private static final String UPDATE =
      """
      update links l set tags = r.tags, folded_text = r.folded_text, version = l.version + 1
      from json_to_recordset(?::json) r (id bigint, version integer, tags text[], folded_text text) where l.id = r.id and l.version = r.version and l.id = any (?) returning l.id
      """;

  private record Row(
      long id,
      int version,
      List<String> tags,
      @JsonProperty("folded_text") @Nullable String foldedText) {}

  private final JdbcClient jdbc;
  private final HistoryWriter history;
  private final TransactionTemplate transaction;
  private final LinkEvents events;

  LinkRetagging(
      JdbcClient jdbc, HistoryWriter history, TransactionTemplate transaction, LinkEvents events) {
    this.events = events;
    this.jdbc = jdbc;
    this.history = history;
    this.transaction = transaction;
  }

  /**
   * Replaces a tag in those of the links that still have it and that the caller may change. Returns
   * how many.
   *
   * @param replacement null only removes it
   */
  public int replace(Actor actor, long[] ids, String tag, @Nullable String replacement) {
    actor.requireEditor();
    var change = new TagChange(Stream.ofNullable(replacement).toList(), List.of(tag));
    int changed = 0;
    // Citus cannot lock rows on several shards, so a link that changes meanwhile is read again.
    for (Map<Long, StoredLink> open = read(actor, ids, tag); !open.isEmpty(); ) {
      Map<Long, StoredLink> links = open;
      Set<Long> done = requireNonNull(transaction.execute(status -> write(actor, links, change)));
      changed += done.size();
      open =
          read(
              actor,
              links.keySet().stream()
                  .filter(id -> !done.contains(id))
                  .mapToLong(Long::longValue)
                  .toArray(),
              tag);
    }
    return changed;
  }

  private Map<Long, StoredLink> read(Actor actor, long[] ids, String tag) {
    return ids.length == 0
        ? Map.of()
        : jdbc
            .sql("select " + LinkRows.COLUMNS + ", 0 as clicks from links where id = any (?)")
            .param(ids)
            .query((row, n) -> LinkRows.read(row))
            .list()
            .stream()
            .filter(
                link ->
                    link.settings().tags().contains(tag)
                        && !link.takedown().deleted()
                        && actor.mayEdit(link.ownership()))
            .collect(Collectors.toMap(StoredLink::id, link -> link));
  }

  /** Returns the ids of those that were still as they had been read. */
  private Set<Long> write(Actor actor, Map<Long, StoredLink> links, TagChange change) {
    List<Row> rows =
        links.values().stream()
            .sorted(Comparator.comparingLong(StoredLink::id))
            .map(
                link -> {
                  List<String> tags = change.appliedTo(link.settings().tags());
                  return new Row(
                      link.id(),
                      link.version(),
                      tags,
                      FoldedText.of(link.codes(), link.settings().withTags(tags), link.hosts()));
                })
            .toList();
    Set<Long> done =
        jdbc.sql(UPDATE)
            .param(JsonMapper.shared().writeValueAsString(rows))
            .param(rows.stream().mapToLong(Row::id).toArray())
            .query((row, n) -> row.getLong(1))
            .set();
    history.write(
        actor,
        rows.stream()
            .filter(row -> done.contains(row.id()))
            .map(
                row -> {
                  StoredLink link = requireNonNull(links.get(row.id()));
                  return new HistoryWriter.Entry(
                      link,
                      link.version() + 1,
                      "edited",
                      Map.of("tags", link.settings().tags()),
                      Map.of("tags", row.tags()));
                })
            .toList(),
        null);
    events.edited(done.stream().mapToLong(Long::longValue).toArray());
    return done;
  }
}

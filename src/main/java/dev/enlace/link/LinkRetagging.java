package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.enlace.account.Actor;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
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
      from json_to_recordset(?::json) r (id bigint, tags text[], folded_text text) where l.id = r.id and l.id = any (?)
      """;

  private record Row(
      long id, List<String> tags, @JsonProperty("folded_text") @Nullable String foldedText) {}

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
   * Replaces a tag in those of the links that still have it and that the caller may change, in one
   * transaction. Returns how many.
   *
   * @param replacement null only removes it
   */
  public int replace(Actor actor, long[] ids, String tag, @Nullable String replacement) {
    actor.requireEditor();
    var change = new TagChange(Stream.ofNullable(replacement).toList(), List.of(tag));
    return requireNonNull(
        transaction.execute(
            status -> {
              var rows = new ArrayList<Row>();
              var entries = new ArrayList<HistoryWriter.Entry>();
              jdbc.sql(
                      "select "
                          + LinkRows.COLUMNS
                          + ", 0 as clicks from links where id = any (?) order by id for update")
                  .param(ids)
                  .query(
                      row -> {
                        StoredLink link = LinkRows.read(row);
                        List<String> old = link.settings().tags();
                        if (old.contains(tag)
                            && !link.takedown().deleted()
                            && actor.mayEdit(link.ownership())) {
                          List<String> tags = change.appliedTo(old);
                          rows.add(
                              new Row(
                                  link.id(),
                                  tags,
                                  FoldedText.of(
                                      link.codes(), link.settings().withTags(tags), link.hosts())));
                          entries.add(
                              new HistoryWriter.Entry(
                                  link.id(),
                                  link.version() + 1,
                                  "edited",
                                  Map.of("tags", old),
                                  Map.of("tags", tags)));
                        }
                      });
              jdbc.sql(UPDATE)
                  .param(JsonMapper.shared().writeValueAsString(rows))
                  .param(ids)
                  .update();
              history.write(actor, entries, null);
              events.edited(rows.stream().mapToLong(Row::id).toArray());
              return rows.size();
            }));
  }
}

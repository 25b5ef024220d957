package dev.enlace.click;

import dev.enlace.link.search.LinkSql;
import dev.enlace.platform.postgres.IndexLookups;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Decides which clicks count. Dropped are those from before a reset, and those on a link that a
 * restore has lost and whose id now belongs to another link.
 *
 * <p>{@code click_totals.link_key} decides most cases without reading the link's wider row. It
 * holds the domain and code that the link was made with, and a reset empties it. The link is read
 * only if the key differs from what was visited. A total from before that column has null, and
 * takes any click.
 */
@Component
class CountedLinks {
  private record Total(int shard, @Nullable String linkKey) {
    boolean takes(ClickKey link) {
      return linkKey == null || linkKey.equals(keyOf(link));
    }
  }

  private record Stored(int shard, int domainId, List<String> codes, int countedSince) {
    boolean takes(ClickKey link) {
      return link.domainId() == domainId
          && link.version() >= countedSince
          && codes.contains(link.code());
    }
  }

  private final JdbcClient jdbc;

  CountedLinks(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  static String keyOf(ClickKey link) {
    return link.domainId() + "/" + link.code();
  }

  /** The shards of those links whose clicks count. */
  Map<ClickKey, Integer> shardsOf(List<ClickKey> links) {
    var totals = new HashMap<Long, Total>();
    jdbc.sql(
            "select link_id, shard, link_key from click_totals where link_id = "
                + IndexLookups.ANY_ID)
        .param(ids(links))
        .query(
            row -> {
              totals.put(row.getLong(1), new Total(row.getInt(2), row.getString(3)));
            });
    var shards = new HashMap<ClickKey, Integer>();
    for (ClickKey link : links) {
      Total total = totals.get(link.linkId());
      if (total != null && total.takes(link)) {
        shards.put(link, total.shard());
      }
    }
    List<ClickKey> doubtful = links.stream().filter(link -> !shards.containsKey(link)).toList();
    if (!doubtful.isEmpty()) {
      shards.putAll(byTheirOwnRows(doubtful));
    }
    return shards;
  }

  private Map<ClickKey, Integer> byTheirOwnRows(List<ClickKey> links) {
    var stored = new HashMap<Long, Stored>();
    jdbc.sql(LinkSql.KEYS_BY_ID)
        .param(ids(links))
        .query(
            row -> {
              stored.put(
                  row.getLong("id"),
                  new Stored(
                      row.getInt("shard"),
                      row.getInt("domain_id"),
                      List.of((String[]) row.getArray("codes").getArray()),
                      row.getInt("counted_since")));
            });
    var shards = new HashMap<ClickKey, Integer>();
    for (ClickKey link : links) {
      Stored row = stored.get(link.linkId());
      if (row != null && row.takes(link)) {
        shards.put(link, row.shard());
      }
    }
    return shards;
  }

  /** Zeroes the total. From now on the link's own row says which clicks count. */
  void reset(long linkId) {
    jdbc.sql(
            "update click_totals set clicks = 0, human_clicks = 0, first_clicked_at = null,"
                + " last_clicked_at = null, link_key = '' where link_id = ?")
        .param(linkId)
        .update();
  }

  void delete(Collection<Long> linkIds) {
    jdbc.sql("delete from click_totals where link_id = " + IndexLookups.ANY_ID)
        .param(linkIds.stream().mapToLong(Long::longValue).toArray())
        .update();
  }

  private static long[] ids(List<ClickKey> links) {
    return links.stream().mapToLong(ClickKey::linkId).sorted().distinct().toArray();
  }
}

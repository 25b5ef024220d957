package dev.enlace.click;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.link.LinkRows;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * Tells whose clicks count. Those from before a reset do not, nor do those on a link that a restore
 * has lost, whose id another has now.
 *
 * <p>A total's {@code link_key} settles most cases. It holds the domain and code that its link was
 * made with, is null for a link of the first release, and is emptied by a reset. Only when it
 * differs from what was visited is the link itself read.
 */
@Component
class CountedLinks {
  private record Total(int shard, @Nullable String linkKey) {
    boolean takes(Clicked link) {
      return linkKey == null || linkKey.equals(link.domainId() + "/" + link.code());
    }
  }

  private record Stored(
      int shard, int domainId, String code, List<String> moreCodes, int countedSince) {
    boolean takes(Clicked link) {
      return link.domainId() == domainId
          && link.version() >= countedSince
          && (link.code().equals(code) || moreCodes.contains(link.code()));
    }
  }

  private final JdbcClient jdbc;

  CountedLinks(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** The shards of those links whose clicks count. */
  Map<Clicked, Integer> shardsOf(List<Clicked> links) {
    return shardsOf(
        links,
        jdbc.sql("select link_id, shard, link_key from click_totals where link_id = any (?)")
            .param(ids(links)));
  }

  /** Runs a statement that returns the id, shard and key of their totals, and goes by that. */
  Map<Clicked, Integer> shardsOf(List<Clicked> links, JdbcClient.StatementSpec statement) {
    var totals = new HashMap<Long, Total>();
    statement.query(
        row -> {
          totals.put(row.getLong(1), new Total(row.getInt(2), row.getString(3)));
        });
    var shards = new HashMap<Clicked, Integer>();
    for (Clicked link : links) {
      Total total = totals.get(link.linkId());
      if (total != null && total.takes(link)) {
        shards.put(link, total.shard());
      }
    }
    List<Clicked> doubtful = links.stream().filter(link -> !shards.containsKey(link)).toList();
    if (!doubtful.isEmpty()) {
      shards.putAll(byTheirOwnRows(doubtful));
    }
    return shards;
  }

  private Map<Clicked, Integer> byTheirOwnRows(List<Clicked> links) {
    var stored = new HashMap<Long, Stored>();
    jdbc.sql(
            "select id, shard, domain_id, code, more_codes, counted_since from links where id = any"
                + " (?)")
        .param(ids(links))
        .query(
            row -> {
              stored.put(
                  row.getLong(1),
                  new Stored(
                      row.getInt(2),
                      row.getInt(3),
                      row.getString(4),
                      requireNonNullElse(LinkRows.texts(row, "more_codes"), List.of()),
                      row.getInt(6)));
            });
    var shards = new HashMap<Clicked, Integer>();
    for (Clicked link : links) {
      Stored row = stored.get(link.linkId());
      if (row != null && row.takes(link)) {
        shards.put(link, row.shard());
      }
    }
    return shards;
  }

  /** Zeroes the total. From now on the link's own row says which clicks count. */
  void reset(long linkId) {
    jdbc.sql("update click_totals set clicks = 0, link_key = '' where link_id = ?")
        .param(linkId)
        .update();
  }

  private static long[] ids(List<Clicked> links) {
    return links.stream().mapToLong(Clicked::linkId).sorted().distinct().toArray();
  }
}

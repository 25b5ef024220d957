package dev.enlace.click;

import static java.util.Objects.requireNonNull;

import dev.enlace.link.model.HumanClicks;
import dev.enlace.platform.freshness.Distribution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/**
 * Adds to links' totals, and tells webhooks in the same transaction. Rows are locked in order, so
 * that it cannot deadlock with an import. A row's lock also makes a first click the first.
 */
@Component
class Totals {
  private static final String GIVEN =
      """
      (select id, clicks, humans, place, timestamptz 'epoch' + nullif(first, 0) * interval '1ms' as first, timestamptz 'epoch' + nullif(last, 0) * interval '1ms' as last
       from unnest(?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[], ?::bigint[], ?::%s[]) given (id, clicks, humans, first, last, place)) b
      """;

  /** Leaves out the links whose key is not the one that was visited: see {@link CountedLinks}. */
  private static final String ADD_BY_KEY =
      """
      update click_totals t set clicks = t.clicks + b.clicks, human_clicks = t.human_clicks + b.humans,
        first_clicked_at = least(t.first_clicked_at, b.first), last_clicked_at = greatest(t.last_clicked_at, b.last)
      from %s where t.link_id = b.id and coalesce(t.link_key = b.place, true) returning t.link_id, t.human_clicks
      """
          .formatted(GIVEN.formatted("text"));

  /** Citus would run one {@link #ADD_BY_KEY} at a time, on every shard. */
  private static final String ADD_BY_SHARD =
      """
      insert into click_totals as t (link_id, shard, clicks, human_clicks, first_clicked_at, last_clicked_at)
      select id, place, clicks, humans, first, last from %s order by id
      on conflict on constraint click_totals_pkey do update set clicks = t.clicks + excluded.clicks, human_clicks = t.human_clicks + excluded.human_clicks,
        first_clicked_at = least(t.first_clicked_at, excluded.first_clicked_at), last_clicked_at = greatest(t.last_clicked_at, excluded.last_clicked_at)
      returning link_id, human_clicks
      """
          .formatted(GIVEN.formatted("int"));

  private final JdbcClient jdbc;
  private final CountedLinks links;
  private final ClickEvents events;
  private final Distribution distribution;

  Totals(JdbcClient jdbc, CountedLinks links, ClickEvents events, Distribution distribution) {
    this.jdbc = jdbc;
    this.links = links;
    this.events = events;
    this.distribution = distribution;
  }

  /**
   * Adds those of the clicks that count. Call it under {@code IndexLookups}, whose plans keep the
   * order of the locks.
   */
  void add(List<Batch.Total> given) {
    List<Batch.Total> totals = sums(given, Batch.Total::link);
    var counted = new ArrayList<Batch.Total>();
    var firstClicked = new ArrayList<Long>();
    // Nearly all clicks count, so checking as it adds saves a visit to each row.
    Set<Long> added = distribution.isOn() ? Set.of() : addByKey(alone(totals), firstClicked);
    var doubtful = new ArrayList<Batch.Total>();
    totals.forEach(
        total -> (added.contains(total.link().linkId()) ? counted : doubtful).add(total));
    if (!doubtful.isEmpty()) {
      Map<ClickKey, Integer> shards =
          links.shardsOf(doubtful.stream().map(Batch.Total::link).toList());
      doubtful.removeIf(total -> !shards.containsKey(total.link()));
      List<Batch.Total> byLink = sums(doubtful, total -> total.link().linkId());
      int[] places =
          byLink.stream().mapToInt(total -> requireNonNull(shards.get(total.link()))).toArray();
      run(ADD_BY_SHARD, byLink, places, firstClicked);
      counted.addAll(doubtful);
    }
    events.counted(counted, firstClicked);
  }

  /** They make no event, since they happened elsewhere. */
  int addImported(Map<Long, HumanClicks> clicks) {
    return jdbc.sql(
            """
            update click_totals t set human_clicks = t.human_clicks + b."humanClicks",
              first_clicked_at = least(t.first_clicked_at, b."firstClickedAt"), last_clicked_at = greatest(t.last_clicked_at, b."lastClickedAt")
            from (select key::bigint as id, people.* from json_each(?::json),
              json_to_record(value) people ("humanClicks" bigint, "firstClickedAt" timestamptz, "lastClickedAt" timestamptz) order by 1) b
            where t.link_id = b.id
            """)
        .param(JsonMapper.shared().writeValueAsString(clicks))
        .update();
  }

  /** By the links' ids. */
  private static List<Batch.Total> sums(List<Batch.Total> totals, Function<Batch.Total, ?> key) {
    return totals.stream()
        .collect(Collectors.toMap(key, total -> total, Batch.Total::plus))
        .values()
        .stream()
        .sorted(Comparator.comparingLong(total -> total.link().linkId()))
        .toList();
  }

  /** Without the links that were visited under several codes or versions. */
  private static List<Batch.Total> alone(List<Batch.Total> sorted) {

    return IntStream.range(0, sorted.size())
        .filter(i -> !isSameLink(sorted, i - 1, i) && !isSameLink(sorted, i, i + 1))
        .mapToObj(sorted::get)
        .toList();
  }

  private static boolean isSameLink(List<Batch.Total> totals, int one, int next) {
    return one >= 0
        && next < totals.size()
        && totals.get(one).link().linkId() == totals.get(next).link().linkId();
  }

  private Set<Long> addByKey(List<Batch.Total> totals, List<Long> firstClicked) {
    String[] keys =
        totals.stream().map(total -> CountedLinks.keyOf(total.link())).toArray(String[]::new);
    return run(ADD_BY_KEY, totals, keys, firstClicked);
  }

  /** Returns the ids of the rows that it changed, and adds those that had no person's click. */
  private Set<Long> run(
      String sql, List<Batch.Total> totals, Object places, List<Long> firstClicked) {
    var humanClicks = new HashMap<Long, Long>();
    jdbc.sql(sql)
        .param(totals.stream().mapToLong(total -> total.link().linkId()).toArray())
        .param(totals.stream().mapToLong(Batch.Total::clicks).toArray())
        .param(totals.stream().mapToLong(Batch.Total::humanClicks).toArray())
        .param(totals.stream().mapToLong(Batch.Total::firstMillis).toArray())
        .param(totals.stream().mapToLong(Batch.Total::lastMillis).toArray())
        .param(places)
        .query(
            row -> {
              humanClicks.put(row.getLong(1), row.getLong(2));
            });
    for (Batch.Total total : totals) {
      if (total.isFirstOf(humanClicks.getOrDefault(total.link().linkId(), 0L))) {
        firstClicked.add(total.link().linkId());
      }
    }
    return humanClicks.keySet();
  }
}

package dev.enlace.analytics;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.enlace.account.Actor;
import dev.enlace.domain.Domain;
import dev.enlace.domain.Domains;
import dev.enlace.limit.MemoryBudget;
import dev.enlace.link.LinkView;
import dev.enlace.postgres.ReadOnlyQueries;
import dev.enlace.postgres.Timestamps;
import dev.enlace.search.LinkQuery;
import dev.enlace.search.LinkSearch;
import dev.enlace.text.Texts;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.NavigableMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** Answers questions about clicks from the rollups. */
@Service
public class Analytics {
  private static final int TOP_LINKS = 10;
  private static final int ROWS_AT_ONCE = 500;
  private static final int BUCKET_BYTES = 400;
  private static final int MOST_NAMES_WHILE_ADDING = 5000;

  /** The question, as the client gave it. An empty value is the same as none. */
  public record Request(
      @Schema(description = "A date or time") @Nullable String from,
      @Schema(description = "Before this time, or through this date") @Nullable String to,
      @Schema(allowableValues = {"hour", "day", "month"}) @Nullable String interval,
      @Schema(example = "Europe/Madrid") @Nullable String tz,
      @Schema(allowableValues = {"people", "bots", "all"}) @Nullable String audience) {}

  private enum Audience {
    PEOPLE,
    BOTS,
    ALL;

    String sql() {
      return this == ALL ? "true" : this == BOTS ? "r.bot" : "not r.bot";
    }
  }

  private final ReadOnlyQueries queries;
  private final LinkSearch search;
  private final Domains domains;
  private final MemoryBudget memory;
  private final Clock clock;

  Analytics(
      ReadOnlyQueries queries,
      LinkSearch search,
      Domains domains,
      MemoryBudget memory,
      Clock clock) {
    this.memory = memory;
    this.queries = queries;
    this.search = search;
    this.domains = domains;
    this.clock = clock;
  }

  public Report of(Actor actor, LinkView link, Request request) {
    actor.requireReaderOf(link.owner());
    return report(new LinkQuery().and("l.id = :id", "id", link.id()), request, null);
  }

  /** Summed over the links that the caller may see, or those of them with a tag or on a domain. */
  public Report of(Actor actor, @Nullable String tag, @Nullable String domain, Request request) {
    return report(search.chosen(actor, tag, domain), request, actor);
  }

  /** With an actor, it ranks the links that the actor may see. */
  private Report report(LinkQuery links, Request request, @Nullable Actor actor) {
    Range range = Range.of(request, clock.instant());
    Audience audience = Texts.choice(request.audience(), "audience", Audience.PEOPLE);
    NavigableMap<Instant, String> labels = range.buckets();
    memory.reserve((long) BUCKET_BYTES * labels.size());
    var humans = new HashMap<Instant, Long>();
    var bots = new HashMap<Instant, Long>();
    var all = new Tally();
    var chosen = new Tally();
    String sql =
        "select r.starts_at, r.minutes, r.bot, r.clicks, r.unclassified, case when "
            + audience.sql()
            + " then r.breakdowns end as breakdowns "
            + rows(links, "r.link_id = " + Rollups.ALL_LINKS);
    Function<JdbcClient, Long> reading =
        jdbc -> {
          jdbc.sql(sql)
              .withFetchSize(ROWS_AT_ONCE)
              .params(links.parameters())
              .params(range.parameters())
              .query(
                  row -> {
                    Instant place =
                        range.place(
                            requireNonNull(Timestamps.read(row, "starts_at")),
                            row.getInt("minutes"));
                    long clicks = row.getLong("clicks");
                    (row.getBoolean("bot") ? bots : humans)
                        .merge(
                            requireNonNullElse(labels.floorKey(place), labels.firstKey()),
                            clicks,
                            Long::sum);
                    all.add(clicks, row.getLong("unclassified"));
                    String breakdowns = row.getString("breakdowns");
                    if (breakdowns != null) {
                      chosen.add(clicks, 0);
                      chosen.addJson(breakdowns);
                      if (chosen.names() > 2 * MOST_NAMES_WHILE_ADDING) {
                        chosen.keepLargest(MOST_NAMES_WHILE_ADDING);
                      }
                    }
                  });
          return jdbc.sql(
                  "select coalesce(sum(l.imported_clicks), 0)::bigint from links l where"
                      + " l.imported_clicks > 0 and "
                      + links.where())
              .params(links.parameters())
              .query(Long.class)
              .single();
        };
    long imported = actor == null ? queries.readSmall(reading) : queries.read(reading);
    chosen.keepLargest(Rollups.MOST_NAMES);
    var series = new ArrayList<Report.Bucket>();
    labels.forEach(
        (start, label) -> {
          long human = humans.getOrDefault(start, 0L);
          long bot = bots.getOrDefault(start, 0L);
          series.add(new Report.Bucket(start, label, human + bot, human, bot));
        });
    long humanClicks = series.stream().mapToLong(Report.Bucket::humanClicks).sum();
    return new Report(
        range.from(),
        range.to(),
        range.interval().name().toLowerCase(Locale.ROOT),
        range.zone().equals(ZoneOffset.UTC) ? "UTC" : range.zone().getId(),
        audience.name().toLowerCase(Locale.ROOT),
        all.clicks(),
        humanClicks,
        all.clicks() - humanClicks,
        all.unclassified(),
        imported,
        series,
        chosen.rows(Dimension.REFERRERS),
        chosen.rows(Dimension.COUNTRIES),
        chosen.rows(Dimension.BROWSERS),
        chosen.rows(Dimension.SYSTEMS),
        chosen.rows(Dimension.DEVICES),
        actor == null ? null : top(actor, links, range, audience));
  }

  private static String rows(LinkQuery links, String forEverything) {
    return "from click_rollups r where "
        + Range.SQL
        + " and "
        + (links.isEverything()
            ? forEverything
            : "r.link_id in (select l.id from links l where " + links.where() + ")");
  }

  private @Nullable List<Report.TopLink> top(
      Actor actor, LinkQuery links, Range range, Audience audience) {
    String sql =
        "select r.link_id, sum(r.clicks)::bigint "
            + rows(links, "r.link_id <> " + Rollups.ALL_LINKS)
            + " and "
            + audience.sql()
            + " group by 1 order by 2 desc, 1 limit "
            + TOP_LINKS;
    Map<Long, Long> clicks =
        queries
            .readInTime(
                jdbc ->
                    jdbc
                        .sql(sql)
                        .params(links.parameters())
                        .params(range.parameters())
                        .query((row, n) -> Map.entry(row.getLong(1), row.getLong(2)))
                        .list()
                        .stream()
                        .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)))
            .orElse(null);
    if (clicks == null) {
      return null;
    }
    return search.withIds(actor, clicks.keySet()).stream()
        .map(
            link -> {
              Domain domain = domains.byId(link.key().domainId());
              String code = link.key().code();
              return new Report.TopLink(
                  code,
                  domain.shortUrl(code),
                  domain.host(),
                  link.settings().longUrl(),
                  link.settings().title(),
                  clicks.getOrDefault(link.id(), 0L));
            })
        .sorted(Comparator.comparingLong(Report.TopLink::clicks).reversed())
        .toList();
  }
}

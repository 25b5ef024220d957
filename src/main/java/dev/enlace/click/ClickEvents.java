package dev.enlace.click;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.link.domain.Domain;
import dev.enlace.link.domain.Domains;
import dev.enlace.link.model.LinkJson;
import dev.enlace.link.model.LinkStatuses;
import dev.enlace.link.search.LinkSql;
import dev.enlace.platform.outbox.Event;
import dev.enlace.platform.outbox.Outbox;
import dev.enlace.platform.postgres.IndexLookups;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** Tells webhooks of clicks, in the transaction that counts them. */
@Component
public class ClickEvents {
  private static final int LINKS_IN_AN_EVENT = 500;

  /** An event with long metadata has fewer links. */
  private static final int LABEL_BYTES_IN_AN_EVENT = 200_000;

  /** Whole links may be large. */
  private static final int LINKS_READ_AT_ONCE = 100;

  private static final TypeReference<Map<String, String>> METADATA = new TypeReference<>() {};

  /** A link by the code that was visited, and how much its total has grown. */
  @Schema(name = "ClickCount")
  public record Count(
      String shortCode,
      String shortUrl,
      String domain,
      long clicks,
      long humanClicks,
      @Nullable String externalId,
      Map<String, String> metadata) {}

  /** The data of a {@code link.clicks} event. */
  @Schema(name = "ClickCounts")
  public record Counts(List<Count> items) {}

  private final Outbox outbox;
  private final Domains domains;
  private final LinkStatuses statuses;
  private final JdbcClient jdbc;

  ClickEvents(Outbox outbox, Domains domains, LinkStatuses statuses, JdbcClient jdbc) {
    this.outbox = outbox;
    this.domains = domains;
    this.statuses = statuses;
    this.jdbc = jdbc;
  }

  /** {@code firstClicked} has the ids of the links that no person had opened before. */
  void counted(List<Batch.Total> totals, List<Long> firstClicked) {
    outbox.add(
        Event.LINK_CLICKS, () -> inParts(totals, LINKS_IN_AN_EVENT).flatMap(this::countEvents));
    outbox.add(
        Event.LINK_FIRST_CLICK,
        () -> inParts(firstClicked, LINKS_READ_AT_ONCE).flatMap(this::linkEvents));
  }

  private static <T> Stream<List<T>> inParts(List<T> items, int size) {
    return IntStream.iterate(0, from -> from < items.size(), from -> from + size)
        .mapToObj(from -> items.subList(from, Math.min(items.size(), from + size)));
  }

  private Stream<Outbox.Item> countEvents(List<Batch.Total> totals) {
    var labels = new HashMap<Long, UnaryOperator<ClickKey>>();
    jdbc.sql(LinkSql.LABELS_BY_ID)
        .param(totals.stream().mapToLong(total -> total.link().linkId()).toArray())
        .query(
            row -> {
              String id = row.getString(2);
              Map<String, String> metadata =
                  JsonMapper.shared()
                      .readValue(requireNonNullElse(row.getString(3), "{}"), METADATA);
              labels.put(row.getLong(1), link -> link.withLabels(id, metadata));
            });
    var events = new TreeMap<Integer, List<Count>>();
    int bytes = 0;
    for (Batch.Total total : totals) {
      ClickKey link = labels.getOrDefault(total.link().linkId(), same -> same).apply(total.link());
      bytes += link.labelBytes();
      events
          .computeIfAbsent(bytes / LABEL_BYTES_IN_AN_EVENT, absent -> new ArrayList<>())
          .add(count(link, total));
    }
    return events.values().stream().map(counts -> new Outbox.Item(0, new Counts(counts)));
  }

  private Count count(ClickKey link, Batch.Total total) {
    Domain domain = domains.byId(link.domainId());
    return new Count(
        link.code(),
        domain.shortUrl(link.code()),
        domain.host(),
        total.clicks(),
        total.humanClicks(),
        link.externalId(),
        link.metadata());
  }

  private Stream<Outbox.Item> linkEvents(List<Long> ids) {
    return jdbc
        .sql(
            "select %s from %s where l.id = %s"
                .formatted(LinkSql.COLUMNS, LinkSql.WITH_TOTALS, IndexLookups.ANY_ID))
        .param(ids.stream().mapToLong(Long::longValue).toArray())
        .query((row, n) -> statuses.view(LinkSql.read(row)))
        .list()
        .stream()
        .map(
            link ->
                new Outbox.Item(link.id(), LinkJson.of(link, domains.byId(link.key().domainId()))));
  }
}

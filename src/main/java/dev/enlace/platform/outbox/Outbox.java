package dev.enlace.platform.outbox;

import dev.enlace.platform.freshness.Revisions;
import dev.enlace.platform.postgres.IndexLookups;
import dev.enlace.platform.postgres.Timestamps;
import dev.enlace.platform.text.Times;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Writes an event for each webhook that wants it, in the caller's transaction. */
@Component
public class Outbox {
  private static final String INSERT =
      """
      insert into webhook_messages (webhook_id, type, link_id, body, created_at, due_at)
      select webhook, :type, nullif(link_id, 0), body, :now, :now
      from unnest(:links, :bodies) e (link_id, body), unnest(:webhooks) webhook
      """;

  /** A statement's text is held several times over. */
  private static final int CHARACTERS_AT_ONCE = 500_000;

  /** An event's data, and the link whose erasure must remove it, or 0. */
  public record Item(long linkId, Object data) {}

  private record Body(String type, Instant timestamp, Object data) {}

  private final JdbcClient jdbc;
  private final JsonMapper json;
  private final Clock clock;
  private volatile List<Subscription> subscriptions = List.of();

  Outbox(JdbcClient jdbc, JsonMapper json, Revisions revisions, Clock clock) {
    this.jdbc = jdbc;
    this.json = json;
    this.clock = clock;
    revisions.follow(
        "webhooks", "not disabled", Subscription::read, rows -> subscriptions = List.copyOf(rows));
  }

  /** The webhooks that are enabled. It costs no I/O. */
  public List<Subscription> subscriptions() {
    return subscriptions;
  }

  public boolean wants(Event event) {
    return subscriptions.stream().anyMatch(webhook -> webhook.events().contains(event));
  }

  /** Does not ask for the items unless a webhook wants them. */
  public void add(Event event, Supplier<Stream<Item>> items) {
    long[] webhooks =
        subscriptions.stream()
            .filter(webhook -> webhook.events().contains(event))
            .mapToLong(Subscription::id)
            .toArray();
    if (webhooks.length > 0) {
      add(webhooks, event.text(), items.get().iterator());
    }
  }

  private void add(long[] webhooks, String type, Iterator<Item> items) {
    while (items.hasNext()) {
      var links = LongStream.builder();
      var bodies = new ArrayList<String>();
      for (int length = 0; length < CHARACTERS_AT_ONCE && items.hasNext(); ) {
        Item item = items.next();
        String body = body(type, item.data());
        links.add(item.linkId());
        bodies.add(body);
        length += body.length();
      }
      jdbc.sql(INSERT)
          .param("type", type)
          .param("now", Timestamps.sql(Times.now(clock)))
          .param("links", links.build().toArray())
          .param("bodies", bodies.toArray(String[]::new))
          .param("webhooks", webhooks)
          .update();
    }
  }

  /** What a receiver gets. */
  public String body(String type, Object data) {
    return json.writeValueAsString(new Body(type, Times.now(clock), data));
  }

  /** Removes the events that show these links, sent or not. */
  public void erase(Set<Long> linkIds) {
    jdbc.sql("delete from webhook_messages where link_id = " + IndexLookups.ANY_ID)
        .param(linkIds.stream().mapToLong(Long::longValue).toArray())
        .update();
  }
}

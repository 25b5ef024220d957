package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import dev.enlace.cache.LinkKey;
import dev.enlace.domain.Domains;
import dev.enlace.outbox.Event;
import dev.enlace.outbox.Outbox;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Tells webhooks of links, in the transaction that makes or changes them. */
@Component
class LinkEvents {
  private final LinkRepository links;
  private final Outbox outbox;
  private final LinkStatuses statuses;
  private final Domains domains;
  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;

  LinkEvents(
      LinkRepository links,
      Outbox outbox,
      LinkStatuses statuses,
      Domains domains,
      JdbcClient jdbc,
      TransactionTemplate transaction) {
    this.links = links;
    this.outbox = outbox;
    this.statuses = statuses;
    this.domains = domains;
    this.jdbc = jdbc;
    this.transaction = transaction;
  }

  /** As {@link LinkRepository#insertWhereFree}, with an event for each link that is made. */
  Map<LinkKey, Long> insertWhereFree(Map<LinkKey, ValidatedLink> wanted) {
    if (!outbox.wants(Event.LINK_CREATED)) {
      return links.insertWhereFree(wanted);
    }
    return requireNonNull(
        transaction.execute(
            status -> {
              Map<LinkKey, Long> ids = links.insertWhereFree(wanted);
              outbox.add(
                  Event.LINK_CREATED,
                  () ->
                      ids.entrySet().stream()
                          .sorted(Map.Entry.comparingByValue())
                          .map(
                              made ->
                                  item(
                                      requireNonNull(wanted.get(made.getKey()))
                                          .stored(made.getValue(), made.getKey().code()))));
              return ids;
            }));
  }

  void changed(StoredLink before, StoredLink after) {
    boolean erased = after.takedown().isErased();
    if (erased) {
      outbox.erase(after.id());
    }
    boolean deleted = erased || (after.takedown().deleted() && !before.takedown().deleted());
    outbox.add(deleted ? Event.LINK_DELETED : Event.LINK_UPDATED, () -> Stream.of(item(after)));
  }

  /** For links that a statement has just edited. */
  void edited(long[] ids) {
    outbox.add(
        Event.LINK_UPDATED,
        () ->
            jdbc
                .sql(
                    "select "
                        + LinkRows.COLUMNS
                        + ", t.clicks from "
                        + LinkRows.WITH_TOTALS
                        + " where l.id = any (?) order by l.id")
                .param(ids)
                .query((row, n) -> LinkRows.read(row))
                .list()
                .stream()
                .map(this::item));
  }

  private Outbox.Item item(StoredLink link) {
    return new Outbox.Item(
        link.id(), LinkJson.of(statuses.view(link), domains.byId(link.key().domainId())));
  }
}

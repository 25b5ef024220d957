package dev.enlace.link;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.enlace.problem.Problem;
import dev.enlace.problem.Texts;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;
import org.springframework.util.StringUtils;

/**
 * Lists links. A cursor names a place in the order, so the last page costs the same as the first.
 */
@Service
public class LinkSearch {
  private static final int USUAL_LIMIT = 50;
  private static final int MOST = 1000;

  /** What to list, as the client gave it. An empty value is the same as none. */
  public record Request(
      @Nullable String status,
      @Nullable String owner,
      @Schema(allowableValues = {"newest", "oldest"}) @Nullable String sort,
      @Nullable Integer limit,
      @Nullable String cursor) {}

  /** {@code nextCursor} is null on the last page. */
  public record Page(List<LinkView> items, @Nullable String nextCursor) {}

  private final JdbcClient jdbc;
  private final Statuses statuses;
  private final TransactionTemplate transaction;
  private final Clock clock;

  LinkSearch(JdbcClient jdbc, Statuses statuses, TransactionTemplate transaction, Clock clock) {
    this.jdbc = jdbc;
    this.statuses = statuses;
    this.transaction = transaction;
    this.clock = clock;
  }

  public Page list(Actor actor, Request request) {
    int limit = requireNonNullElse(request.limit(), USUAL_LIMIT);
    if (limit < 1 || limit > MOST) {
      throw Problem.invalid("limit", "must be from 1 to " + MOST + ".");
    }
    Ordering order = Texts.choice(request.sort(), "sort", Ordering.NEWEST);
    LinkQuery query = order.after(request.cursor(), filters(actor, request));
    List<LinkView> found = find(query, order.sql(), limit + 1);
    return found.size() <= limit
        ? new Page(found, null)
        : new Page(found.subList(0, limit), order.cursorAt(found.get(limit - 1)));
  }

  private LinkQuery filters(Actor actor, Request request) {
    Status status =
        StringUtils.hasText(request.status())
            ? Texts.choice(request.status(), "status", Status.ACTIVE)
            : null;
    return new LinkQuery()
        .and("l.owner = :account", "account", actor.confinedTo())
        .and("l.owner = :owner", "owner", Texts.optional(request.owner(), "owner", 100))
        .withStatus(status, clock.instant());
  }

  private List<LinkView> find(LinkQuery query, String order, int limit) {
    String sql =
        LinkRows.SELECT + " where " + query.where() + " order by " + order + " limit " + limit;
    return requireNonNull(
        transaction.execute(
            status -> {
              // The best index depends on the values. Postgres gives up before the driver's socket
              // does.
              jdbc.sql(
                      "set local plan_cache_mode = force_custom_plan; set local jit = off; set"
                          + " local statement_timeout = 3500")
                  .update();
              return jdbc.sql(sql)
                  .params(query.parameters())
                  .query((row, n) -> statuses.view(LinkRows.read(row)))
                  .list();
            }));
  }
}

package dev.enlace.link.erasure;

import static java.util.Objects.requireNonNull;

import dev.enlace.identity.account.Actor;
import dev.enlace.identity.audit.Audit;
import dev.enlace.link.domain.Domains;
import dev.enlace.link.search.LinkQuery;
import dev.enlace.link.search.LinkSearch;
import dev.enlace.link.search.LinkSql;
import dev.enlace.link.search.Selection;
import dev.enlace.platform.postgres.ReadOnlyQueries;
import dev.enlace.platform.postgres.Timestamps;
import dev.enlace.platform.problem.ErrorCode;
import dev.enlace.platform.problem.Problem;
import dev.enlace.platform.text.Times;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

/** Counts, starts and stops erasures. Each is a row, which {@link ErasureRunner} works through. */
@Service
public class Erasures {
  private static final int MAX_RUNNING = 20;
  private static final int MAX_LISTED = 100;

  private final JdbcClient jdbc;
  private final LinkSearch search;
  private final ReadOnlyQueries queries;
  private final TransactionTemplate transaction;
  private final Domains domains;
  private final Audit audit;
  private final Clock clock;

  Erasures(
      JdbcClient jdbc,
      LinkSearch search,
      ReadOnlyQueries queries,
      TransactionTemplate transaction,
      Domains domains,
      Audit audit,
      Clock clock) {
    this.jdbc = jdbc;
    this.search = search;
    this.queries = queries;
    this.transaction = transaction;
    this.domains = domains;
    this.audit = audit;
    this.clock = clock;
  }

  /** Counts the links that such a list holds, and unless it is a dry run, begins to erase them. */
  public Erasure start(
      Actor actor, Selection selection, LinkSearch.Request request, boolean dryRun) {
    actor.requireAdmin();
    Instant now = Times.now(clock);
    LinkQuery query = search.filters(actor, selection, request, now);
    long newest = jdbc.sql("select coalesce(max(id), 0) from links").query(Long.class).single();
    var filter = new ErasureFilter(selection, request, newest, ErasureFilter.meaningOf(query));
    if (filter.described().isEmpty()) {
      throw Problem.invalid("filter", "must narrow the links, as with a status, a tag or a date.");
    }
    long matched = count(query.madeUpTo(newest));
    if (dryRun) {
      return new Erasure(
          null, matched, 0, Erasure.State.COUNTED, filter.described(), actor.name(), now);
    }
    return requireNonNull(transaction.execute(status -> insert(actor, filter, matched, now)));
  }

  private long count(LinkQuery query) {
    return queries.read(
        reader ->
            reader
                .sql("select count(*) from " + LinkSql.WITH_TOTALS + " where " + query.where())
                .params(query.parameters())
                .query(Long.class)
                .single());
  }

  private Erasure insert(Actor actor, ErasureFilter filter, long matched, Instant now) {
    Erasure erasure =
        jdbc.sql(
                """
                insert into erasures (filter, started_by, started_at, status, matched) select ?::jsonb, ?, ?, 'RUNNING', ?
                where (select count(*) from erasures where status = 'RUNNING' and domain_id is null) < ? returning *
                """)
            .params(
                JsonMapper.shared().writeValueAsString(filter),
                actor.name(),
                requireNonNull(Timestamps.sql(now)),
                matched,
                MAX_RUNNING)
            .query(this::read)
            .optional()
            .orElseThrow(
                () ->
                    new Problem(
                        ErrorCode.LIMIT_REACHED,
                        MAX_RUNNING + " erasures are running. Wait for one, or stop it."));
    audit.record(
        actor.name(),
        "erasure.started",
        String.valueOf(erasure.id()),
        matched + " with " + filter.described());
    return erasure;
  }

  public Erasure get(Actor actor, long id) {
    actor.requireAdmin();
    return jdbc.sql("select * from erasures where id = ?")
        .param(id)
        .query(this::read)
        .optional()
        .orElseThrow(() -> new Problem(ErrorCode.NOT_FOUND, "No erasure has the id " + id + "."));
  }

  /** Those that are running, and then the latest. */
  public List<Erasure> list(Actor actor) {
    actor.requireAdmin();
    return jdbc.sql(
            "select * from erasures order by status <> 'RUNNING', started_at desc, id desc limit ?")
        .param(MAX_LISTED)
        .query(this::read)
        .list();
  }

  /** No link is erased by it once this has returned. */
  public Erasure stop(Actor actor, long id) {
    if (get(actor, id).startedBy() == null) {
      throw new Problem(
          ErrorCode.INVALID_REQUEST,
          "This erasure follows its domain's erase_expired_after. Clear that to stop it.");
    }
    audit.recordUpdate(
        actor.name(),
        "erasure.stopped",
        Long.toString(id),
        null,
        jdbc.sql("update erasures set status = 'STOPPED' where id = ? and status = 'RUNNING'")
            .param(id));
    return get(actor, id);
  }

  static @Nullable ErasureFilter filterIn(ResultSet row) throws SQLException {
    String json = row.getString("filter");
    return json == null ? null : JsonMapper.shared().readValue(json, ErasureFilter.class);
  }

  private Erasure read(ResultSet row, int number) throws SQLException {
    ErasureFilter filter = filterIn(row);
    return new Erasure(
        row.getLong("id"),
        row.getObject("matched", Long.class),
        row.getLong("erased"),
        Erasure.State.valueOf(row.getString("status")),
        filter == null
            ? "expired on " + domains.byId(row.getInt("domain_id")).host()
            : filter.described(),
        row.getString("started_by"),
        requireNonNull(Timestamps.read(row, "started_at")));
  }
}

package dev.enlace.http.listing;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.identity.account.Actor;
import dev.enlace.link.model.LinkStatuses;
import dev.enlace.link.model.LinkView;
import dev.enlace.link.model.StoredLink;
import dev.enlace.link.search.LinkQuery;
import dev.enlace.link.search.LinkSearch;
import dev.enlace.link.search.LinkSql;
import dev.enlace.link.settings.LinkValidator;
import dev.enlace.link.settings.SettingFields;
import dev.enlace.platform.limit.MemoryBudget;
import dev.enlace.platform.postgres.ReadOnlyQueries;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/**
 * Each call counts or sorts all that it is asked about, so its cost grows with the number of links,
 * up to the limit of {@link ReadOnlyQueries}. The API's own lists use cursors instead.
 */
@Service
public class Listings {
  public static final int MAX_TAGS = 10_000;
  private static final int ITEM_BYTES = 1500;
  private static final String TABLES = " from " + LinkSql.WITH_TOTALS + " where ";

  /** What links are sorted by. */
  public enum LinkOrder {
    CREATION(LinkSql.CREATED_AT),
    CODE(LinkSql.CODE),
    DESTINATION(LinkSql.LONG_URL),
    TITLE(LinkSql.TITLE),
    CLICKS("t.clicks"),
    PEOPLE("t.clicks - " + Visits.BOTS),
    RANDOM("random()");

    private final String sql;

    LinkOrder(String sql) {
      this.sql = sql;
    }
  }

  /** What tags are sorted by. */
  public enum TagOrder {
    NAME("lower(tag)"),
    LINKS("sum(links)"),
    CLICKS("sum(clicks)"),
    PEOPLE("sum(clicks - bots)");

    private final String sql;

    TagOrder(String sql) {
      this.sql = sql;
    }
  }

  /** A stretch of a sorted list. */
  public record Window<O>(O order, boolean descending, long offset, int limit) {
    private String sql(String first, String second) {
      return " order by %1$s %3$s, %2$s %3$s offset %4$d limit %5$d"
          .formatted(first, second, descending ? "desc" : "asc", offset, limit);
    }
  }

  /** A link and its clicks. */
  public record Listed(LinkView link, Visits visits) {}

  /** A tag, or with no name all links, and their clicks. */
  public record Group(String name, long links, Visits visits) {}

  private final LinkSearch search;
  private final LinkStatuses statuses;
  private final ReadOnlyQueries queries;
  private final JdbcClient jdbc;
  private final MemoryBudget memory;
  private final Clock clock;

  Listings(
      LinkSearch search,
      LinkStatuses statuses,
      ReadOnlyQueries queries,
      JdbcClient jdbc,
      MemoryBudget memory,
      Clock clock) {
    this.search = search;
    this.statuses = statuses;
    this.queries = queries;
    this.jdbc = jdbc;
    this.memory = memory;
    this.clock = clock;
  }

  public Slice<Listed> links(Actor actor, LinkFilter filter, Window<LinkOrder> window) {
    LinkQuery query = filter.query(actor, search, clock.instant());
    return queries.read(
        reader -> {
          long total =
              reader
                  .sql("select count(*)" + TABLES + query.where())
                  .params(query.parameters())
                  .query(Long.class)
                  .single();
          List<Long> ids =
              reader
                  .sql(
                      "select l.id"
                          + TABLES
                          + query.where()
                          + window.sql(window.order().sql, "l.id"))
                  .params(query.parameters())
                  .query((row, n) -> row.getLong(1))
                  .list();
          var byId = new HashMap<Long, Listed>();
          var bytes = new AtomicLong();
          reader
              .sql(
                  "select "
                      + LinkSql.COLUMNS
                      + ", "
                      + Visits.BOTS
                      + " as bots"
                      + TABLES
                      + "l.id = any (?)")
              .withFetchSize(100)
              .param(ids.stream().mapToLong(Long::longValue).toArray())
              .query(
                  row -> {
                    StoredLink link = LinkSql.read(row);
                    memory.reserve(
                        bytes.addAndGet(ITEM_BYTES + SettingFields.bytesOf(link.settings())));
                    byId.put(
                        link.id(),
                        new Listed(
                            statuses.view(link), new Visits(link.clicks(), row.getLong("bots"))));
                  });
          return new Slice<>(ids.stream().map(byId::get).toList(), total);
        });
  }

  public Visits visitsOf(Actor actor, LinkView link) {
    actor.requireReaderOf(link.ownership());
    return new Visits(
        link.clicks(),
        link.clicks() == 0
            ? 0
            : jdbc.sql("select " + Visits.BOTS + " from " + LinkSql.LINKS + " where l.id = ?")
                .param(link.id())
                .query(Long.class)
                .single());
  }

  /** All of the caller's links together. */
  public Group overall(Actor actor) {
    LinkQuery query = LinkFilter.NONE.query(actor, search, clock.instant());
    return queries.read(
        reader -> {
          long bots =
              reader
                  .sql(
                      "select coalesce(sum(r.clicks), 0) from click_rollups r join "
                          + LinkSql.LINKS
                          + " on l.id = r.link_id and l.shard = r.shard where r.bot and "
                          + query.where())
                  .params(query.parameters())
                  .query(Long.class)
                  .single();
          return reader
              .sql("select count(*), coalesce(sum(t.clicks), 0)" + TABLES + query.where())
              .params(query.parameters())
              .query((row, n) -> new Group("", row.getLong(1), new Visits(row.getLong(2), bots)))
              .single();
        });
  }

  /**
   * The tags that hold the text in any letter case. Without {@code clicks} it is quicker, and their
   * visits are 0.
   */
  public Slice<Group> tags(
      Actor actor, @Nullable String text, boolean clicks, Window<TagOrder> window) {
    LinkQuery query = LinkFilter.NONE.query(actor, search, clock.instant());
    memory.reserve((long) window.limit() * ITEM_BYTES / 4);
    // Many links have the same set of tags, so grouping by the set first leaves few to unnest.
    String tags =
        """
        select tag, sum(links), sum(clicks), sum(bots), count(*) over () from (
          select %1$s as tags, count(*) as links, %2$s %3$s %1$s <> '{}' and %4$s group by 1) sets, unnest(tags) tag
        where strpos(lower(tag), lower(:wanted)) > 0 group by tag
        """
            .formatted(
                LinkSql.TAGS,
                clicks
                    ? "sum(t.clicks) as clicks, coalesce(sum(b.clicks), 0) as bots"
                    : "0 as clicks, 0 as bots",
                TABLES.replace(
                    " where ",
                    " left join (select link_id, shard, sum(clicks) as clicks from click_rollups"
                        + " where bot group by 1, 2) b on b.link_id = l.id and b.shard = l.shard"
                        + " where "),
                query.where());
    String wanted = requireNonNullElse(LinkValidator.tag(text, "searchTerm"), "");
    return queries.read(
        reader -> {
          var total = new AtomicLong();
          List<Group> found =
              reader
                  .sql(tags + window.sql(window.order().sql, "tag"))
                  .params(query.parameters())
                  .param("wanted", wanted)
                  .query(
                      (row, n) -> {
                        total.set(row.getLong(5));
                        return new Group(
                            row.getString(1),
                            row.getLong(2),
                            new Visits(row.getLong(3), row.getLong(4)));
                      })
                  .list();
          return new Slice<>(
              found,
              found.isEmpty() && window.offset() > 0
                  ? reader
                      .sql("select count(*) from (" + tags + ") tags")
                      .params(query.parameters())
                      .param("wanted", wanted)
                      .query(Long.class)
                      .single()
                  : total.get());
        });
  }
}

package dev.enlace.listing;

import dev.enlace.account.Actor;
import dev.enlace.postgres.Timestamps;
import dev.enlace.search.LinkQuery;
import dev.enlace.search.LinkSearch;
import dev.enlace.search.Selection;
import dev.enlace.settings.LinkValidator;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Which of the caller's links that are not deleted a list holds. Null and empty values choose
 * nothing out.
 *
 * @param from the earliest time of creation, as {@code through} is the latest
 */
public record LinkFilter(
    @Nullable String words,
    @Nullable String domain,
    @Nullable String owner,
    TagSet with,
    TagSet without,
    @Nullable Instant from,
    @Nullable Instant through,
    boolean hideUsedUp,
    boolean hideExpired) {
  public static final LinkFilter NONE =
      new LinkFilter(null, null, null, TagSet.NONE, TagSet.NONE, null, null, false, false);

  /** Matches the links that have all of the tags, or else any. */
  public record TagSet(List<String> tags, boolean all) {
    static final TagSet NONE = new TagSet(List.of(), false);

    String condition(String parameter) {
      return "(l.tags <> '{}' and l.tags "
          + (all ? "@>" : "&&")
          + " cast(:"
          + parameter
          + " as text[]))";
    }

    String @Nullable [] names() {
      String[] names =
          tags.stream()
              .map(tag -> LinkValidator.tag(tag, "tags"))
              .filter(Objects::nonNull)
              .toArray(String[]::new);
      return names.length == 0 ? null : names;
    }
  }

  LinkQuery query(Actor actor, LinkSearch search, Instant now) {
    LinkQuery query =
        search
            .filters(
                actor,
                Selection.exactly(null, domain, owner, null),
                new LinkSearch.Request(words, null, null, null, null, null, null))
            .and(with.condition("with"), "with", with.names())
            .and("not " + without.condition("without"), "without", without.names())
            .and("l.created_at >= :from", "from", Timestamps.sql(from))
            .and(
                "date_trunc('second', l.created_at) <= :through",
                "through",
                Timestamps.sql(through))
            .and(
                "(l.expires_at is null or l.expires_at > :present)",
                "present",
                hideExpired ? Timestamps.sql(now) : null);
    return hideUsedUp ? query.and("(l.max_clicks is null or t.clicks < l.max_clicks)") : query;
  }
}

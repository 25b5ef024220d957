package dev.enlace.http.listing;

import dev.enlace.identity.account.Actor;
import dev.enlace.link.search.LinkQuery;
import dev.enlace.link.search.LinkSearch;
import dev.enlace.link.search.Selection;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which of the caller's links that are not deleted a list holds. A null or empty value does not
 * filter.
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
  }

  LinkQuery query(Actor actor, LinkSearch search, Instant now) {
    LinkQuery query =
        search
            .filters(
                actor,
                Selection.exactly(null, domain, owner, null),
                LinkSearch.Request.of(words, null))
            .tagged(with.tags(), with.all())
            .notTagged(without.tags(), without.all())
            .createdBetween(from, through)
            .unexpiredAt(hideExpired ? now : null);
    return hideUsedUp ? query.withClicksLeft() : query;
  }
}

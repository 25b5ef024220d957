package dev.enlace.link.domain;

import dev.enlace.identity.account.Actor;
import dev.enlace.link.code.CodeChoice;
import dev.enlace.link.code.CodeStyle;
import dev.enlace.link.code.IdGenerator;
import dev.enlace.platform.postgres.ReadOnlyQueries;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** Tells what a choice of codes would mean on a domain, with the links that it has now. */
@Service
public class Guessability {
  /** Past this, the count gives way to the planner's estimate. */
  private static final int MAX_COUNTED = 200_000;

  /**
   * The codes that new links would get, and the links that are there.
   *
   * @param style what codes would look like
   * @param crowded whether that is longer than was chosen
   */
  public record Outlook(CodeStyle style, boolean crowded, long links) {
    /** One in so many guesses finds a link, if all of them have this style. */
    public double guesses() {
      return Math.max(1, style.count() / (double) Math.max(1, links));
    }
  }

  private final Domains domains;
  private final IdGenerator ids;
  private final ReadOnlyQueries queries;

  Guessability(Domains domains, IdGenerator ids, ReadOnlyQueries queries) {
    this.domains = domains;
    this.ids = ids;
    this.queries = queries;
  }

  /** Null if neither the choice nor the domain names a style. */
  public @Nullable Outlook of(Actor actor, @Nullable String domain, CodeChoice choice) {
    actor.requireEditor();
    int domainId = domains.idOf(domain);
    CodeStyle chosen = domains.styleOn(domainId, choice, false);
    if (chosen == null) {
      return null;
    }
    CodeStyle style = ids.withRoom(chosen, domainId);
    return new Outlook(
        style, !style.equals(chosen), queries.readSmall(jdbc -> links(jdbc, domainId)));
  }

  private static long links(JdbcClient jdbc, int domainId) {
    long counted =
        jdbc.sql(
                "select count(*) from (select 1 from links where domain_id = ? limit ?) some_links")
            .params(domainId, MAX_COUNTED)
            .query(Long.class)
            .single();
    return counted < MAX_COUNTED
        ? counted
        : Math.max(
            counted,
            ReadOnlyQueries.expectedRows(
                jdbc, "select 1 from links where domain_id = :id", Map.of("id", domainId)));
  }
}

package dev.enlace.link;

import dev.enlace.destination.Destination;
import dev.enlace.domain.Domain;
import dev.enlace.postgres.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The SQL conditions that choose links, over {@code links l join click_totals t}. */
public final class LinkQuery {
  private static final String IN_BLOCK =
      "host_key(l.host) >= host_key(b.host) and host_key(l.host) < reverse(b.host) || '/'";
  private static final String UP =
      "not l.deleted and l.disabled_by is null and not exists (select from blocked_hosts b where "
          + IN_BLOCK
          + ")";

  private static final String UNEXPIRED = UP + " and (l.expires_at is null or l.expires_at > :now)";
  private static final String STARTED =
      UNEXPIRED + " and (l.starts_at is null or l.starts_at <= :now)";
  private static final String TEXT = "search_text(l.code, l.title, l.long_url)";
  private static final int MOST_WORDS = 8;

  private final List<String> conditions = new ArrayList<>(List.of("true"));
  private final Map<String, Object> parameters = new HashMap<>();

  /** Adds a condition with one parameter, unless the value is null. */
  public LinkQuery and(String condition, String name, @Nullable Object value) {
    if (value != null) {
      conditions.add(condition);
      parameters.put(name, value);
    }
    return this;
  }

  LinkQuery withTag(@Nullable String tag) {
    return and(
        "l.tags <> '{}' and l.tags @> array[cast(:tag as text)]", "tag", TermRules.tag(tag, "tag"));
  }

  LinkQuery onDomain(@Nullable Integer id) {
    boolean other = id != null && id != Domain.DEFAULT;
    return and(other ? "l.other_domain_id = :domain" : "l.domain_id = :domain", "domain", id);
  }

  /** Every word must occur in the code, title or destination, in any letter case. */
  LinkQuery withWords(@Nullable String text) {
    List<String> words = text == null ? List.of() : List.of(text.split(" +", MOST_WORDS));
    boolean allShort = words.stream().allMatch(word -> word.matches("[0-9A-Za-z]{1,2}"));
    for (String word : words) {
      var alternatives = new StringJoiner(" or ", "(", ")");
      for (String spelling : spellings(word, allShort)) {
        String name = "word" + parameters.size();
        parameters.put(name, "%" + spelling.replaceAll("[\\\\%_]", "\\\\$0") + "%");
        alternatives.add(TEXT + " like lower(:" + name + ")");
      }
      conditions.add(alternatives.toString());
    }
    return this;
  }

  /** The index finds one or two letters only at the start of a word. Destinations are encoded. */
  private static List<String> spellings(String word, boolean atWordStart) {
    return atWordStart
        ? Stream.of(" ", "/", "-", ".", "=", "_").map(before -> before + word).toList()
        : Stream.of(word, Destination.escape(word)).distinct().toList();
  }

  /** With no status, all but the deleted. */
  LinkQuery withStatus(@Nullable Status status, Instant now) {
    return and(status == null ? "not l.deleted" : condition(status), "now", Times.sql(now));
  }

  private static String condition(Status status) {
    return switch (status) {
      case DELETED -> "l.deleted";
      case DISABLED ->
          "not l.deleted and l.id in (select id from links where disabled_by is not null"
              + " union all select l.id from blocked_hosts b join links l on "
              + IN_BLOCK
              + ")";
      case EXPIRED -> UP + " and l.expires_at <= :now";
      case SCHEDULED -> UNEXPIRED + " and l.starts_at > :now";
      case USED_UP -> STARTED + " and l.max_clicks is not null and t.clicks >= l.max_clicks";
      case ACTIVE -> STARTED + " and (l.max_clicks is null or t.clicks < l.max_clicks)";
    };
  }

  public boolean isEverything() {
    return conditions.size() == 1;
  }

  public String where() {
    return String.join(" and ", conditions);
  }

  public Map<String, Object> parameters() {
    return parameters;
  }
}

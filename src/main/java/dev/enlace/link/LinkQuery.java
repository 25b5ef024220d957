package dev.enlace.link;

import dev.enlace.postgres.Times;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The SQL conditions that choose links, over {@code links l}. Values travel as parameters. */
final class LinkQuery {
  private static final String IN_BLOCK =
      "host_key(l.host) >= host_key(b.host) and host_key(l.host) < reverse(b.host) || '/'";
  private static final String UP =
      "not l.deleted and l.disabled_by is null and not exists (select from blocked_hosts b where "
          + IN_BLOCK
          + ")";

  private final List<String> conditions = new ArrayList<>(List.of("true"));
  private final Map<String, Object> parameters = new HashMap<>();

  /** Adds a condition with one parameter, unless the value is null. */
  LinkQuery and(String condition, String name, @Nullable Object value) {
    if (value != null) {
      conditions.add(condition);
      parameters.put(name, value);
    }
    return this;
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
      case ACTIVE -> UP + " and (l.expires_at <= :now) is not true";
    };
  }

  String where() {
    return String.join(" and ", conditions);
  }

  Map<String, Object> parameters() {
    return parameters;
  }
}

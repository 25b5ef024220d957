package dev.enlace.link.storage;

import dev.enlace.link.cache.LinkKey;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * A select about one key, which names it as {@code :domain} and {@code :key}. For several keys it
 * runs once for each within one statement, with the plan that it has for one. A join or {@code =
 * any} could keep a plan that reads the whole table, from when that was small.
 */
public final class KeyedSelect {
  /** The arrays are hidden in subqueries, or Postgres would plan again for each length. */
  private static final String FOR_EACH =
      """
      select found.*, wanted.place
      from unnest((select cast(:domains as int[])), (select cast(:keys as text[]))) with ordinality wanted (domain, key, place),
        lateral (select * from (%s) one offset 0) found
      """;

  /** Takes one row that the select gave for a key. */
  public interface Reader {
    void read(LinkKey key, ResultSet row) throws SQLException;
  }

  private final String one;
  private final String several;

  public KeyedSelect(String select) {
    this.one = select;
    this.several =
        FOR_EACH.formatted(
            select.replace(":domain", "wanted.domain").replace(":key", "wanted.key"));
  }

  /** Citus can run it for one key only. {@code more} has the select's other parameters. */
  public void run(JdbcClient jdbc, List<LinkKey> keys, Map<String, ?> more, Reader reader) {
    if (keys.size() == 1) {
      jdbc.sql(one)
          .params(LinkRows.parameters(keys.get(0)))
          .params(more)
          .query((RowCallbackHandler) row -> reader.read(keys.get(0), row));
    } else if (!keys.isEmpty()) {
      jdbc.sql(several)
          .param("domains", keys.stream().mapToInt(LinkKey::domainId).toArray())
          .param("keys", keys.stream().map(LinkKey::code).toArray(String[]::new))
          .params(more)
          .query((RowCallbackHandler) row -> reader.read(keys.get(row.getInt("place") - 1), row));
    }
  }
}

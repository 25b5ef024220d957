package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import dev.enlace.cache.Target;
import dev.enlace.postgres.ConnectionPool;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import tools.jackson.databind.json.JsonMapper;

class LinkStatementsImpl implements LinkStatements {
  /**
   * Ids follow the order given. Rows go in by key, so that two statements with keys in common
   * cannot deadlock.
   */
  private static final String INSERT =
      """
      insert into links (id, %1$s) overriding system value
      select * from (select nextval('links_id_seq'), %1$s from json_populate_recordset(null::links, ?::json)) r
      order by domain_id, code
      on conflict (domain_id, code) do nothing returning domain_id, code, id
      """
          .formatted(
              "domain_id, code, owner, fingerprint, created_at, long_url, host, title, tags,"
                  + " starts_at, expires_at, max_clicks, forward_query, permanent, disabled_by,"
                  + " reason, deleted, imported_clicks");

  private final JdbcClient jdbc;
  private final ConnectionPool pool;

  LinkStatementsImpl(JdbcClient jdbc, ConnectionPool pool) {
    this.pool = pool;
    this.jdbc = jdbc;
  }

  @Override
  public Optional<Target> findTarget(LinkKey key) {
    return pool.lookups()
        .sql("select " + Target.COLUMNS + " from links where domain_id = ? and code = ?")
        .params(key.domainId(), key.code())
        .query((row, n) -> Target.read(row))
        .optional();
  }

  @Override
  public Map<LinkKey, Long> insertWhereFree(Map<LinkKey, Draft> drafts) {
    var rows = new ArrayList<Map<String, @Nullable Object>>();
    drafts.forEach((key, draft) -> rows.add(columns(key, draft)));
    var ids = new HashMap<LinkKey, Long>();
    jdbc.sql(INSERT)
        .param(JsonMapper.shared().writeValueAsString(rows))
        .query(
            row -> {
              ids.put(new LinkKey(row.getInt(1), row.getString(2)), row.getLong(3));
            });
    return ids;
  }

  private static Map<String, @Nullable Object> columns(LinkKey key, Draft draft) {
    Standing standing = draft.standing();
    Map<String, @Nullable Object> row = draft.terms().fields();
    row.put("domain_id", key.domainId());
    row.put("code", key.code());
    row.put("owner", draft.owner());
    row.put("fingerprint", draft.fingerprint());
    row.put("created_at", draft.createdAt());
    row.put("host", draft.terms().host());
    row.put("disabled_by", standing.disabledBy() == null ? null : standing.disabledBy().name());
    row.put("reason", standing.reason());
    row.put("deleted", standing.deleted());
    row.put("imported_clicks", draft.importedClicks());
    row.values().removeIf(Objects::isNull);
    return row;
  }

  @Override
  public void lock(UUID value) {
    jdbc.sql("select pg_advisory_xact_lock(?)")
        .param(value.getMostSignificantBits())
        .query()
        .singleRow();
  }
}

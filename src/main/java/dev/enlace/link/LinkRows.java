package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import dev.enlace.cache.LinkKey;
import dev.enlace.postgres.Times;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;

/** Reads links in plain SQL, for the lists that are too particular or too long for JPA. */
final class LinkRows {
  private LinkRows() {}

  static StoredLink read(ResultSet row) throws SQLException {
    String disabledBy = row.getString("disabled_by");
    return new StoredLink(
        row.getLong("id"),
        new LinkKey(row.getInt("domain_id"), row.getString("code")),
        row.getInt("version"),
        row.getString("owner"),
        requireNonNull(Times.read(row, "created_at")),
        new Terms(
            row.getString("long_url"),
            row.getString("host"),
            row.getString("title"),
            List.of((String[]) row.getArray("tags").getArray()),
            Times.read(row, "starts_at"),
            Times.read(row, "expires_at"),
            row.getObject("max_clicks", Long.class),
            row.getBoolean("forward_query"),
            row.getBoolean("permanent")),
        new Standing(
            disabledBy == null ? null : Standing.Authority.valueOf(disabledBy),
            row.getString("reason"),
            row.getBoolean("deleted")),
        row.getLong("clicks"));
  }
}

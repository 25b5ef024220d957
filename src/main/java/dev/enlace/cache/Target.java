package dev.enlace.cache;

import dev.enlace.postgres.Times;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * All that a redirect needs to know of one version of a link.
 *
 * @param host the destination's host, in its canonical spelling
 * @param limited whether it has {@code max_clicks}, so that only Postgres knows if any are left
 */
public record Target(
    long id,
    int version,
    String url,
    String host,
    @Nullable Instant startsAt,
    @Nullable Instant expiresAt,
    boolean limited,
    boolean forwardQuery,
    boolean permanent,
    boolean disabled,
    boolean deleted) {
  /** The columns of {@code links} that {@link #read} needs. */
  public static final String COLUMNS =
      "id, version, long_url, host, starts_at, expires_at, max_clicks, forward_query, permanent,"
          + " disabled_by, deleted";

  public static Target read(ResultSet row) throws SQLException {
    return new Target(
        row.getLong("id"),
        row.getInt("version"),
        row.getString("long_url"),
        row.getString("host"),
        Times.read(row, "starts_at"),
        Times.read(row, "expires_at"),
        row.getObject("max_clicks") != null,
        row.getBoolean("forward_query"),
        row.getBoolean("permanent"),
        row.getString("disabled_by") != null,
        row.getBoolean("deleted"));
  }
}

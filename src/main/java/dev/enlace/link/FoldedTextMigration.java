package dev.enlace.link;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import org.flywaydb.core.api.MigrationVersion;
import org.flywaydb.core.api.migration.Context;
import org.flywaydb.core.api.migration.JavaMigration;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Schema version 11: fills {@code folded_text} for the links that were made without it. Never edit
 * it.
 */
@Component
class FoldedTextMigration implements JavaMigration {
  private static final int ROWS_AT_ONCE = 500;
  private static final String CANDIDATES =
      """
      select id, version, code, title, tags, long_url, host from links
      where concat(code, title, tags) !~ '^[ -~]*$' or host like '%xn--%' or long_url ~ '%[89a-fA-F]'
      """;

  @Override
  public MigrationVersion getVersion() {
    return MigrationVersion.fromVersion("11");
  }

  @Override
  public String getDescription() {
    return "fill folded text";
  }

  @Override
  public @Nullable Integer getChecksum() {
    return null;
  }

  @Override
  public boolean canExecuteInTransaction() {
    return true;
  }

  @Override
  public void migrate(Context context) throws SQLException {
    Connection connection = context.getConnection();
    try (PreparedStatement read = connection.prepareStatement(CANDIDATES);
        PreparedStatement write =
            connection.prepareStatement(
                "update links set folded_text = ? where id = ? and version = ?")) {
      read.setFetchSize(ROWS_AT_ONCE);
      try (ResultSet row = read.executeQuery()) {
        while (row.next()) {
          List<String> tags = List.of((String[]) row.getArray("tags").getArray());
          write.setString(
              1,
              FoldedText.of(
                  row.getString("code"),
                  row.getString("title"),
                  tags,
                  row.getString("long_url"),
                  row.getString("host")));
          write.setLong(2, row.getLong("id"));
          write.setInt(3, row.getInt("version"));
          write.addBatch();
          if (row.getRow() % ROWS_AT_ONCE == 0) {
            write.executeBatch();
          }
        }
      }
      write.executeBatch();
    }
  }
}

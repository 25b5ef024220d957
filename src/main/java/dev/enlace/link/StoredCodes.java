package dev.enlace.link;

import dev.enlace.code.TakenCodes;
import java.util.Collection;
import java.util.Set;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

@Component
class StoredCodes implements TakenCodes {
  private final JdbcClient jdbc;

  StoredCodes(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  @Override
  public Set<String> takenAmong(Collection<String> candidates) {
    // One index probe for each code, whatever the planner believes about the table's size.
    return jdbc.sql(
            """
            select c from unnest(?::text[]) c, domains d,
              lateral (select from links where domain_id = d.id and code = c limit 1) l
            """)
        .param(candidates.toArray(String[]::new))
        .query((row, n) -> row.getString(1))
        .set();
  }
}

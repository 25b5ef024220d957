package dev.enlace.click;

import dev.enlace.postgres.DatabaseGate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Counts the clicks of limited links in Postgres at once: the row's lock makes the limit exact. */
@Component
public class ClickLimits {
  private static final String ANY_LEFT =
      "t.link_id = ? and l.id = t.link_id and (l.max_clicks is null or t.clicks < l.max_clicks)";

  private final JdbcClient jdbc;
  private final DatabaseGate gate;

  ClickLimits(JdbcClient jdbc, DatabaseGate gate) {
    this.jdbc = jdbc;
    this.gate = gate;
  }

  /** Uses up one click, or returns false if none is left. */
  public boolean spend(long linkId) {
    return gate.pass(
        () ->
            jdbc.sql("update click_totals t set clicks = clicks + 1 from links l where " + ANY_LEFT)
                    .param(linkId)
                    .update()
                == 1);
  }

  public boolean hasAnyLeft(long linkId) {
    return gate.pass(
        () ->
            jdbc.sql("select exists (select from click_totals t, links l where " + ANY_LEFT + ")")
                .param(linkId)
                .query(Boolean.class)
                .single());
  }
}

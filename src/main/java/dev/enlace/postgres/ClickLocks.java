package dev.enlace.postgres;

import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * The locks around stored clicks, each until its transaction ends. Merges share them, and so never
 * wait for each other. The first release takes the one on rollups to write them, which keeps it
 * apart from merges during an upgrade.
 */
public final class ClickLocks {
  private static final String ROLLUPS = "(1, 1)";
  private static final String TOTALS = "(1, 3)";

  private ClickLocks() {}

  /** Says whether the merge may go ahead. */
  public static boolean tryToMerge(JdbcClient jdbc, boolean rollups) {
    return jdbc.sql("select pg_try_advisory_xact_lock_shared" + (rollups ? ROLLUPS : TOTALS))
        .query(Boolean.class)
        .single();
  }

  public static void excludeMergesOfRollups(JdbcClient jdbc) {
    jdbc.sql("select pg_advisory_xact_lock" + ROLLUPS).query().singleRow();
  }

  public static void excludeMerges(JdbcClient jdbc) {
    jdbc.sql("select pg_advisory_xact_lock" + ROLLUPS + ", pg_advisory_xact_lock" + TOTALS)
        .query()
        .singleRow();
  }
}

package dev.enlace.support;

/** Edits links in bulk, with the history rows that the API would write. */
public final class Edits {
  private Edits() {}

  /** Makes links with the codes bulk1, bulk2 and so on. */
  public static void makeLinks(Database database, int count) {
    database.run(
        "insert into links (domain_id, code, long_url, host, fingerprint, created_at) select 1,"
            + " 'bulk' || n, 'https://example.com/', 'example.com', gen_random_uuid(), now() from"
            + " generate_series(1, "
            + count
            + ") n");
  }

  /** Disables those links in one transaction. */
  public static void disableAll(Database database) {
    database.run(
        """
        with changed as (update links set version = version + 1, disabled_by = 'ADMIN' where code like 'bulk%' returning id, version)
        insert into link_history (link_id, version, at, action, before, after) select id, version, now(), 'disabled', '{}', '{}' from changed
        """);
  }
}

package dev.enlace.support;

/** Edits links in bulk, with the history rows that the API would write. */
public final class Edits {
  private Edits() {}

  /** Makes links with the codes bulk1, bulk2 and so on. */
  public static void makeLinks(Database database, int count) {
    database.run(
        """
        with made as (
          insert into links (id, shard, domain_id, code, long_url, host, fingerprint, created_at) overriding system value
          select nextval('links_id_seq'), shard_of('bulk' || n), 1, 'bulk' || n, 'https://example.com/', 'example.com', gen_random_uuid(), now() from generate_series(1, %d) n
          returning id, shard)
        insert into click_totals select id, 0, shard from made where is_distributed()
        """
            .formatted(count));
  }

  /** Disables those links in one transaction. */
  public static void disableAll(Database database) {
    database.run(
        """
        with changed as (update links set version = version + 1, disabled_by = 'ADMIN' where code like 'bulk%' returning id, version, code)
        insert into link_history (link_id, version, at, action, before, after, domain_id, codes) select id, version, now(), 'disabled', '{}', '{}', 1, array[code] from changed
        """);
  }
}

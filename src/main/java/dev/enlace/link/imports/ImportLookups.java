package dev.enlace.link.imports;

import dev.enlace.link.imports.ImportCandidates.Candidate;
import dev.enlace.link.model.StoredLink;
import dev.enlace.link.storage.ExternalIds;
import dev.enlace.link.storage.LinkRows;
import dev.enlace.platform.postgres.IndexLookups;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** Finds the stored links that an import's rows stand for. */
@Component
class ImportLookups {
  private static final String SELECT =
      "select k.n, "
          + LinkRows.COLUMNS
          + ", fingerprint, "
          + LinkRows.TOTALS
          + " from "
          + LinkRows.WITH_TOTALS
          + " join unnest(:places, :ids) k (n, wanted) on l.id = k.wanted";

  /** An exact spelling sorts last, and so replaces a match in another letter case. */
  private static final String BY_CODE =
      """
      select k.n, coalesce(l.points_to, l.id) from links l
      join unnest(?::int[], ?::text[], ?::boolean[]) with ordinality k (domain_id, code, caseless, n)
        on l.domain_id = k.domain_id and fold_case(l.code) collate "C" = fold_case(k.code) and (l.code = k.code or k.caseless)
      order by l.code = k.code
      """;

  /** The former fingerprints come first, and count only where the present one finds nothing. */
  private static final String BY_FINGERPRINT =
      """
      select k.n, l.id from unnest(?::uuid[], ?::int[]) with ordinality k (fingerprint, n, rank)
      join links l on l.fingerprint = k.fingerprint order by k.rank, l.id desc
      """;

  /** What resets and lower imported totals have taken from each link. */
  private static final String REMOVED_CLICKS =
      """
      select link_id, sum(greatest(0, (before ->> 'clicks')::bigint, (before ->> 'imported_clicks')::bigint - (after ->> 'imported_clicks')::bigint))
      from link_history where link_id = any (?) group by link_id
      """;

  /**
   * A stored link.
   *
   * @param removedClicks what its total has lost. Read only where a row's total may be from here
   */
  record Match(StoredLink link, UUID fingerprint, long removedClicks) {}

  private final JdbcClient jdbc;
  private final IndexLookups probes;

  private final ExternalIds externalIds;

  ImportLookups(JdbcClient jdbc, IndexLookups probes, ExternalIds externalIds) {
    this.externalIds = externalIds;
    this.jdbc = jdbc;
    this.probes = probes;
  }

  /** By their places in the list. The links must all have codes or all lack them. */
  Map<Integer, Match> find(List<Candidate> links) {
    return probes.run(
        () -> {
          Map<Integer, Long> ids = byExternalId(links);
          (links.get(0).code() != null
                  ? jdbc.sql(BY_CODE)
                      .param(links.stream().mapToInt(link -> link.validated().domainId()).toArray())
                      .param(links.stream().map(Candidate::code).toArray(String[]::new))
                      .param(
                          links.stream()
                              .map(link -> link.validated().caseless())
                              .toArray(Boolean[]::new))
                  : jdbc.sql(BY_FINGERPRINT)
                      .param(
                          Stream.concat(
                                  links.stream().map(link -> link.formerFingerprint()),
                                  links.stream().map(link -> link.validated().fingerprint()))
                              .toArray(UUID[]::new))
                      .param(
                          IntStream.range(0, 2 * links.size())
                              .map(rank -> 1 + rank % links.size())
                              .toArray()))
              .query(
                  row -> {
                    ids.put(row.getInt(1) - 1, row.getLong(2));
                  });
          return ids.isEmpty() ? Map.of() : read(ids, removedClicks(links, ids));
        });
  }

  /** A match by code or fingerprint replaces one of these. */
  private Map<Integer, Long> byExternalId(List<Candidate> links) {
    List<ExternalIds.@Nullable Key> keys =
        links.stream()
            .<ExternalIds.@Nullable Key>map(link -> link.validated().externalKey())
            .toList();
    Map<ExternalIds.Key, Long> found =
        externalIds.linkIds(keys.stream().filter(Objects::nonNull).toList());
    var ids = new TreeMap<Integer, Long>();
    for (int i = 0; i < keys.size(); i++) {
      Long id = found.get(keys.get(i));
      if (id != null) {
        ids.put(i, id);
      }
    }
    return ids;
  }

  private Map<Long, Long> removedClicks(List<Candidate> links, Map<Integer, Long> ids) {
    var removed = new HashMap<Long, Long>();
    if (links.stream().anyMatch(link -> link.imported().clicksFrom() == null)) {
      jdbc.sql(REMOVED_CLICKS)
          .param(ids.values().stream().mapToLong(Long::longValue).toArray())
          .query(
              row -> {
                removed.put(row.getLong(1), row.getLong(2));
              });
    }
    return removed;
  }

  private Map<Integer, Match> read(Map<Integer, Long> ids, Map<Long, Long> removedClicks) {
    var found = new TreeMap<Integer, Match>();
    jdbc.sql(SELECT)
        .param("places", ids.keySet().stream().mapToInt(Integer::intValue).toArray())
        .param("ids", ids.values().stream().mapToLong(Long::longValue).toArray())
        .query(
            row -> {
              StoredLink link = LinkRows.read(row);
              found.put(
                  row.getInt("n"),
                  new Match(
                      link,
                      row.getObject("fingerprint", UUID.class),
                      removedClicks.getOrDefault(link.id(), 0L)));
            });
    return found;
  }
}

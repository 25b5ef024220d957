package dev.enlace.link;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.account.Actor;
import dev.enlace.link.ImportCandidates.Candidate;
import dev.enlace.link.ImportResult.Outcome;
import dev.enlace.problem.Problem;
import dev.enlace.settings.SettingFields;
import dev.enlace.settings.SettingsInput;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Compares imported links with those that are stored, and brings those up to date. */
@Component
class ImportMatches {
  private static final String CLICKS = "clicks";
  private static final String DISABLED = "disabled";
  private static final String EARLIER_ROW = "An earlier row of the file has the same code.";

  /** Stored links may be far larger than the rows that name them. */
  private static final int READ_AT_ONCE = 250;

  /** How far one creation time can move with the zone that it is read in. */
  private static final Duration ZONES_APART = Duration.ofHours(26);

  private static final String SELECT =
      """
      select k.n, l.* from %%s, lateral (
        select %s, fingerprint, imported_clicks, coalesce((select clicks from click_totals where link_id = id), 0) as clicks
        from links where id = (%%s) limit 1) l
      """
          .formatted(LinkRows.COLUMNS);
  private static final String BY_CODE =
      SELECT.formatted(
          "unnest(?::int[], ?::text[]) with ordinality k (domain_id, code, n)",
          """
          select coalesce(points_to, id) from links
          where domain_id = k.domain_id and without_case(code) collate "C" = without_case(k.code)
            and (code = k.code or (select ignore_case from domains where id = k.domain_id))
          order by code = k.code desc limit 1
          """);
  private static final String BY_FINGERPRINT =
      SELECT.formatted(
          "unnest(?::uuid[], ?::uuid[]) with ordinality k (present, former, n)",
          "select coalesce((select id from links where fingerprint = k.present limit 1), (select id"
              + " from links where fingerprint = k.former and k.former <> k.present limit 1))");

  private static final String SET_IMPORTED_CLICKS =
      """
      with chosen as (
        select l.id, l.imported_clicks as old, c.clicks from links l join unnest(:ids, :clicks) c (id, clicks) using (id)
        where l.id = any (:ids) and not deleted and imported_clicks <> c.clicks order by l.id for update of l)
      update links l set imported_clicks = c.clicks, version = version + 1 from chosen c where l.id = c.id and l.id = any (:ids)
      returning l.id, l.version, c.old, c.clicks
      """;

  /** In the order of the ids, as the writers of clicks lock them. */
  private static final String ADD_TO_TOTALS =
      """
      insert into click_totals as t select * from unnest(?::bigint[], ?::bigint[]) order by 1
      on conflict (link_id) do update set clicks = greatest(0, t.clicks + excluded.clicks)
      """;

  private record Match(StoredLink link, UUID fingerprint, long importedClicks) {}

  private record Total(long id, int version, long old, long clicks) {}

  private final JdbcClient jdbc;
  private final LinkChanges changes;
  private final LinkPolicy policy;
  private final HistoryWriter history;
  private final TransactionTemplate transaction;

  ImportMatches(
      JdbcClient jdbc,
      LinkChanges changes,
      LinkPolicy policy,
      HistoryWriter history,
      TransactionTemplate transaction) {
    this.jdbc = jdbc;
    this.changes = changes;
    this.policy = policy;
    this.history = history;
    this.transaction = transaction;
  }

  /** Fills in the result of each link that has none yet and is stored. */
  void settle(Actor actor, List<Candidate> group, ImportResult[] results, LinkImports.Mode mode) {
    List<Integer> open =
        IntStream.range(0, group.size()).filter(i -> results[i] == null).boxed().toList();
    for (int from = 0; from < open.size(); from += READ_AT_ONCE) {
      List<Integer> places = open.subList(from, Math.min(open.size(), from + READ_AT_ONCE));
      var totals = new HashMap<Long, Long>();
      find(places.stream().map(group::get).toList())
          .forEach(
              (n, match) -> {
                Candidate candidate = group.get(places.get(n));
                ImportResult result = compare(actor, candidate, match, mode.update());
                if (result.outcome() == Outcome.UPDATED) {
                  result = apply(actor, candidate, match.link(), result, mode.dryRun());
                  if (!mode.dryRun()
                      && result.outcome() == Outcome.UPDATED
                      && result.differences().contains(CLICKS)) {
                    totals.put(match.link().id(), candidate.validated.importedClicks());
                  }
                }
                results[places.get(n)] = result;
              });
      if (!totals.isEmpty()) {
        transaction.executeWithoutResult(status -> setImportedClicks(actor, totals));
      }
    }
  }

  /** For a dry run, of a link that is not stored. */
  static ImportResult predict(Candidate candidate) {
    return switch (candidate.repeat) {
      case NONE -> ImportResult.of(Outcome.CREATED, 0);
      case SAME -> ImportResult.of(Outcome.UNCHANGED, 0);
      case OTHER_SETTINGS -> new ImportResult(Outcome.DIFFERING, 0, List.of(), EARLIER_ROW);
      case OTHER_DESTINATION ->
          new ImportResult(Outcome.TAKEN, 0, List.of("long_url"), EARLIER_ROW);
    };
  }

  private Map<Integer, Match> find(List<Candidate> links) {
    JdbcClient.StatementSpec query =
        links.get(0).code() != null
            ? jdbc.sql(BY_CODE)
                .param(links.stream().mapToInt(link -> link.validated.domainId()).toArray())
                .param(links.stream().map(Candidate::code).toArray(String[]::new))
            : jdbc.sql(BY_FINGERPRINT)
                .param(
                    links.stream().map(link -> link.validated.fingerprint()).toArray(UUID[]::new))
                .param(links.stream().map(link -> link.formerFingerprint).toArray(UUID[]::new));
    var found = new TreeMap<Integer, Match>();
    query.query(
        row -> {
          found.put(
              row.getInt("n") - 1,
              new Match(
                  LinkRows.read(row),
                  row.getObject("fingerprint", UUID.class),
                  row.getLong("imported_clicks")));
        });
    return found;
  }

  private static ImportResult compare(
      Actor actor, Candidate candidate, Match match, boolean update) {
    StoredLink stored = match.link();
    Takedown wanted = candidate.validated.takedown();
    if (stored.takedown().isErased() || wanted.isErased()) {
      return ImportResult.of(
          stored.takedown().isErased()
              ? wanted.isErased() ? Outcome.UNCHANGED : Outcome.RETIRED
              : Outcome.TAKEN,
          0);
    }
    boolean mine = actor.mayEdit(stored.ownership());
    Instant created = candidate.imported.createdAt();
    boolean bornTogether =
        created != null
            && Duration.between(created, stored.createdAt()).abs().compareTo(ZONES_APART) <= 0;
    // The fingerprint still matches after an edit here.
    boolean same =
        candidate.code() == null
            || match.fingerprint().equals(candidate.validated.fingerprint())
            || (mine
                && (bornTogether
                    || stored.settings().longUrl().equals(candidate.settings().longUrl())));
    if (!same && (!mine || created != null || stored.takedown().deleted())) {
      return ImportResult.of(stored.takedown().deleted() ? Outcome.RETIRED : Outcome.TAKEN, 0);
    }
    if (!mine) {
      return ImportResult.of(Outcome.UNCHANGED, 0);
    }
    List<String> differences = differences(candidate, match);
    if (stored.takedown().deleted()) {
      return wanted.deleted()
          ? ImportResult.of(Outcome.UNCHANGED, stored.id())
          : new ImportResult(
              Outcome.DIFFERING,
              stored.id(),
              differences,
              "Its link was deleted here, and stays so until it is restored.");
    }
    if (differences.isEmpty()) {
      return stored.takedown().isDisabled()
              && !wanted.isDisabled()
              && !wanted.deleted()
              && candidate.imported.given().contains(DISABLED)
          ? new ImportResult(
              Outcome.DIFFERING,
              stored.id(),
              differences,
              "Its link is disabled here, and no import enables one.")
          : ImportResult.of(Outcome.UNCHANGED, stored.id());
    }
    boolean repeated = candidate.repeat != ImportCandidates.Repeat.NONE;
    boolean rival = candidate.repeat == ImportCandidates.Repeat.OTHER_DESTINATION;
    if (update && !repeated) {
      return new ImportResult(Outcome.UPDATED, stored.id(), differences, null);
    }
    if (update && candidate.repeat == ImportCandidates.Repeat.SAME) {
      return ImportResult.of(Outcome.UNCHANGED, stored.id());
    }
    return new ImportResult(
        same && !rival ? Outcome.DIFFERING : Outcome.TAKEN,
        same && !rival ? stored.id() : 0,
        differences,
        repeated ? EARLIER_ROW : null);
  }

  /** A file can take a link down, and never brings one up. */
  private static List<String> differences(Candidate candidate, Match match) {
    StoredLink stored = match.link();
    var names = new ArrayList<String>();
    if (!stored.settings().equals(candidate.settings())) {
      Map<String, @Nullable Object> here = SettingFields.of(stored.settings());
      SettingFields.of(candidate.settings())
          .forEach(
              (name, value) -> {
                if (candidate.imported.given().contains(name)
                    && !Objects.equals(value, here.get(name))
                    && !(name.equals("tags")
                        && Set.copyOf(stored.settings().tags())
                            .equals(Set.copyOf(candidate.settings().tags())))) {
                  names.add(name);
                }
              });
    }
    Takedown wanted = candidate.validated.takedown();
    if ((wanted.isDisabled() || wanted.deleted())
        && (!stored.takedown().isDisabled()
            || (wanted.disabledBy() == Takedown.Authority.ADMIN
                && stored.takedown().disabledBy() != Takedown.Authority.ADMIN))
        && !stored.takedown().deleted()
        && !(candidate.settings().passwordHash() == null
            && stored.settings().passwordHash() != null
            && wanted.isForLackOfPassword())) {
      names.add(DISABLED);
    }
    Long clicks = candidate.imported.clicks();
    // An export of this very server counts the clicks that were made here.
    boolean countedHere =
        clicks != null
            && candidate.imported.exported()
            && (clicks == stored.clicks()
                || (match.importedClicks() == 0 && clicks < stored.clicks()));
    if (clicks != null && clicks != match.importedClicks() && !countedHere) {
      names.add(CLICKS);
    }
    return names;
  }

  /** All but the clicks. */
  private ImportResult apply(
      Actor actor, Candidate candidate, StoredLink seen, ImportResult result, boolean dryRun) {
    var settings = new HashSet<>(result.differences());
    settings.retainAll(SettingFields.TYPES.keySet());
    if (settings.isEmpty() && !result.differences().contains(DISABLED)) {
      return result;
    }
    LinkPatch patch = LinkPatch.NONE.with(SettingsInput.of(candidate.settings(), settings));
    try {
      if (dryRun) {
        policy.changedSettings(seen, patch, actor);
        return result;
      }
      changes.applyImported(
          actor,
          seen.key(),
          LinkImports.REASON,
          link -> {
            link.requireNotDeleted();
            StoredLink old = link.stored();
            link.setSettings(policy.changedSettings(old, patch, actor));
            if (result.differences().contains(DISABLED)
                && old.takedown().disabledBy() != Takedown.Authority.ADMIN) {
              Takedown wanted = candidate.validated.takedown();
              link.setTakedown(
                  old.takedown()
                      .with(
                          requireNonNullElse(wanted.disabledBy(), Takedown.Authority.OWNER),
                          wanted.reason()));
            }
          });
      return result;
    } catch (Problem refusal) {
      if (refusal.code().status() >= 500) {
        throw refusal;
      }
      return new ImportResult(
          Outcome.DIFFERING, seen.id(), result.differences(), refusal.body().detail());
    }
  }

  /** The clicks that were made here stay on top. */
  private void setImportedClicks(Actor actor, Map<Long, Long> clicks) {
    List<Total> changed =
        jdbc.sql(SET_IMPORTED_CLICKS)
            .param("ids", clicks.keySet().stream().mapToLong(Long::longValue).toArray())
            .param("clicks", clicks.values().stream().mapToLong(Long::longValue).toArray())
            .query(
                (row, n) ->
                    new Total(row.getLong(1), row.getInt(2), row.getLong(3), row.getLong(4)))
            .list();
    jdbc.sql(ADD_TO_TOTALS)
        .param(changed.stream().mapToLong(Total::id).toArray())
        .param(changed.stream().mapToLong(total -> total.clicks() - total.old()).toArray())
        .update();
    history.write(
        actor,
        changed.stream()
            .map(
                total ->
                    new HistoryWriter.Entry(
                        total.id(),
                        total.version(),
                        "edited",
                        Map.of("imported_clicks", total.old()),
                        Map.of("imported_clicks", total.clicks())))
            .toList(),
        LinkImports.REASON);
  }
}

package dev.enlace.link.imports;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.enlace.identity.account.Actor;
import dev.enlace.link.LinkChanges;
import dev.enlace.link.LinkPolicy;
import dev.enlace.link.imports.ImportCandidates.Candidate;
import dev.enlace.link.imports.ImportLookups.Match;
import dev.enlace.link.imports.ImportResult.Outcome;
import dev.enlace.link.model.ImportedLink;
import dev.enlace.link.model.LinkPatch;
import dev.enlace.link.model.StoredLink;
import dev.enlace.link.model.Takedown;
import dev.enlace.link.settings.LinkSettings;
import dev.enlace.link.settings.SettingFields;
import dev.enlace.link.settings.SettingsInput;
import dev.enlace.platform.problem.Problem;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Compares imported links with those that are stored, and brings those up to date. */
@Component
class ImportMatches {
  static final String CLICKS = "clicks";
  static final String DISABLED = "disabled";
  private static final String EARLIER_ROW = "An earlier row of the file has the same code.";

  /** Stored links may be far larger than the rows that name them. */
  private static final int READ_AT_ONCE = 250;

  /** How far one creation time can move with the zone that it is read in. */
  private static final Duration ZONES_APART = Duration.ofHours(26);

  private final LinkChanges changes;
  private final LinkPolicy policy;

  private final ImportLookups lookups;

  ImportMatches(LinkChanges changes, LinkPolicy policy, ImportLookups lookups) {
    this.changes = changes;
    this.policy = policy;
    this.lookups = lookups;
  }

  /** Fills in the result of each link that has none yet and is stored. */
  void settle(Actor actor, List<Candidate> group, ImportResult[] results, LinkImports.Mode mode) {
    List<Integer> open =
        IntStream.range(0, group.size()).filter(i -> results[i] == null).boxed().toList();
    long room = mode.dryRun() ? ImportChange.MAX_BYTES : 0;
    for (int from = 0; from < open.size(); from += READ_AT_ONCE) {
      List<Integer> places = open.subList(from, Math.min(open.size(), from + READ_AT_ONCE));
      var totals = new HashMap<Long, Long>();
      for (var found : lookups.find(places.stream().map(group::get).toList()).entrySet()) {
        int place = places.get(found.getKey());
        Candidate candidate = group.get(place);
        Match match = found.getValue();
        ImportResult result = compare(actor, candidate, match, mode.update());
        if (result.outcome() == Outcome.UPDATED) {
          result = apply(actor, candidate, match.link(), result, mode.dryRun());
          if (!mode.dryRun()
              && result.outcome() == Outcome.UPDATED
              && result.differences().contains(CLICKS)) {
            totals.put(match.link().id(), candidate.validated().importedClicks());
          }
        }
        ImportChange change = null;
        if (room > 0 && result.isUpdatable()) {
          change = ImportChange.of(candidate, match, result.differences());
          room -= change.bytes();
        }
        LinkSettings after =
            result.differences().contains("split") ? candidate.settings() : match.link().settings();
        boolean behindSplit = result.differences().contains("long_url") && !after.split().isEmpty();
        results[place] =
            result.with(result.linkId() == 0 ? null : doubt(candidate, match), behindSplit, change);
      }
      changes.applyToMany(
          causeOf(actor),
          totals.keySet(),
          link -> {
            if (!link.stored().takedown().deleted()) {
              link.setImportedClicks(requireNonNull(totals.get(link.stored().id())));
            }
          });
    }
  }

  /** For a dry run, of a link that is not stored. */
  static ImportResult predict(Candidate candidate) {
    return switch (candidate.repeat()) {
      case NONE -> ImportResult.of(Outcome.CREATED, 0);
      case SAME -> ImportResult.of(Outcome.UNCHANGED, 0);
      case OTHER_SETTINGS -> new ImportResult(Outcome.DIFFERING, 0, List.of(), EARLIER_ROW);
      case OTHER_DESTINATION ->
          new ImportResult(Outcome.TAKEN, 0, List.of("long_url"), EARLIER_ROW);
    };
  }

  private static ImportResult compare(
      Actor actor, Candidate candidate, Match match, boolean update) {
    StoredLink stored = match.link();
    Takedown wanted = candidate.validated().takedown();
    String code = candidate.code();
    if (code != null && stored.keys().stream().noneMatch(candidate::hasKey)) {
      return ImportResult.of(Outcome.EXTERNAL_ID_TAKEN, 0);
    }
    if (stored.takedown().isErased() || wanted.isErased()) {
      return ImportResult.of(
          stored.takedown().isErased()
              ? wanted.isErased() ? Outcome.UNCHANGED : Outcome.RETIRED
              : Outcome.TAKEN,
          0);
    }
    boolean mine = actor.mayEdit(stored.ownership());
    Instant created = candidate.imported().createdAt();
    boolean bornTogether =
        created != null
            && Duration.between(created, stored.createdAt()).abs().compareTo(ZONES_APART) <= 0;
    // The fingerprint still matches after an edit here.
    boolean same =
        candidate.code() == null
            || match.fingerprint().equals(candidate.validated().fingerprint())
            || match.fingerprint().equals(candidate.formerFingerprint())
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
              && candidate.imported().given().contains(DISABLED)
          ? new ImportResult(
              Outcome.DIFFERING,
              stored.id(),
              differences,
              "Its link is disabled here, and no import enables one.")
          : ImportResult.of(Outcome.UNCHANGED, stored.id());
    }
    boolean repeated = candidate.repeat() != ImportCandidates.Repeat.NONE;
    boolean rival = candidate.repeat() == ImportCandidates.Repeat.OTHER_DESTINATION;
    if (update && !repeated) {
      return new ImportResult(Outcome.UPDATED, stored.id(), differences, null);
    }
    if (update && candidate.repeat() == ImportCandidates.Repeat.SAME) {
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
                if (candidate.imported().given().contains(name)
                    && !Objects.equals(value, here.get(name))
                    && !(name.equals("tags")
                        && Set.copyOf(stored.settings().tags())
                            .equals(Set.copyOf(candidate.settings().tags())))) {
                  names.add(name);
                }
              });
    }
    Takedown wanted = candidate.validated().takedown();
    if ((wanted.isDisabled() || wanted.deleted())
        && (!stored.takedown().isDisabled()
            || (wanted.disabledBy() == Takedown.Authority.ADMIN
                && stored.takedown().disabledBy() != Takedown.Authority.ADMIN))
        && !stored.takedown().deleted()
        && !(candidate.settings().passwordHash() == null
            && stored.settings().passwordHash() != null
            && wanted.lacksPassword())) {
      names.add(DISABLED);
    }
    if (hasNewTotal(candidate, match)
        && candidate.imported().clicksFrom() != ImportedLink.ClicksFrom.HERE
        && doubt(candidate, match) != ImportResult.Doubt.TAKEN_AS_OWN) {
      names.add(CLICKS);
    }
    return names;
  }

  private static boolean hasNewTotal(Candidate candidate, Match match) {
    Long clicks = candidate.imported().clicks();
    return clicks != null && clicks != match.link().importedClicks();
  }

  /**
   * An export of this server cannot hold more clicks than the link ever had here. Null if the total
   * is known to be from here or elsewhere, or if both come to the same.
   */
  private static ImportResult.@Nullable Doubt doubt(Candidate candidate, Match match) {
    if (candidate.imported().clicksFrom() != null || !hasNewTotal(candidate, match)) {
      return null;
    }
    long everHere = match.link().clicks() + match.removedClicks();
    if (candidate.validated().importedClicks() <= everHere) {
      return ImportResult.Doubt.TAKEN_AS_OWN;
    }
    return everHere == match.link().importedClicks() ? null : ImportResult.Doubt.TAKEN_AS_FOREIGN;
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
      changes.applyToOne(
          causeOf(actor),
          seen.key(),
          link -> {
            link.requireNotDeleted();
            StoredLink old = link.stored();
            link.edit(policy.changedSettings(old, patch, actor));
            if (result.differences().contains(DISABLED)
                && old.takedown().disabledBy() != Takedown.Authority.ADMIN) {
              Takedown wanted = candidate.validated().takedown();
              link.disableOrEnable(
                  new Takedown(
                      requireNonNullElse(wanted.disabledBy(), Takedown.Authority.OWNER),
                      wanted.reason(),
                      false,
                      null,
                      wanted.lacksPassword()));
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

  private static LinkChanges.Cause causeOf(Actor actor) {
    return new LinkChanges.Cause(actor, "Imported", false);
  }
}

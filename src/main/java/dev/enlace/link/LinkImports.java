package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import dev.enlace.account.Actor;
import dev.enlace.cache.LinkKey;
import dev.enlace.code.IdGenerator;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Takes in links from elsewhere, many in a statement. The same links again make no duplicates. */
@Service
public class LinkImports implements AutoCloseable {
  /** What {@link #dryRun} keeps in {@link SeenKeys}. */
  public static final int DRY_RUN_BYTES_PER_LINK = 15;

  /** What became of a link. */
  public enum Outcome {
    CREATED,
    UNCHANGED,
    /** Its code belongs to another link. */
    TAKEN,
    /** Its code belonged to another link, which was deleted. */
    RETIRED
  }

  /** An imported link that has passed the rules. */
  public static final class Checked {
    private final ValidatedLink validated;

    private Checked(ValidatedLink validated) {
      this.validated = validated;
    }

    /** The canonical hosts of its destinations. */
    public List<String> hosts() {
      return validated.hosts();
    }
  }

  private record Existing(
      String longUrl, UUID fingerprint, @Nullable String owner, boolean deleted) {
    /** The fingerprint still matches after an edit, so a link that has been changed stays so. */
    boolean is(ValidatedLink validated, Actor actor) {
      return fingerprint.equals(validated.fingerprint())
          || (longUrl.equals(validated.settings().longUrl())
              && (actor.isAdmin() || Objects.equals(owner, validated.ownership().account())));
    }
  }

  private static final UUID ONE_AT_A_TIME = Digests.of("imports without codes");
  private final LinkRepository links;
  private final LinkPolicy policy;
  private final IdGenerator ids;
  private final CodeLookup lookup;
  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final Counter creations;

  /** Each import waits for its own half, so the queue is no longer than the number of imports. */
  private final ExecutorService helpers =
      Executors.newFixedThreadPool(2, new CustomizableThreadFactory("enlace-import-half-"));

  LinkImports(
      LinkRepository links,
      LinkPolicy policy,
      IdGenerator ids,
      CodeLookup lookup,
      JdbcClient jdbc,
      TransactionTemplate transaction,
      MeterRegistry meters) {
    this.links = links;
    this.policy = policy;
    this.ids = ids;
    this.lookup = lookup;
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.creations = meters.counter("enlace.creations");
  }

  /** Throws the {@link Problem} that POST /urls would, except that a blocked host is let in. */
  public Checked check(ImportedLink imported) {
    return new Checked(policy.validate(imported));
  }

  /** Commits the links, which must all have codes or all lack them. Outcomes are in their order. */
  public List<Outcome> store(Actor actor, List<Checked> group) {
    actor.requireEditor();
    List<ValidatedLink> validatedLinks = group.stream().map(link -> link.validated).toList();
    var outcomes = new Outcome[validatedLinks.size()];
    if (validatedLinks.get(0).alias() != null) {
      storeWithCodes(actor, validatedLinks, outcomes);
    } else {
      for (int attempt = 0; Arrays.asList(outcomes).contains(null); attempt++) {
        storeWithoutCodes(validatedLinks, outcomes, attempt);
      }
    }
    return List.of(outcomes);
  }

  /** What {@link #store} would answer to a series of groups, with so many links in all. */
  public Function<List<Checked>, List<Outcome>> dryRun(Actor actor, int count) {
    actor.requireEditor();
    var seen = new SeenKeys(count);
    return group -> {
      List<ValidatedLink> validatedLinks = group.stream().map(link -> link.validated).toList();
      Map<LinkKey, Existing> taken = existing(validatedLinks);
      Set<UUID> known = known(validatedLinks);
      var outcomes = new ArrayList<Outcome>();
      for (ValidatedLink validated : validatedLinks) {
        if (validated.alias() == null) {
          boolean fresh =
              !known.contains(validated.fingerprint())
                  && seen.putIfAbsent(validated.fingerprint(), 0) == null;
          outcomes.add(fresh ? Outcome.CREATED : Outcome.UNCHANGED);
        } else if (taken.containsKey(key(validated))) {
          outcomes.add(against(taken.get(key(validated)), validated, actor));
        } else {
          int url = Digests.of(validated.settings().longUrl()).hashCode();
          Integer earlier =
              seen.putIfAbsent(
                  Digests.of(
                      validated.domainId(),
                      validated.caseless()
                          ? validated.alias().toLowerCase(Locale.ROOT)
                          : validated.alias()),
                  url);
          outcomes.add(
              earlier == null
                  ? Outcome.CREATED
                  : earlier == url ? Outcome.UNCHANGED : Outcome.TAKEN);
        }
      }
      return outcomes;
    };
  }

  private void storeWithCodes(Actor actor, List<ValidatedLink> validatedLinks, Outcome[] outcomes) {
    // One connection is bound by the upkeep of the indexes, so each half gets its own.
    var first = new LinkedHashMap<LinkKey, ValidatedLink>();
    var second = new LinkedHashMap<LinkKey, ValidatedLink>();
    for (ValidatedLink validated : validatedLinks) {
      if (!first.containsKey(key(validated))) {
        (first.size() <= validatedLinks.size() / 2 ? first : second)
            .putIfAbsent(key(validated), validated);
      }
    }
    var other =
        CompletableFuture.supplyAsync(() -> announced(links.insertWhereFree(second)), helpers);
    var created = new HashSet<>(announced(links.insertWhereFree(first)));
    created.addAll(other.join());
    Map<LinkKey, Existing> taken =
        existing(created.size() == validatedLinks.size() ? List.of() : validatedLinks);
    Arrays.setAll(
        outcomes,
        i ->
            created.remove(key(validatedLinks.get(i)))
                ? Outcome.CREATED
                : against(taken.get(key(validatedLinks.get(i))), validatedLinks.get(i), actor));
  }

  /** Leaves the outcome empty where a code was taken meanwhile. */
  private void storeWithoutCodes(
      List<ValidatedLink> validatedLinks, Outcome[] outcomes, int attempt) {
    if (attempt == IdGenerator.MOST_ATTEMPTS) {
      throw IdGenerator.noFreeCode();
    }
    // Codes are drawn outside the transaction: the generator may need a connection of its own.
    Set<UUID> known = known(validatedLinks);
    var places = new LinkedHashMap<LinkKey, Integer>();
    for (int i = 0; i < validatedLinks.size(); i++) {
      ValidatedLink validated = validatedLinks.get(i);
      if (outcomes[i] == null && known.add(validated.fingerprint())) {
        places.putIfAbsent(new LinkKey(validated.domainId(), validated.code(ids, attempt)), i);
      } else if (outcomes[i] == null) {
        outcomes[i] = Outcome.UNCHANGED;
      }
    }
    Map<LinkKey, Long> created =
        requireNonNull(
            transaction.execute(
                status -> {
                  links.lock(ONE_AT_A_TIME);
                  Set<UUID> meanwhile = known(validatedLinks);
                  var wanted = new LinkedHashMap<LinkKey, ValidatedLink>();
                  places.forEach(
                      (key, i) -> {
                        if (!meanwhile.contains(validatedLinks.get(i).fingerprint())) {
                          wanted.put(key, validatedLinks.get(i));
                        }
                      });
                  return links.insertWhereFree(wanted);
                }));
    announced(created).forEach(key -> outcomes[requireNonNull(places.get(key))] = Outcome.CREATED);
  }

  private Set<LinkKey> announced(Map<LinkKey, Long> created) {
    creations.increment(created.size());
    created.keySet().forEach(lookup::created);
    return created.keySet();
  }

  private static Outcome against(
      @Nullable Existing existing, ValidatedLink validated, Actor actor) {
    if (existing != null && existing.is(validated, actor)) {
      return Outcome.UNCHANGED;
    }
    return existing != null && existing.deleted() ? Outcome.RETIRED : Outcome.TAKEN;
  }

  private Map<LinkKey, Existing> existing(List<ValidatedLink> validatedLinks) {
    var found = new HashMap<LinkKey, Existing>();
    if (!validatedLinks.isEmpty() && validatedLinks.get(0).alias() != null) {
      jdbc.sql(
              """
              select k.domain_id, k.code, l.* from unnest(?::int[], ?::text[]) k (domain_id, code), lateral (
                select long_url, fingerprint, owner, deleted from links
                where id = (
                  select coalesce(points_to, id) from links
                  where domain_id = k.domain_id and without_case(code) collate "C" = without_case(k.code)
                    and (code = k.code or (select ignore_case from domains where id = k.domain_id))
                  order by code = k.code desc limit 1) limit 1) l
              """)
          .param(validatedLinks.stream().mapToInt(ValidatedLink::domainId).toArray())
          .param(validatedLinks.stream().map(ValidatedLink::alias).toArray(String[]::new))
          .query(
              row -> {
                found.put(
                    new LinkKey(row.getInt(1), row.getString(2)),
                    new Existing(
                        row.getString(3),
                        row.getObject(4, UUID.class),
                        row.getString(5),
                        row.getBoolean(6)));
              });
    }
    return found;
  }

  /** The fingerprints, among those of links without codes, that are stored already. */
  private Set<UUID> known(List<ValidatedLink> validatedLinks) {
    return validatedLinks.get(0).alias() != null
        ? Set.of()
        : new HashSet<>(
            jdbc.sql(
                    "select f from unnest(?::uuid[]) f, lateral (select from links where"
                        + " fingerprint = f limit 1) l")
                .param(validatedLinks.stream().map(ValidatedLink::fingerprint).toArray(UUID[]::new))
                .query((row, n) -> row.getObject(1, UUID.class))
                .list());
  }

  private static LinkKey key(ValidatedLink validated) {
    return new LinkKey(validated.domainId(), requireNonNull(validated.alias()));
  }

  @Override
  public void close() {
    helpers.shutdownNow();
  }
}

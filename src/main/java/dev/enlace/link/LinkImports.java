package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import dev.enlace.cache.LinkCache;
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
  /** What became of a link. */
  public enum Outcome {
    CREATED,
    UNCHANGED,
    /** Its code belongs to another link. */
    TAKEN,
    /** Its code belonged to another link, which was deleted. */
    RETIRED
  }

  /** An arrival that has passed the rules. */
  public static final class Checked {
    private final Draft draft;

    private Checked(Draft draft) {
      this.draft = draft;
    }

    /** The canonical host of its destination. */
    public String host() {
      return draft.terms().host();
    }
  }

  private record Existing(
      String longUrl, UUID fingerprint, @Nullable String owner, boolean deleted) {
    /** The fingerprint still matches after an edit, so a link that has been changed stays so. */
    boolean is(Draft draft, Actor actor) {
      return fingerprint.equals(draft.fingerprint())
          || (longUrl.equals(draft.terms().longUrl())
              && (actor.isAdmin() || Objects.equals(owner, draft.owner())));
    }
  }

  private static final UUID ONE_AT_A_TIME = Digests.of("imports without codes");
  private final LinkRepository links;
  private final LinkRules rules;
  private final IdGenerator ids;
  private final LinkCache cache;
  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final Counter creations;

  /** Each import waits for its own half, so the queue is no longer than the number of imports. */
  private final ExecutorService helpers =
      Executors.newFixedThreadPool(2, new CustomizableThreadFactory("enlace-import-half-"));

  LinkImports(
      LinkRepository links,
      LinkRules rules,
      IdGenerator ids,
      LinkCache cache,
      JdbcClient jdbc,
      TransactionTemplate transaction,
      MeterRegistry meters) {
    this.links = links;
    this.rules = rules;
    this.ids = ids;
    this.cache = cache;
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.creations = meters.counter("enlace.creations");
  }

  /** Throws the {@link Problem} that POST /urls would, except that a blocked host is let in. */
  public Checked check(Arrival arrival) {
    return new Checked(rules.draft(arrival));
  }

  /** Commits the links, which must all have codes or all lack them. Outcomes are in their order. */
  public List<Outcome> store(Actor actor, List<Checked> group) {
    List<Draft> drafts = group.stream().map(link -> link.draft).toList();
    var outcomes = new Outcome[drafts.size()];
    if (drafts.get(0).alias() != null) {
      storeWithCodes(actor, drafts, outcomes);
    } else {
      for (int attempt = 0; Arrays.asList(outcomes).contains(null); attempt++) {
        storeWithoutCodes(drafts, outcomes, attempt);
      }
    }
    return List.of(outcomes);
  }

  /** What {@link #store} would answer to a series of groups, with so many links in all. */
  public Function<List<Checked>, List<Outcome>> rehearsal(Actor actor, int count) {
    var seen = new SeenKeys(count);
    return group -> {
      List<Draft> drafts = group.stream().map(link -> link.draft).toList();
      Map<LinkKey, Existing> taken = existing(drafts);
      Set<UUID> known = known(drafts);
      var outcomes = new ArrayList<Outcome>();
      for (Draft draft : drafts) {
        if (draft.alias() == null) {
          boolean fresh =
              !known.contains(draft.fingerprint())
                  && seen.putIfAbsent(draft.fingerprint(), 0) == null;
          outcomes.add(fresh ? Outcome.CREATED : Outcome.UNCHANGED);
        } else if (taken.containsKey(key(draft))) {
          outcomes.add(against(taken.get(key(draft)), draft, actor));
        } else {
          int url = Digests.of(draft.terms().longUrl()).hashCode();
          Integer earlier = seen.putIfAbsent(Digests.of(draft.domainId(), draft.alias()), url);
          outcomes.add(
              earlier == null
                  ? Outcome.CREATED
                  : earlier == url ? Outcome.UNCHANGED : Outcome.TAKEN);
        }
      }
      return outcomes;
    };
  }

  private void storeWithCodes(Actor actor, List<Draft> drafts, Outcome[] outcomes) {
    // One connection is bound by the upkeep of the indexes, so each half gets its own.
    var first = new LinkedHashMap<LinkKey, Draft>();
    var second = new LinkedHashMap<LinkKey, Draft>();
    for (Draft draft : drafts) {
      if (!first.containsKey(key(draft))) {
        (first.size() <= drafts.size() / 2 ? first : second).putIfAbsent(key(draft), draft);
      }
    }
    var other =
        CompletableFuture.supplyAsync(() -> announced(links.insertWhereFree(second)), helpers);
    var created = new HashSet<>(announced(links.insertWhereFree(first)));
    created.addAll(other.join());
    Map<LinkKey, Existing> taken = existing(created.size() == drafts.size() ? List.of() : drafts);
    Arrays.setAll(
        outcomes,
        i ->
            created.remove(key(drafts.get(i)))
                ? Outcome.CREATED
                : against(taken.get(key(drafts.get(i))), drafts.get(i), actor));
  }

  /** Leaves the outcome empty where a code was taken meanwhile. */
  private void storeWithoutCodes(List<Draft> drafts, Outcome[] outcomes, int attempt) {
    if (attempt == IdGenerator.MOST_ATTEMPTS) {
      throw IdGenerator.noFreeCode();
    }
    // Codes are drawn outside the transaction: the generator may need a connection of its own.
    Set<UUID> known = known(drafts);
    var places = new LinkedHashMap<LinkKey, Integer>();
    for (int i = 0; i < drafts.size(); i++) {
      Draft draft = drafts.get(i);
      if (outcomes[i] == null && known.add(draft.fingerprint())) {
        places.putIfAbsent(new LinkKey(draft.domainId(), draft.code(ids, attempt)), i);
      } else if (outcomes[i] == null) {
        outcomes[i] = Outcome.UNCHANGED;
      }
    }
    Map<LinkKey, Long> created =
        requireNonNull(
            transaction.execute(
                status -> {
                  links.lock(ONE_AT_A_TIME);
                  Set<UUID> meanwhile = known(drafts);
                  var wanted = new LinkedHashMap<LinkKey, Draft>();
                  places.forEach(
                      (key, i) -> {
                        if (!meanwhile.contains(drafts.get(i).fingerprint())) {
                          wanted.put(key, drafts.get(i));
                        }
                      });
                  return links.insertWhereFree(wanted);
                }));
    announced(created).forEach(key -> outcomes[requireNonNull(places.get(key))] = Outcome.CREATED);
  }

  private Set<LinkKey> announced(Map<LinkKey, Long> created) {
    creations.increment(created.size());
    created.keySet().forEach(cache::created);
    return created.keySet();
  }

  private static Outcome against(@Nullable Existing existing, Draft draft, Actor actor) {
    if (existing != null && existing.is(draft, actor)) {
      return Outcome.UNCHANGED;
    }
    return existing != null && existing.deleted() ? Outcome.RETIRED : Outcome.TAKEN;
  }

  private Map<LinkKey, Existing> existing(List<Draft> drafts) {
    var found = new HashMap<LinkKey, Existing>();
    if (!drafts.isEmpty() && drafts.get(0).alias() != null) {
      jdbc.sql(
              """
              select l.* from unnest(?::int[], ?::text[]) k (domain_id, code), lateral (
                select domain_id, code, long_url, fingerprint, owner, deleted from links
                where domain_id = k.domain_id and code = k.code limit 1) l
              """)
          .param(drafts.stream().mapToInt(Draft::domainId).toArray())
          .param(drafts.stream().map(Draft::alias).toArray(String[]::new))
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
  private Set<UUID> known(List<Draft> drafts) {
    return drafts.get(0).alias() != null
        ? Set.of()
        : new HashSet<>(
            jdbc.sql(
                    "select f from unnest(?::uuid[]) f, lateral (select from links where"
                        + " fingerprint = f limit 1) l")
                .param(drafts.stream().map(Draft::fingerprint).toArray(UUID[]::new))
                .query((row, n) -> row.getObject(1, UUID.class))
                .list());
  }

  private static LinkKey key(Draft draft) {
    return new LinkKey(draft.domainId(), requireNonNull(draft.alias()));
  }

  @Override
  public void close() {
    helpers.shutdownNow();
  }
}

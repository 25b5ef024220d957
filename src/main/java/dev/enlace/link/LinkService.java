package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import dev.enlace.cache.LinkCache;
import dev.enlace.cache.LinkKey;
import dev.enlace.cache.Target;
import dev.enlace.code.Codes;
import dev.enlace.code.IdGenerator;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Creates, reads and resolves links. */
@Service
public class LinkService {
  private final LinkRepository links;
  private final IdGenerator ids;
  private final LinkRules rules;
  private final LinkCache cache;
  private final TransactionTemplate transaction;
  private final Clock clock;
  private final Counter creations;
  private final Counter collisions;
  private final Function<LinkKey, Optional<Target>> loader;

  LinkService(
      LinkRepository links,
      IdGenerator ids,
      LinkRules rules,
      LinkCache cache,
      TransactionTemplate transaction,
      Clock clock,
      MeterRegistry meters) {
    this.links = links;
    this.ids = ids;
    this.rules = rules;
    this.cache = cache;
    this.transaction = transaction;
    this.clock = clock;
    this.creations = meters.counter("enlace.creations");
    this.collisions = meters.counter("enlace.code.collisions");
    this.loader = key -> links.findTarget(key.domainId(), key.code());
  }

  /** The link that a visit names, or null. A cached link costs no I/O. */
  public @Nullable Resolution resolve(LinkKey key) {
    Target target = cache.get(key, loader);
    return target == null ? null : new Resolution(target, Status.of(target, clock));
  }

  public LinkView get(String code) {
    return links
        .findByDomainIdAndCode(1, Codes.normalize(code))
        .map(link -> link.view(clock))
        .orElseThrow(
            () ->
                new Problem(
                    ErrorCode.NOT_FOUND, "No link has the code " + Problem.quote(code) + "."));
  }

  /** Returns only once the link is committed. */
  public Creation create(NewLink request) {
    Draft draft = rules.draft(request);
    boolean reuse = draft.alias() == null && ids.reusesByDefault();
    Optional<Creation> result = reuse ? reusable(draft) : Optional.empty();
    for (int attempt = 0; result.isEmpty(); attempt++) {
      String code = code(draft, attempt);
      result =
          reuse
              ? requireNonNull(
                  transaction.execute(
                      status -> {
                        links.lock(draft.fingerprint());
                        return reusable(draft).or(() -> insert(draft, code));
                      }))
              : insert(draft, code);
    }
    Creation creation = result.orElseThrow();
    cache.created(creation.link().key());
    if (!creation.reused()) {
      creations.increment();
    }
    return creation;
  }

  /** Called outside any transaction: the generator may wait for a connection of its own. */
  private String code(Draft draft, int attempt) {
    String alias = draft.alias();
    if (attempt > 0) {
      if (alias != null) {
        throw Problem.inField(
            ErrorCode.ALIAS_TAKEN,
            "custom_alias",
            Problem.quote(alias) + " is taken. Choose another.");
      }
      collisions.increment();
    }
    if (attempt == IdGenerator.MOST_ATTEMPTS) {
      throw IdGenerator.noFreeCode();
    }
    return alias != null ? alias : ids.next(draft.destination().url(), attempt);
  }

  private Optional<Creation> reusable(Draft draft) {
    return links
        .findReusable(draft.fingerprint(), clock.instant())
        .map(link -> new Creation(link.view(clock), true));
  }

  private Optional<Creation> insert(Draft draft, String code) {
    String url = draft.destination().url();
    return links
        .insertIfFree(draft, code)
        .map(
            id ->
                new Creation(
                    new LinkView(
                        id,
                        new LinkKey(draft.domainId(), code),
                        url,
                        draft.createdAt(),
                        draft.expiresAt(),
                        0,
                        Status.of(new Target(id, 1, url, draft.expiresAt()), clock)),
                    false));
  }
}

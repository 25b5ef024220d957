package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import dev.enlace.cache.LinkCache;
import dev.enlace.cache.LinkKey;
import dev.enlace.code.IdGenerator;
import dev.enlace.postgres.Failures;
import dev.enlace.problem.Problem;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Creates many links for one request. Each succeeds or fails by itself. */
@Service
public class LinkBatches {
  /** Either a link, or the cause of its refusal. */
  public record Result(@Nullable Creation creation, @Nullable Problem problem) {}

  private final LinkService service;
  private final LinkRepository links;
  private final LinkRules rules;
  private final IdGenerator ids;
  private final LinkCache cache;
  private final Failures failures;

  LinkBatches(
      LinkService service,
      LinkRepository links,
      LinkRules rules,
      IdGenerator ids,
      LinkCache cache,
      Failures failures) {
    this.failures = failures;
    this.service = service;
    this.links = links;
    this.rules = rules;
    this.ids = ids;
    this.cache = cache;
  }

  /**
   * Plain requests share one statement. The rest, and those whose code was taken, go one by one.
   *
   * @param items each gives its request, or throws the {@link Problem} that it has
   * @param idempotencyKey covers each item at its place in the list
   */
  public List<Result> create(
      Actor actor, List<Supplier<NewLink>> items, @Nullable String idempotencyKey) {
    actor.requireCreator();
    String key =
        idempotencyKey == null ? null : Digests.of(Receipts.bare(idempotencyKey)).toString();
    var results = new Result[items.size()];
    var drafts = new LinkedHashMap<LinkKey, Draft>();
    var places = new HashMap<LinkKey, Integer>();
    for (int i = 0; key == null && i < items.size(); i++) {
      try {
        NewLink request = items.get(i).get();
        Draft draft = rules.draft(request, actor.account());
        if (!draft.mayReuse(request.reuse(), ids)) {
          var link = new LinkKey(draft.domainId(), draft.code(ids, 0));
          drafts.putIfAbsent(link, draft);
          places.putIfAbsent(link, i);
        }
      } catch (Problem refusal) {
        results[i] = new Result(null, refusal);
      }
    }
    links
        .insertWhereFree(drafts)
        .forEach(
            (link, id) -> {
              cache.created(link);
              results[requireNonNull(places.get(link))] =
                  new Result(
                      service.created(requireNonNull(drafts.get(link)), link.code(), id), null);
            });
    Problem outage = null;
    for (int i = 0; i < items.size(); i++) {
      if (results[i] == null && outage != null) {
        results[i] = new Result(null, outage);
      } else if (results[i] == null) {
        results[i] = one(actor, items.get(i), key == null ? null : key + "#" + i);
        Problem refusal = results[i].problem();
        outage = refusal != null && refusal.code().status() >= 500 ? refusal : null;
      }
    }
    return List.of(results);
  }

  private Result one(Actor actor, Supplier<NewLink> item, @Nullable String key) {
    try {
      return new Result(service.create(actor, item.get(), key), null);
    } catch (RuntimeException e) {
      return new Result(null, failures.explain(e));
    }
  }
}

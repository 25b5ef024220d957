package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import dev.enlace.account.Actor;
import dev.enlace.cache.LinkCache;
import dev.enlace.cache.LinkKey;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.settings.LinkValidator;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Changes links. Each change and its history row are one transaction, under the row's lock. */
@Service
public class LinkEditor {
  private record Committed(StoredLink link, long transactionId) {}

  private final LinkRepository links;
  private final LinkPolicy policy;
  private final OwnershipPolicy owners;
  private final LinkHistory history;
  private final LinkStatuses statuses;
  private final LinkCache cache;
  private final TransactionTemplate transaction;

  LinkEditor(
      LinkRepository links,
      LinkPolicy policy,
      OwnershipPolicy owners,
      LinkHistory history,
      LinkStatuses statuses,
      LinkCache cache,
      TransactionTemplate transaction) {
    this.links = links;
    this.policy = policy;
    this.owners = owners;
    this.history = history;
    this.statuses = statuses;
    this.cache = cache;
    this.transaction = transaction;
  }

  /** Applies the patch if the link's version passes the test, and otherwise throws a 412. */
  public LinkView patch(Actor actor, LinkKey key, IntPredicate version, LinkPatch given) {
    LinkPatch patch = policy.hashed(given, actor);
    return change(
        actor,
        key,
        version,
        patch.reason(),
        link -> {
          link.requireNotDeleted();
          StoredLink old = link.stored();
          LinkValidator.Valid valid = policy.changedSettings(old, patch, actor);
          link.change(
              valid,
              policy.changedTakedown(old.takedown(), valid.hosts(), patch, actor),
              owners.changed(old.ownership(), patch, actor));
        });
  }

  /** Retires the link for good. */
  public void delete(Actor actor, LinkKey key, IntPredicate version, @Nullable String reason) {
    change(actor, key, version, reason, Link::delete);
  }

  private LinkView change(
      Actor actor,
      LinkKey key,
      IntPredicate version,
      @Nullable String reason,
      Consumer<Link> edit) {
    Committed done =
        requireNonNull(
            transaction.execute(
                status -> {
                  Link link =
                      links
                          .findLockedByDomainIdAndCode(key.domainId(), key.code())
                          .orElseThrow(() -> LinkRepository.noSuch(key));
                  StoredLink before = link.stored();
                  actor.requireEditorOf(before.ownership());
                  if (!version.test(before.version())) {
                    throw new Problem(
                        ErrorCode.VERSION_MISMATCH,
                        "The link has changed since you read it (If-Match). Read it again, and"
                            + " repeat your change.");
                  }
                  edit.accept(link);
                  StoredLink after = link.stored();
                  return new Committed(
                      after, history.record(actor, before, after, LinkPolicy.reason(reason)));
                }));
    // Also when nothing changed: this may be the retry of a change that another node made.
    cache.changed(key, done.link().version(), done.transactionId());
    return statuses.view(done.link());
  }
}

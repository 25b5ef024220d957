package dev.enlace.link;

import dev.enlace.account.Actor;
import dev.enlace.cache.LinkKey;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Puts mistakes right. Each method throws a 412 unless the link's version passes the test. */
@Service
public class LinkCorrections {
  private final LinkChanges changes;
  private final StoredClicks clicks;
  private final HistoryWriter history;
  private final IdempotencyStore idempotency;

  LinkCorrections(
      LinkChanges changes,
      StoredClicks clicks,
      HistoryWriter history,
      IdempotencyStore idempotency) {
    this.changes = changes;
    this.clicks = clicks;
    this.history = history;
    this.idempotency = idempotency;
  }

  public LinkView restore(Actor actor, LinkKey key, IntPredicate version, @Nullable String reason) {
    return changes.apply(
        actor,
        key,
        version,
        reason,
        link -> link.setTakedown(link.stored().takedown().afterRestoring(actor)));
  }

  public LinkView resetClicks(
      Actor actor, LinkKey key, IntPredicate version, @Nullable String reason) {
    return changes.apply(
        actor,
        key,
        version,
        reason,
        link -> {
          link.stored().takedown().requireNotErased();
          if (!link.stored().takedown().mayBeResetBy(actor)) {
            throw Takedown.adminsDecision();
          }
          link.resetClicks();
          clicks.remove(link.stored().id());
        });
  }

  /** It takes no reason, which might hold the very thing to be erased. */
  public LinkView erase(Actor actor, LinkKey key, IntPredicate version) {
    actor.requireAdmin();
    return changes.apply(
        actor,
        key,
        version,
        null,
        link -> {
          StoredLink old = link.stored();
          if (!old.takedown().isErased()) {
            link.erase();
            history.removeValues(old.id());
            idempotency.erase(link.stored());
            clicks.remove(old.id());
          }
        });
  }
}

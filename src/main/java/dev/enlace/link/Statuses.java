package dev.enlace.link;

import dev.enlace.cache.Target;
import dev.enlace.destination.BlockedHosts;
import java.time.Clock;
import org.springframework.stereotype.Component;

/** Judges a link by the clock and the blocked hosts, which change without the link changing. */
@Component
class Statuses {
  private final BlockedHosts blocked;
  private final Clock clock;

  Statuses(BlockedHosts blocked, Clock clock) {
    this.blocked = blocked;
    this.clock = clock;
  }

  /**
   * All but {@link Status#USED_UP}, which needs the total. {@link LinkQuery} has the same order.
   */
  Status of(Target link) {
    if (link.deleted()) {
      return Status.DELETED;
    }
    if (link.disabled() || blocked.covering(link.host()) != null) {
      return Status.DISABLED;
    }
    if (link.expiresAt() != null && !clock.instant().isBefore(link.expiresAt())) {
      return Status.EXPIRED;
    }
    return link.startsAt() != null && clock.instant().isBefore(link.startsAt())
        ? Status.SCHEDULED
        : Status.ACTIVE;
  }

  LinkView view(StoredLink link) {
    Standing standing = link.standing();
    BlockedHosts.Block block = blocked.covering(link.terms().host());
    if (block != null && standing.disabledBy() != Standing.Authority.ADMIN) {
      standing = new Standing(Standing.Authority.ADMIN, block.explanation(), standing.deleted());
    }
    return view(link, standing);
  }

  /** With the link's own takedown, whether or not its host is blocked. */
  LinkView viewAsStored(StoredLink link) {
    return view(link, link.standing());
  }

  private LinkView view(StoredLink link, Standing standing) {
    Status status = of(link.target());
    Long limit = link.terms().maxClicks();
    boolean usedUp = status == Status.ACTIVE && limit != null && link.clicks() >= limit;
    return new LinkView(
        link.id(),
        link.key(),
        link.version(),
        link.owner(),
        link.createdAt(),
        link.terms(),
        standing,
        link.clicks(),
        usedUp ? Status.USED_UP : status);
  }
}

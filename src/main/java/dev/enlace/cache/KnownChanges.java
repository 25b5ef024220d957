package dev.enlace.cache;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * What this node knows of the changes to links in one incarnation of the database.
 *
 * <p>It holds the latest version of every link changed by a transaction at or above {@code floor}.
 * So an entry is true if it was read after all transactions below the floor had ended, and is not
 * behind a remembered version. No clock takes part, and nothing depends on deleting an entry in
 * time: a stale one may sit in any tier and is simply not believed.
 *
 * <p>The heartbeat and editing requests add changes; request threads read. When full, it forgets
 * the older half and raises the floor, which costs a reload of the entries read before them.
 */
final class KnownChanges {
  static final int CAPACITY = 20_000;

  record Change(LinkKey key, int version, long xid) {}

  private final String space;
  private final Map<LinkKey, Change> latest = new ConcurrentHashMap<>();
  private final AtomicLong floor = new AtomicLong();
  private volatile long asOf;

  KnownChanges(String space) {
    this.space = space;
  }

  String space() {
    return space;
  }

  long asOf() {
    return asOf;
  }

  boolean trusts(LinkKey key, Entry entry) {
    // The map before the floor: forgetting raises the floor first, so one of the two tells.
    Change change = latest.get(key);
    return (change == null || entry.target().version() >= change.version())
        && entry.asOf() >= floor.get()
        && entry.space().equals(space);
  }

  void remember(Change change) {
    latest.merge(change.key(), change, (a, b) -> a.version() >= b.version() ? a : b);
  }

  /**
   * Takes in one poll.
   *
   * @param changes newest first, and possibly cut short if there are {@link #CAPACITY} of them
   * @param oldestRunning the lowest transaction id that had not ended
   */
  void advance(List<Change> changes, long oldestRunning) {
    if (changes.size() >= CAPACITY) {
      distrustThrough(changes.get(changes.size() - 1));
    }
    changes.forEach(this::remember);
    asOf = oldestRunning;
    if (latest.size() > CAPACITY) {
      List<Change> byAge =
          latest.values().stream().sorted(Comparator.comparingLong(Change::xid)).toList();
      List<Change> forgotten = byAge.subList(0, byAge.size() - CAPACITY / 2);
      distrustThrough(forgotten.get(forgotten.size() - 1));
      forgotten.forEach(change -> latest.remove(change.key(), change));
    }
  }

  private void distrustThrough(Change change) {
    floor.accumulateAndGet(change.xid() + 1, Math::max);
  }
}

package dev.enlace.link.cache;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.time.Clock;
import java.util.concurrent.atomic.AtomicIntegerArray;
import org.springframework.stereotype.Component;

/**
 * Codes that were just looked for and not found. They have a cache of their own, so a scanner
 * evicts only other unknown codes.
 *
 * <p>A creation moves a counter that its key shares with a few others, and an absence counts only
 * while that counter is as it was before the lookup. That also voids a lookup still under way.
 */
@Component
public class UnknownCodes {
  private static final int CAPACITY = 10_000;
  private static final long LIFETIME_MILLIS = 500;

  /** The moment before a lookup. */
  record Mark(long millis, int creations) {}

  private final Clock clock;
  private final AtomicIntegerArray creations = new AtomicIntegerArray(4096);
  private final Cache<LinkKey, Mark> absent =
      Caffeine.newBuilder().maximumSize(CAPACITY).executor(Runnable::run).build();

  UnknownCodes(Clock clock) {
    this.clock = clock;
  }

  Mark mark(LinkKey key) {
    return new Mark(clock.millis(), creations.get(stripe(key)));
  }

  void add(LinkKey key, Mark before) {
    absent.put(key, before);
  }

  boolean contains(LinkKey key) {
    Mark mark = absent.getIfPresent(key);
    return mark != null
        && mark.creations() == creations.get(stripe(key))
        && Math.abs(clock.millis() - mark.millis()) < LIFETIME_MILLIS;
  }

  /** Voids what is known of the key's absence. */
  public void created(LinkKey key) {
    creations.incrementAndGet(stripe(key));
  }

  private int stripe(LinkKey key) {
    return Math.floorMod(key.hashCode(), creations.length());
  }
}

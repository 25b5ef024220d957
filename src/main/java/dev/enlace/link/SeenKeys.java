package dev.enlace.link;

import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A map from digests to numbers in 15 bytes an entry, for a dry run of up to two million links. A
 * HashMap takes 79, which is more than half of the default heap.
 */
final class SeenKeys {
  private final long[] keys;
  private final int[] values;

  SeenKeys(int mostEntries) {
    keys = new long[mostEntries + mostEntries / 4 + 1];
    values = new int[keys.length];
  }

  /** The number that the digest has already, or null if it is new. */
  @Nullable Integer putIfAbsent(UUID digest, int value) {
    long key = digest.getMostSignificantBits() | 1;
    int at = Math.floorMod(digest.getLeastSignificantBits(), keys.length);
    while (keys[at] != 0) {
      if (keys[at] == key) {
        return values[at];
      }
      at = (at + 1) % keys.length;
    }
    keys[at] = key;
    values[at] = value;
    return null;
  }
}

package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import java.util.Map;
import java.util.UUID;

/** The part of the repository that JPA cannot express. */
interface LinkInserts {
  /**
   * Inserts in one statement, and returns the ids of those whose key was free. It never overwrites.
   */
  Map<LinkKey, Long> insertWhereFree(Map<LinkKey, Draft> drafts);

  /** Holds off other transactions that lock the same value, until this one ends. */
  void lock(UUID value);
}

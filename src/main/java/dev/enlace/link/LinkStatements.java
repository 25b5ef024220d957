package dev.enlace.link;

import dev.enlace.cache.LinkKey;
import dev.enlace.cache.Target;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/** The part of the repository that JPA cannot express, or not cheaply enough. */
interface LinkStatements {
  /** Runs for every cache miss. */
  Optional<Target> findTarget(LinkKey key);

  /**
   * Inserts in one statement, and returns the ids of those whose key was free. It never overwrites.
   */
  Map<LinkKey, Long> insertWhereFree(Map<LinkKey, ValidatedLink> validatedLinks);

  /** Makes a key lead to a link, and says whether it was free. */
  boolean insertPointer(LinkKey key, StoredLink link);

  /** Holds off other transactions that lock the same value, until this one ends. */
  void lock(UUID value);
}

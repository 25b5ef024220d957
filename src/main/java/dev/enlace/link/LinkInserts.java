package dev.enlace.link;

import java.util.Optional;
import java.util.UUID;

/** The part of the repository that JPA cannot express. */
interface LinkInserts {
  /** The new row's id, or empty if the code is taken. It never changes an existing row. */
  Optional<Long> insertIfFree(Draft draft, String code);

  /** Holds off other transactions that lock the same value, until this one ends. */
  void lock(UUID value);
}

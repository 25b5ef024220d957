package dev.enlace.link.code;

import java.util.Collection;
import java.util.Set;

/** Knows which codes have a link, or have had one. */
public interface TakenCodes {
  /** Those of the candidates that are taken on any domain. */
  Set<String> takenAmong(Collection<String> candidates);

  Set<String> takenOn(int domainId, Collection<String> candidates);
}

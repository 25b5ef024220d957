package dev.enlace.click;

import dev.enlace.cache.LinkKey;
import dev.enlace.cache.Target;

/** The link that a click belongs to, by the code that was visited, and its version at the time. */
record Clicked(long linkId, int domainId, String code, int version) {
  static Clicked of(LinkKey key, Target target) {
    return new Clicked(target.id(), key.domainId(), key.code(), target.version());
  }
}

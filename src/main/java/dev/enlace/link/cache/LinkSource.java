package dev.enlace.link.cache;

import java.util.List;
import java.util.Map;

/** The primary, as the cache asks it. */
public interface LinkSource {
  /** The links of those keys that have one. On Citus it is given one key at a time. */
  Map<LinkKey, Target> load(List<LinkKey> keys);
}

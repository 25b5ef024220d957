package dev.enlace.link.model;

import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;

/** What is stored of a link's clicks. */
public interface StoredClicks {
  /**
   * Removes its total and its analytics, also from the sums. No batch of clicks is applied until
   * the caller's transaction ends.
   */
  void remove(long linkId);

  /** The row of {@code links} that takes over an erased link's part in reports. */
  record Heir(long id, int shard) {}

  /**
   * Gives each link's analytics to its heir, or drops them if it has none. The sums stay as they
   * are. No batch of clicks is applied, and nothing else is bequeathed, until the caller's
   * transaction ends; the heirs are asked for once that holds.
   */
  void bequeath(Set<Long> linkIds, Supplier<Map<Long, Heir>> heirs);

  void deleteTotals(Set<Long> linkIds);

  /** Notes the people's share of imported totals, by the links' ids. Returns how many. */
  int addImported(Map<Long, HumanClicks> clicks);
}

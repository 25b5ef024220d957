package dev.enlace.click;

import dev.enlace.analytics.Dimension;
import dev.enlace.visitor.Agent;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Classified clicks, added up by link and quarter of an hour, oldest first. Not thread-safe.
 *
 * <p>Only so many tallies leave each second, so the busier the node, the more clicks share one
 * write. Past its bound it takes no new names, and a little further no new tallies.
 */
final class PendingDetails {
  private static final long QUARTER_MILLIS = 15 * 60_000;
  private static final int MOST_NAMES = 100;

  /** Weights are in names, of which one takes about 30 bytes. */
  private static final int TALLY_WEIGHT = 15;

  private static final int MOST_WEIGHT = 600_000;
  private static final int BATCH_WEIGHT = 15_000;

  private record Slot(Clicked link, long quarter, boolean bot) {}

  private final Map<Slot, NameCounts> tallies = new LinkedHashMap<>();
  private int weight;

  /** The names of one click. Null is unknown. */
  record Names(@Nullable String referrer, @Nullable String country, Agent agent) {}

  /** Returns false if there was no room for all of it. */
  boolean add(Clicked link, long millis, boolean bot, Names names) {
    NameCounts tally = tally(link, millis, bot);
    if (tally == null) {
      return false;
    }
    boolean room = weight < MOST_WEIGHT * 9 / 10;
    int most = room ? MOST_NAMES : 0;
    tally.add(1, 0);
    weight +=
        tally.count(Dimension.REFERRERS, names.referrer(), most)
            + tally.count(Dimension.COUNTRIES, names.country(), most)
            + tally.count(Dimension.BROWSERS, names.agent().name(), most)
            + tally.count(Dimension.SYSTEMS, names.agent().system(), most)
            + tally.count(Dimension.DEVICES, names.agent().device(), most);
    return room;
  }

  void addUnclassified(Clicked link, long millis, long clicks) {
    NameCounts tally = tally(link, millis, true);
    if (tally != null) {
      tally.add(clicks, clicks);
    }
  }

  int size() {
    return tallies.size();
  }

  /** Whether one batch a second is too little. */
  boolean isBehind() {
    return weight > MOST_WEIGHT * 3 / 4;
  }

  /** Removes one batch's worth of the oldest. */
  List<Batch.Detail> take() {
    var taken = new ArrayList<Batch.Detail>();
    int goal = weight - BATCH_WEIGHT;
    for (var entries = tallies.entrySet().iterator(); entries.hasNext() && weight > goal; ) {
      Map.Entry<Slot, NameCounts> entry = entries.next();
      Slot slot = entry.getKey();
      NameCounts tally = entry.getValue();
      taken.add(
          tally.detail(
              slot.link(), Instant.ofEpochMilli(slot.quarter() * QUARTER_MILLIS), slot.bot()));
      weight -= TALLY_WEIGHT + tally.size();
      entries.remove();
    }
    return taken;
  }

  private @Nullable NameCounts tally(Clicked link, long millis, boolean bot) {
    var slot = new Slot(link, Math.floorDiv(millis, QUARTER_MILLIS), bot);
    NameCounts tally = tallies.get(slot);
    if (tally == null && weight < MOST_WEIGHT) {
      tally = new NameCounts();
      tallies.put(slot, tally);
      weight += TALLY_WEIGHT;
    }
    return tally;
  }
}

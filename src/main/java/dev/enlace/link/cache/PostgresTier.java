package dev.enlace.link.cache;

import dev.enlace.platform.freshness.Distribution;
import dev.enlace.platform.problem.Problem;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.ThreadUtils;
import org.springframework.stereotype.Component;

/** Reads links from a replica or else from the primary, and leaves them in the tiers above. */
@Component
class PostgresTier {
  private static final int MAX_TRIES = 3;

  private final ReplicaTier replica;
  private final LinkSource primary;
  private final MemoryTier memory;
  private final UnknownCodes unknown;
  private final RedisTier redis;
  private final Distribution distribution;
  private final TierCounts counts;

  PostgresTier(
      ReplicaTier replica,
      LinkSource primary,
      MemoryTier memory,
      UnknownCodes unknown,
      RedisTier redis,
      Distribution distribution,
      MeterRegistry meters) {
    this.replica = replica;
    this.primary = primary;
    this.memory = memory;
    this.unknown = unknown;
    this.redis = redis;
    this.distribution = distribution;
    this.counts = TierCounts.of("postgres", meters);
  }

  /** The links of those keys that have one. */
  Map<LinkKey, Target> load(List<LinkKey> keys, KnownChanges known) {
    var entries = new HashMap<>(replica.trusted(keys, known));
    List<LinkKey> rest = keys.stream().filter(key -> !entries.containsKey(key)).toList();
    if (!rest.isEmpty()) {
      Moment asOf = known.asOf();
      List<UnknownCodes.Mark> before = rest.stream().map(unknown::mark).toList();
      Map<LinkKey, Target> found = distribution.isOn() ? current(rest, known) : primary.load(rest);
      for (int i = 0; i < rest.size(); i++) {
        Target target = found.get(rest.get(i));
        counts.count(target != null);
        if (target == null) {
          unknown.add(rest.get(i), before.get(i));
        } else {
          entries.put(rest.get(i), new CachedLink(known.incarnation(), asOf, target));
        }
      }
    }
    var targets = new HashMap<LinkKey, Target>();
    entries.forEach(
        (key, entry) -> {
          memory.put(key, entry, known);
          redis.putLater(key, entry);
          targets.put(key, entry.target());
        });
    return targets;
  }

  /**
   * Citus commits a change on the coordinator, where the feed shows it, a moment before it does so
   * on the worker.
   */
  private Map<LinkKey, Target> current(List<LinkKey> keys, KnownChanges known) {
    for (int tries = 0; tries < MAX_TRIES; tries++) {
      Map<LinkKey, Target> found = primary.load(keys);
      if (found.entrySet().stream()
          .allMatch(link -> link.getValue().version() >= known.latestVersion(link.getKey()))) {
        return found;
      }
      ThreadUtils.sleepQuietly(Duration.ofMillis(20));
    }
    throw Problem.unavailable();
  }
}

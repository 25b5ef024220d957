package dev.enlace.access;

import dev.enlace.account.Actor;
import dev.enlace.account.Role;
import dev.enlace.freshness.Heartbeat;
import dev.enlace.freshness.Revisions;
import dev.enlace.postgres.Timestamps;
import dev.enlace.text.Times;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * The keys that work, held in memory as digests: checking one needs no database, so metrics can be
 * scraped through an outage. The heartbeat brings revocations.
 */
@Component
public class Keyring {
  /** The id of ENLACE_ADMIN_KEY, which has no row. */
  private static final long FROM_SETTING = 0;

  /** A key that works. */
  public record Holder(long keyId, Actor actor, @Nullable Instant expiresAt) {}

  private final JdbcClient jdbc;
  private final Heartbeat heartbeat;
  private final Clock clock;
  private final Map<Long, Instant> unwrittenUses = new ConcurrentHashMap<>();
  private volatile Map<String, Holder> byDigest = Map.of();

  Keyring(
      AdminKeySetting admin,
      Revisions revisions,
      JdbcClient jdbc,
      Heartbeat heartbeat,
      Clock clock) {
    this.jdbc = jdbc;
    this.heartbeat = heartbeat;
    this.clock = clock;
    revisions.follow(
        "api_keys",
        "revoked_at is null",
        (row, n) ->
            Map.entry(
                row.getString("sha256"),
                new Holder(
                    row.getLong("id"),
                    new Actor(row.getString("name"), Role.valueOf(row.getString("role"))),
                    Timestamps.read(row, "expires_at"))),
        rows -> {
          var keys = new HashMap<String, Holder>();
          rows.forEach(key -> keys.put(key.getKey(), key.getValue()));
          if (admin.isGiven()) {
            keys.put(
                digest(admin.adminKey()),
                new Holder(FROM_SETTING, new Actor(ApiKeys.FIRST_ACCOUNT, Role.ADMIN), null));
          }
          byDigest = keys;
        });
  }

  /** Generated keys have 256 random bits, so a slow hash would add nothing. */
  static String digest(String key) {
    return DigestUtils.sha256Hex(key.strip());
  }

  /** The holder of the key with that digest, or null if it is unknown, revoked or expired. */
  @Nullable Holder use(String digest) {
    Holder holder = byDigest.get(digest);
    Instant now = Times.now(clock);
    if (holder == null || (holder.expiresAt() != null && !now.isBefore(holder.expiresAt()))) {
      return null;
    }
    if (holder.keyId() != FROM_SETTING) {
      unwrittenUses.put(holder.keyId(), now);
    }
    return holder;
  }

  @Scheduled(fixedDelay = 5000)
  void writeUses() {
    if (heartbeat.isFailing()) {
      return;
    }
    unwrittenUses.forEach(
        (id, at) -> {
          jdbc.sql("update api_keys set last_used_at = greatest(last_used_at, ?) where id = ?")
              .params(Arrays.asList(Timestamps.sql(at), id))
              .update();
          unwrittenUses.remove(id, at);
        });
  }
}

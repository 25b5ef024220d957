package dev.enlace.access;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.enlace.account.Actor;
import dev.enlace.account.Role;
import dev.enlace.freshness.Heartbeat;
import dev.enlace.limit.MemoryBudget;
import dev.enlace.postgres.Timestamps;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.text.Texts;
import dev.enlace.text.Times;
import io.swagger.v3.oas.annotations.media.Schema;
import java.security.SecureRandom;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;

/** Issues, lists and revokes keys. */
@Service
public class ApiKeys {
  static final String FIRST_ACCOUNT = "admin";
  private static final int MOST_LIVE = 10_000;
  private static final int KEY_BYTES = 800;
  private static final SecureRandom RANDOM = new SecureRandom();

  /** A request for a key. {@code name} is the account that owns the links made with it. */
  public record NewKey(
      @Nullable String name,
      @Schema(allowableValues = {"admin", "editor", "viewer"}) @Nullable String role,
      @Schema(format = "date-time") @Nullable String expiresAt) {}

  /** A key's record. The {@code key} itself is there only in the answer that issues it. */
  public record Key(
      long id,
      @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable String key,
      String name,
      Role role,
      Instant createdAt,
      @Nullable Instant expiresAt,
      @Nullable Instant lastUsedAt) {
    @Override
    public String toString() {
      return "Key[" + id + "]";
    }
  }

  private final JdbcClient jdbc;
  private final Keyring keyring;
  private final Heartbeat heartbeat;
  private final MemoryBudget memory;
  private final Clock clock;

  ApiKeys(JdbcClient jdbc, Keyring keyring, Heartbeat heartbeat, MemoryBudget memory, Clock clock) {
    this.memory = memory;
    this.jdbc = jdbc;
    this.keyring = keyring;
    this.heartbeat = heartbeat;
    this.clock = clock;
  }

  public Key issue(Actor actor, NewKey request) {
    actor.requireAdmin();
    String name = Texts.required(request.name(), "name", 100);
    Role role = Texts.choice(request.role(), "role", List.of(Role.ADMIN, Role.EDITOR, Role.VIEWER));
    Instant expiry = Times.parse(request.expiresAt(), "expires_at");
    if (jdbc.sql("select count(*) from api_keys where revoked_at is null")
            .query(Long.class)
            .single()
        >= MOST_LIVE) {
      throw new Problem(
          ErrorCode.LIMIT_REACHED, "There are " + MOST_LIVE + " keys already. Revoke some.");
    }
    Key key = store(generate(), name, role, expiry);
    heartbeat.catchUp();
    return key;
  }

  public List<Key> list(Actor actor) {
    actor.requireAdmin();
    keyring.writeUses();
    memory.reserve(
        KEY_BYTES
            * jdbc.sql("select count(*) from api_keys where revoked_at is null")
                .query(Long.class)
                .single());
    return jdbc.sql("select * from api_keys where revoked_at is null order by id")
        .query((row, n) -> read(row, null))
        .list();
  }

  public void revoke(Actor actor, long id) {
    actor.requireAdmin();
    int known =
        jdbc.sql("update api_keys set revoked_at = coalesce(revoked_at, ?) where id = ?")
            .params(Arrays.asList(Timestamps.sql(clock.instant()), id))
            .update();
    if (known == 0) {
      throw new Problem(ErrorCode.NOT_FOUND, "No key has the id " + id + ".");
    }
    heartbeat.catchUp();
  }

  static String generate() {
    byte[] bits = new byte[32];
    RANDOM.nextBytes(bits);
    return "enl_" + HexFormat.of().formatHex(bits);
  }

  Key store(String key, String name, Role role, @Nullable Instant expiry) {
    return jdbc.sql(
            "insert into api_keys (name, role, sha256, created_at, expires_at) values (?, ?, ?, ?,"
                + " ?) returning *")
        .params(
            Arrays.asList(
                name,
                role.name(),
                Keyring.digest(key),
                Timestamps.sql(Times.now(clock)),
                Timestamps.sql(expiry)))
        .query((row, n) -> read(row, key))
        .single();
  }

  private static Key read(ResultSet row, @Nullable String key) throws SQLException {
    return new Key(
        row.getLong("id"),
        key,
        row.getString("name"),
        Role.valueOf(row.getString("role")),
        requireNonNull(Timestamps.read(row, "created_at")),
        Timestamps.read(row, "expires_at"),
        Timestamps.read(row, "last_used_at"));
  }
}

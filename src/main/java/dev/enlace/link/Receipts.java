package dev.enlace.link;

import dev.enlace.postgres.Times;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.time.Clock;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.Arrays;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** The first answer to each Idempotency-Key, stored in the transaction that makes the link. */
@Component
class Receipts {
  private static final Duration LIFETIME = Duration.ofHours(24);
  private static final int DELETED_AT_ONCE = 10_000;

  /** A caller's key and the request that came with it, as digests. */
  record Claim(UUID id, UUID request) {}

  private final JdbcClient jdbc;
  private final Clock clock;

  Receipts(JdbcClient jdbc, Clock clock) {
    this.jdbc = jdbc;
    this.clock = clock;
  }

  /** The header may be bare, or a quoted string as in the IETF draft. */
  static String bare(String header) {
    String key = header.strip();
    if (key.length() >= 2 && key.startsWith("\"") && key.endsWith("\"")) {
      key = key.substring(1, key.length() - 1).replaceAll("\\\\(.)", "$1");
    }
    if (key.isEmpty() || key.length() > 255) {
      throw Problem.invalid("Idempotency-Key", "must have 1 to 255 characters.");
    }
    return key;
  }

  static Claim claim(String header, Actor actor, NewLink request) {
    return new Claim(
        Digests.of(actor.account() == null, actor.name(), bare(header)),
        Digests.of(JsonMapper.shared().writeValueAsString(request)));
  }

  Optional<Creation> find(Claim claim) {
    return jdbc.sql("select request, answer from receipts where id = ? and created_at > ?")
        .params(Arrays.asList(claim.id(), oldest()))
        .query(
            (row, n) -> {
              if (!claim.request().equals(row.getObject("request", UUID.class))) {
                throw Problem.inField(
                    ErrorCode.IDEMPOTENCY_KEY_REUSED,
                    "Idempotency-Key",
                    "was used with another body. Send the same body, or a new key.");
              }
              return JsonMapper.shared().readValue(row.getString("answer"), Creation.class);
            })
        .optional();
  }

  void keep(Claim claim, Creation answer) {
    jdbc.sql(
            """
            insert into receipts values (?, ?, ?::jsonb, ?) on conflict (id) do update
            set request = excluded.request, answer = excluded.answer, created_at = excluded.created_at
            """)
        .params(
            Arrays.asList(
                claim.id(),
                claim.request(),
                JsonMapper.shared().writeValueAsString(answer),
                Times.sql(clock.instant())))
        .update();
  }

  @Scheduled(initialDelay = 1, fixedDelay = 1, timeUnit = TimeUnit.MINUTES)
  void forgetOld() {
    var delete =
        jdbc.sql(
                "delete from receipts where id in (select id from receipts where created_at <= ?"
                    + " limit ? for update skip locked)")
            .params(Arrays.asList(oldest(), DELETED_AT_ONCE));
    int deleted;
    do {
      deleted = delete.update();
    } while (deleted == DELETED_AT_ONCE);
  }

  private @Nullable OffsetDateTime oldest() {
    return Times.sql(clock.instant().minus(LIFETIME));
  }
}

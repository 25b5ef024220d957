package dev.enlace.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.enlace.support.Answer;
import dev.enlace.support.Client;
import dev.enlace.support.Database;
import dev.enlace.support.Node;
import dev.enlace.support.Programs;
import dev.enlace.support.Redis;
import dev.enlace.support.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class KeysAndLimitsTest {
  private static final String URL = "https://example.com/";

  @Test
  void keysAreStoredAsHashesAndExpire() {
    Node node = Node.shared();
    Instant now = node.clock().instant();
    String key =
        node.admin()
            .post(
                "/api/keys",
                "name",
                "brief",
                "role",
                "Viewer",
                "expires_at",
                now.plusSeconds(60).toString())
            .is(201)
            .text("key");
    node.http().withKey(key).get("/urls").is(200);

    JsonNode listed =
        node.admin()
            .get("/api/keys")
            .json()
            .get("items")
            .valueStream()
            .filter(item -> item.get("name").asString().equals("brief"))
            .findFirst()
            .orElseThrow();
    assertThat(listed.has("key")).isFalse();
    assertThat(Instant.parse(listed.get("last_used_at").asString()))
        .isEqualTo(now.truncatedTo(ChronoUnit.MILLIS));
    assertThat(
            node.database().jdbc().sql("select k::text from api_keys k").query(String.class).list())
        .isNotEmpty()
        .noneMatch(row -> row.contains(key.substring(4)));

    node.clock().advance(Duration.ofSeconds(60));
    node.http().withKey(key).get("/urls").refused(401, "unauthorized", "expired");
    node.admin()
        .post("/api/keys", "name", "x", "role", "owner")
        .refused(400, "invalid_field", "role", "editor");
  }

  @Test
  void theFirstKeyIsMadeOnceForItsOwnerAlone() throws IOException {
    Database database = Database.create();
    Path data = Programs.scratchDirectory();
    Path file = data.resolve("admin-key");
    try (Node node = Node.start(database, "enlace.admin-key=", "enlace.data-dir=" + data)) {
      assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
          .isEqualTo("rw-------");
      node.http().withKey(Files.readString(file).strip()).get("/api/keys").is(200);
    }
    Files.delete(file);
    try (Node node = Node.start(database, "enlace.admin-key=", "enlace.data-dir=" + data)) {
      node.admin().get("/api/keys").is(401);
      assertThat(file).doesNotExist();
    }
  }

  @Test
  void limitsAreSharedThroughRedisAndKeptPerNodeWithoutIt() throws IOException {
    Redis redis = Redis.shared();
    Database database = Database.create();
    try (var wire = new Wire(redis.host(), redis.port());
        Node a = limited(database, wire, "127.0.0.1");
        Node b = limited(database, wire, "10.0.0.0/8")) {
      a.awaitRedis();
      b.awaitRedis();
      Client editor = a.as("busy", "editor");
      editor.get("/urls").is(200);
      editor.get("/urls").is(200);
      Answer refused =
          new Client(b.http().port(), editor.headers()).get("/urls").refused(429, "rate_limited");
      assertThat(Integer.parseInt(refused.header("Retry-After"))).isBetween(1, 60);

      wire.kill();
      assertThat(statuses(i -> from(a, "192.0.2." + i + ", 198.51.100.1").create(URL)))
          .containsExactly(201, 201, 429);
      assertThat(statuses(i -> from(a, "198.51.100.1" + i).create(URL)))
          .containsExactly(201, 201, 201);
      assertThat(statuses(i -> from(a, "2001:db8::" + i).create(URL)))
          .containsExactly(201, 201, 429);
      assertThat(statuses(i -> from(b, "198.51.100.2" + i).create(URL)))
          .as("an untrusted proxy")
          .containsExactly(201, 201, 429);
      assertThat(statuses(i -> a.http().withKey("guess" + i).get("/urls")))
          .containsExactly(401, 401, 429);
      assertThat(statuses(i -> a.admin().create(URL))).containsOnly(201);
      assertThat(statuses(i -> a.http().create(URL))).as("local mode").containsOnly(201);
      String code = a.admin().link(URL);
      assertThat(statuses(i -> from(a, "198.51.100.1").visit(code))).containsOnly(302);

      a.clock().advance(Duration.ofMinutes(1));
      from(a, "198.51.100.1").create(URL).is(201);
    }
  }

  private static Node limited(Database database, Wire redis, String proxies) {
    return Node.start(
        database,
        Redis.setting(redis),
        "enlace.trusted-proxies=" + proxies,
        "enlace.access.anonymous=true",
        "enlace.limits.anonymous=2",
        "enlace.limits.editor=2",
        "enlace.limits.failed-auth=2");
  }

  private static Client from(Node node, String addresses) {
    return node.http().with("X-Forwarded-For", addresses);
  }

  private static List<Integer> statuses(IntFunction<Answer> request) {
    return IntStream.range(0, 3).mapToObj(request).map(Answer::status).toList();
  }
}

package dev.enlace;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.standardwebhooks.Webhook;
import dev.enlace.support.Answer;
import dev.enlace.support.Client;
import dev.enlace.support.Database;
import dev.enlace.support.FakeClock;
import dev.enlace.support.Kafka;
import dev.enlace.support.Node;
import dev.enlace.support.Receiver;
import dev.enlace.support.Release;
import dev.enlace.transfer.backup.Restore;
import java.io.IOException;
import java.io.StringReader;
import java.sql.SQLException;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVFormat;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Opens what each release stored, and holds the present code to the answers that it gave. */
@ParameterizedClass
@EnumSource(Release.class)
@Tag("slow")
class ReleasedDataTest {

  /** Replaying a request with a key moves the first, and the second is the moment of asking. */
  private static final String CHANGING = ".*/(last_used_at|previous/to)";

  private static JsonNode state;
  private static Node node;

  @Parameter Release release;

  private String file(String name) throws IOException {
    return release.text(name);
  }

  private static List<JsonNode> jsonLines(String text) {
    return text.lines().map(JsonMapper.shared()::readTree).toList();
  }

  private static Node start(Database database, String... settings) {
    var clock = new FakeClock();
    clock.set(Instant.parse(state.get("at").asString()));
    return Node.start(
        database,
        clock,
        Stream.of(
                Stream.of("enlace.base-url=https://go.example", "server.address=127.0.0.1"),
                state.path("settings").valueStream().map(JsonNode::asString),
                Stream.of(settings))
            .flatMap(some -> some)
            .toArray(String[]::new));
  }

  @BeforeParameterizedClassInvocation
  static void open(Release release) throws IOException, SQLException {
    state = JsonMapper.shared().readTree(release.text("state.json"));
    node = start(release.dump());
    node.settleClicks();
  }

  @AfterParameterizedClassInvocation
  static void stop() {
    node.close();
  }

  /** Objects may have gained fields. All else must be equal. */
  private static void assertHolds(JsonNode old, JsonNode now, String place) {
    if (old.isObject()) {
      old.properties().stream()
          .filter(field -> !(place + "/" + field.getKey()).matches(CHANGING))
          .forEach(
              field ->
                  assertHolds(
                      field.getValue(), now.path(field.getKey()), place + "/" + field.getKey()));
    } else if (old.isArray()) {
      assertThat(now.isArray()).as(place).isTrue();
      assertThat(now.size()).as(place).isEqualTo(old.size());
      IntStream.range(0, old.size())
          .forEach(i -> assertHolds(old.get(i), now.get(i), place + "/" + i));
    } else {
      assertThat(now).as(place).isEqualTo(old);
    }
  }

  @Test
  void linksThatPeopleHadOpenedCountAsClicked() throws IOException, SQLException {
    Database database = release.dump().migrated();
    String people = "from click_rollups where link_id > 0 and not bot";
    assertThat(database.count("select count(first_clicked_at) from click_totals"))
        .isPositive()
        .isEqualTo(database.count("select count(distinct link_id) " + people));
    assertThat(database.count("select sum(human_clicks) from click_totals"))
        .isEqualTo(database.count("select sum(clicks) " + people));
  }

  /** The POSTs among them are retries and reuses, which must return the old link. */
  @TestFactory
  Stream<DynamicTest> everyOldAnswerStillHolds() throws IOException {
    return answers()
        .map(
            old ->
                dynamicTest(
                    old.get("method").asString() + " " + old.get("path").asString(),
                    () -> replay(node, old)));
  }

  @Test
  void theyAlsoHoldAfterARestoreOfItsBackup() throws IOException, SQLException {
    Database target = Database.empty();
    Restore.of(release.backup()).into(target.migrations());
    try (Node restored = start(target)) {
      restored.settleClicks();
      assertThat(answers()).isNotEmpty().allSatisfy(old -> replay(restored, old));
    }
  }

  /**
   * All but the reuse of a link with less of its lifetime left than was asked for, which was a
   * fault.
   */
  private Stream<JsonNode> answers() throws IOException {
    return jsonLines(file("answers.jsonl")).stream()
        .filter(old -> !old.get("body").asString().matches(".*\"reuse\": true.*ttl_seconds.*"));
  }

  private static void replay(Node node, JsonNode old) {
    Client client = node.http();
    for (var header : old.get("headers").properties()) {
      client = client.with(header.getKey(), header.getValue().asString());
    }
    String path = old.get("path").asString();
    Answer now =
        client
            .send(old.get("method").asString(), path, old.get("body").asString())
            .is(old.get("status").asInt());
    assertThat(now.location()).isEqualTo(old.get("location").stringValue(null));
    assertThat(now.header("ETag")).isEqualTo(old.get("etag").stringValue(null));
    if (now.status() >= 400 && old.get("answer").isObject()) {
      assertThat(now.text("code")).isEqualTo(old.at("/answer/code").asString());
    } else if (old.get("answer").isObject()) {
      assertHolds(old.get("answer"), now.json(), path);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"imported.csv", "export.csv", "export.jsonl"})
  void importingTheSameFileCreatesNothing(String name) throws IOException {
    Client team = node.http().withKey(state.at("/keys/team").asString());
    // A dry run for the shared node, whose list of imports is among the old answers.
    Answer report =
        (name.startsWith("export") ? node.admin() : team)
            .upload("?dry_run=true", file(name))
            .is(200);
    assertThat(report.number("created") + report.number("rejected")).as(report.body()).isZero();
    assertThat(report.number("unchanged")).isPositive();
  }

  @Test
  void aRealImportOfTheSameFileCreatesNothingEither() throws IOException, SQLException {
    try (Node own = start(release.dump())) {
      Answer report =
          own.http()
              .withKey(state.at("/keys/team").asString())
              .upload("", file("imported.csv"))
              .is(200);
      assertThat(List.of(report.number("created"), report.number("unchanged")))
          .containsExactly(0L, 2L);
    }
  }

  /** The first release wrote a host's block into its export as a takedown, which was a fault. */
  private static List<JsonNode> withoutBlocked(List<JsonNode> links) {
    return links.stream()
        .filter(link -> !link.get("short_code").asString().equals("blocked"))
        .toList();
  }

  private static List<JsonNode> csvRows(String text) throws IOException {
    return CSVFormat.RFC4180
        .builder()
        .setHeader()
        .get()
        .parse(new StringReader(text.substring(1)))
        .stream()
        .map(row -> JsonMapper.shared().<JsonNode>valueToTree(row.toMap()))
        .toList();
  }

  @Test
  void bothExportsStillHold() throws IOException {
    JsonMapper json = JsonMapper.shared();
    assertHolds(
        json.valueToTree(withoutBlocked(jsonLines(file("export.jsonl")))),
        json.valueToTree(
            withoutBlocked(
                jsonLines(node.admin().get("/api/exports?format=jsonl").is(200).body()))),
        "jsonl");
    assertHolds(
        json.valueToTree(withoutBlocked(csvRows(file("export.csv")))),
        json.valueToTree(withoutBlocked(csvRows(node.admin().get("/api/exports").is(200).body()))),
        "csv");
  }

  @ParameterizedTest
  @ValueSource(strings = {"export.csv", "export.jsonl"})
  void anOldExportRestoresIntoAnEmptyServer(String name) throws IOException {
    try (Node empty = start(Database.create())) {
      // An export holds no blocks.
      empty.admin().post("/api/blocked-hosts", "host", "bad.example").is(201);
      empty.admin().upload("", file(name)).is(200);
      Comparator<JsonNode> byAddress =
          Comparator.comparing(link -> link.get("short_url").asString());
      assertHolds(
          JsonMapper.shared()
              .valueToTree(jsonLines(file("export.jsonl")).stream().sorted(byAddress).toList()),
          JsonMapper.shared()
              .valueToTree(
                  jsonLines(empty.admin().get("/api/exports?format=jsonl").body()).stream()
                      .sorted(byAddress)
                      .toList()),
          name);
    }
  }

  @Test
  @Tag("kafka")
  void oldKafkaMessagesAreApplied() throws Exception {
    assumeTrue(release != Release.V7, "the topic is drained before an upgrade from 0.1.0");
    Kafka kafka = Kafka.shared();
    String topic = "released-" + release;
    try (Node own = start(release.dump(), kafka.setting(), "enlace.clicks.topic=" + topic)) {
      file("kafka-messages.jsonl")
          .lines()
          .forEach(line -> kafka.send(new ProducerRecord<>(topic, line)));
      kafka.awaitConsumed(topic, 1);
      own.settleClicks();
      assertThat(own.admin().clicks("forever")).isOne();
      assertThat(own.admin().get("/urls/forever/analytics").each("referrers", "name"))
          .containsExactly("news.example");
    }
  }

  @Test
  void theProblemsOfAnOldImportCanBeDownloadedThoughItsReportOmitsSome() throws Exception {
    assumeTrue(release == Release.V7, "later releases keep all problems beside the report");
    Database database = release.dump();
    database
        .jdbc()
        .sql("update imports set report = replace(report, '[],\"problemsOmitted\":0', ?)")
        .param(
            "[{\"row\":3,\"code\":\"invalid_url\",\"detail\":\"Odd"
                + " \\u0000\"}],\"problemsOmitted\":5")
        .update();
    try (Node own = start(database)) {
      assertThat(own.admin().get("/api/imports/1/problems").is(200).body())
          .contains("3,invalid_url,");
    }
  }

  @Test
  void anOldSessionGoesOn() {
    assertThat(
            node.http()
                .with("Cookie", state.get("session").asString())
                .get("/console/links")
                .is(200)
                .body())
        .contains("go.example/wiki");
  }

  @Test
  void oldPasswordsInvitationsAndWebhooksStillWork() throws Exception {
    assumeTrue(state.has("password"), "the first release had none");
    try (Node own = start(release.dump(), "enlace.webhooks.allow-private=true");
        var receiver = new Receiver()) {
      String password = "password=" + state.get("password").asString().replace(' ', '+');
      Client browser = own.http().session(null);
      browser.send("POST", "/console/sign-in", "name=person&" + password).is(302);
      assertThat(browser.send("POST", "/locked", password).is(303).location()).endsWith("/locked");
      assertThat(
              browser
                  .get("/console/invitation?token=" + state.get("invitation").asString())
                  .is(200)
                  .body())
          .contains("value=\"invited\"");
      assertThat(
              own.http()
                  .with("Cookie", state.get("person_session").asString())
                  .get("/console/links")
                  .is(200)
                  .body())
          .contains("go.example/shared");

      own.admin()
          .call("PATCH", "/api/webhooks/1", "url", receiver.url(), "disabled", false)
          .is(200);
      own.admin().call("POST", "/api/webhooks/1/retry").is(200);
      // They keep the form that they were stored in, which lacks today's further fields.
      await().until(() -> receiver.posts.size() == 2);
      assertThat(receiver.posts)
          .extracting(post -> post.json().at("/data/short_code").asString())
          .containsExactlyInAnyOrder("given-up", "announced");
      var signer = new Webhook(state.get("webhook_secret").asString());
      for (Receiver.Post post : receiver.posts) {
        assertThat(post.headers().get("webhook-signature"))
            .containsExactly(
                signer.sign(post.id(), own.clock().instant().getEpochSecond(), post.body()));
      }
    }
  }

  @Test
  void expiriesThatWereImportedAsDatesAreRecognisedAndCanBeMended() throws Exception {
    assumeTrue(release == Release.V25, "only this one has such a file");
    try (Node own = start(release.dump())) {
      Client team = own.http().withKey(state.at("/keys/team").asString());
      Answer again = team.upload("?tz=Europe/Madrid", file("dated.csv")).is(200);
      assertThat(Stream.of("created", "differing", "rejected").map(again::number))
          .containsExactly(0L, 2L, 0L);
      Answer update = team.upload("?tz=Europe/Madrid&mode=update", file("dated.csv")).is(200);
      assertThat(Stream.of("created", "updated").map(update::number)).containsExactly(0L, 2L);
      assertThat(team.get("/urls?q=dated").each("items", "expires_at"))
          .containsExactly("2990-01-01T23:00:00Z", "2990-01-01T23:00:00Z");
    }
  }
}

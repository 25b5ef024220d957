package dev.enlace.click;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.enlace.support.Client;
import dev.enlace.support.Database;
import dev.enlace.support.Kafka;
import dev.enlace.support.Log;
import dev.enlace.support.Node;
import dev.enlace.support.Wire;
import java.io.IOException;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("kafka")
class KafkaTest {
  private static final String URL = "https://example.com/";
  private static final String TOPIC = "enlace.clicks";
  private static final String SKIPPED = "enlace_click_messages_skipped_total";
  private static final String AGE = "enlace_click_backlog_age_seconds";
  private static Kafka kafka;
  private static Database database;
  private static Wire wire;
  private static Node node;

  @BeforeAll
  static void start() throws Exception {
    kafka = Kafka.shared();
    database = Database.empty().withOwnRole();
    wire = new Wire(database.host(), database.port());
    node = Node.start(database.through(wire), kafka.setting());
    counted(visited(node, 1), 1);
  }

  @AfterAll
  static void stop() throws IOException {
    node.close();
    wire.close();
  }

  private static void visit(Node at, String code, int times) {
    Client browser =
        at.http()
            .with(
                "User-Agent",
                "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0")
            .with("Referer", "https://news.example/private?user=1");
    IntStream.range(0, times).forEach(n -> browser.visit(code).is(302));
  }

  private static String visited(Node at, int times) {
    String code = at.http().link(URL);
    visit(at, code, times);
    return code;
  }

  private static void counted(String code, long clicks) {
    await()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(
            () -> {
              assertThat(node.http().clicks(code)).isEqualTo(clicks);
              assertThat(
                      node.admin()
                          .get("/urls/" + code + "/analytics")
                          .is(200)
                          .number("human_clicks"))
                  .isEqualTo(clicks);
            });
  }

  /** As one of the node's database would. */
  private static void send(int partition, String key, String text) {
    var message = new ProducerRecord<>(TOPIC, partition, key, text);
    message
        .headers()
        .add(
            "enlace-source",
            database
                .jdbc()
                .sql("select name from click_sources")
                .query(String.class)
                .single()
                .getBytes(UTF_8));
    kafka.send(message);
  }

  /** Returns once all that was sent to the partition before has been dealt with. */
  private static void drain(int partition) {
    double before = node.http().metric(SKIPPED);
    send(partition, null, "no batch");
    await().until(() -> node.http().metric(SKIPPED) > before);
  }

  private static String batch(long id, String code, String breakdown) {
    String link =
        "\"link\": {\"link_id\": %d, \"domain_id\": 1, \"code\": \"%s\", \"version\": 1}, \"clicks\": 7"
            .formatted(id, code);
    return """
    {"version": 1, "writer": "%s", "number": 1, "totals": [{%s}],
     "details": [{%s, "start": "%s", "bot": false, "unclassified": 0, "breakdowns": {"%s": {"x": 7}}}]}
    """
        .formatted(
            UUID.randomUUID(),
            link,
            link,
            node.clock().instant().truncatedTo(ChronoUnit.HOURS),
            breakdown);
  }

  private static long idOf(String code) {
    return database.count("select id from links where code = '" + code + "'");
  }

  @Test
  void clicksWaitForABrokerThatIsAbsentAtTheStart() throws IOException {
    try (var broker = new Wire("127.0.0.1", kafka.port())) {
      broker.kill();
      try (Node early = Node.start(database, new Kafka(broker.port()).setting())) {
        String code = visited(early, 10);
        assertThat(early.http().metric("enlace_clicks_pending")).isEqualTo(10);
        broker.restore();
        counted(code, 10);
      }
    }
  }

  @Test
  void clicksCountOnceWhileANodeJoinsAndLeaves() {
    String code = node.http().link(URL);
    try (Node second = Node.start(database, kafka.setting())) {
      visit(second, code, 20);
      visit(node, code, 30);
      assertThat(second.bean(KafkaClicks.class).getPhase())
          .isLessThan(second.bean(ClickWriter.class).getPhase());
    }
    counted(code, 50);
  }

  @Test
  void aMessageHasTheDocumentedFormAndNothingPersonal() {
    assertThat(
            kafka.messages(TOPIC).stream()
                .filter(message -> message.key() != null)
                .map(ConsumerRecord::value)
                .collect(Collectors.joining()))
        .contains("\"version\":1", "\"link_id\":1", "\"referrers\":{\"news.example\":", "1000001")
        .doesNotContain("127.0.0.1", "Mozilla", "private");
  }

  @Test
  void totalsAndDetailsCarryTheOwnersLabels() {
    String code =
        node.admin().link(URL, "external_id", "order-7", "metadata", Map.of("shop", "north"));
    visit(node, code, 1);
    await()
        .until(
            () ->
                node.admin().clicks(code) == 1
                    && node.admin().get("/urls/" + code + "/analytics").number("clicks") == 1);
    assertThat(
            kafka.messages(TOPIC).stream()
                .map(ConsumerRecord::value)
                .filter(text -> text.contains(code)))
        .hasSize(2)
        .allMatch(
            text -> text.contains("\"external_id\":\"order-7\",\"metadata\":{\"shop\":\"north\"}"));
    assertThat(node.admin().get("/urls/" + code).number("human_clicks")).isEqualTo(1);
  }

  @Test
  void aRedeliveredBatchCountsNothing() {
    String code = visited(node, 5);
    counted(code, 5);
    List<ConsumerRecord<String, String>> delivered =
        kafka.messages(TOPIC).stream()
            .filter(message -> message.key() != null && message.value().contains(code))
            .toList();
    assertThat(delivered).isNotEmpty();
    for (ConsumerRecord<String, String> message : delivered) {
      send(message.partition(), message.key(), message.value());
      drain(message.partition());
    }
    counted(code, 5);
  }

  @Test
  void clicksOutlastAnOutageOfPostgres() {
    String code = visited(node, 1);
    wire.kill();
    visit(node, code, 40);
    await().until(() -> node.http().metric("enlace_clicks_pending") == 0);
    wire.restore();
    counted(code, 41);
  }

  @Test
  void aBatchThatPostgresRefusesWaitsAndShowsItsAge() {
    double skipped = node.http().metric(SKIPPED);
    String code;
    database.run("revoke all on click_inbox from current_user");
    try (var log = new Log()) {
      code = visited(node, 3);
      await()
          .until(
              () ->
                  log.count("permission denied") > 0
                      && node.http().metric("enlace_clicks_pending") == 0);
      node.clock().advance(Duration.ofSeconds(90));
      assertThat(node.http().metric(AGE)).isEqualTo(90);
    } finally {
      database.run("grant all on click_inbox to current_user");
    }
    counted(code, 3);
    await().until(() -> node.http().metric(AGE) == 0);
    assertThat(node.http().metric(SKIPPED)).isEqualTo(skipped);
  }

  @Test
  void whatIsNoBatchIsSkipped() {
    String sound = batch(1, "c", "browsers");
    List<String> broken =
        Arrays.asList(
            null,
            "",
            "null",
            "[]",
            "{\"version\":1}",
            sound.replace("[{", "[null, {"),
            sound.replace(", \"version\": 1}", "}"),
            sound.replace("\"c\"", "\"\\u0000\""),
            sound.replace("\"x\": 7", "\"x\": null"),
            sound.replace("\"clicks\": 7", "\"clicks\": -7"));
    double before = node.http().metric(SKIPPED);
    broken.forEach(text -> send(0, null, text));
    await().until(() -> node.http().metric(SKIPPED) == before + broken.size());
  }

  @Test
  void aBreakdownOfALaterReleaseIsLeftOut() {
    String code = node.http().link(URL);
    send(0, null, batch(idOf(code), code, "planets"));
    counted(code, 7);
  }

  @Test
  void lateClicksOnALostLinkGoToNoOtherWithItsId() {
    String earlier = node.http().link(URL);
    send(0, null, batch(idOf(earlier), "lost", "browsers"));
    send(0, null, batch(idOf(earlier) + 1, "lost-too", "browsers"));
    // It follows the other two, so once it is counted they have been read and merged.
    send(0, null, batch(idOf(earlier), earlier, "browsers"));
    counted(earlier, 7);
    node.settleClicks();
    String later = node.http().link(URL);
    assertThat(idOf(later)).isEqualTo(idOf(earlier) + 1);
    counted(earlier, 7);
    counted(later, 0);
  }
}

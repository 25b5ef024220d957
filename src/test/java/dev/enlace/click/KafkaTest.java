package dev.enlace.click;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.enlace.support.Client;
import dev.enlace.support.Database;
import dev.enlace.support.Node;
import dev.enlace.support.Program;
import dev.enlace.support.Programs;
import dev.enlace.support.Wire;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;

class KafkaTest {
  private static final String TOPIC = "enlace.clicks";

  private static String[] java(String... arguments) {
    return Stream.concat(
            Stream.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx384m",
                "-cp",
                System.getProperty("java.class.path")),
            Stream.of(arguments))
        .toArray(String[]::new);
  }

  private static Program broker(int port) throws IOException, InterruptedException {
    Path folder = Programs.scratchDirectory();
    Files.writeString(
        folder.resolve("broker.properties"),
        new ClassPathResource("kafka.properties")
            .getContentAsString(UTF_8)
            .replace("BROKER_PORT", "" + port)
            .replace("CONTROLLER_PORT", "" + Programs.freePort()));
    Process format =
        new ProcessBuilder(
                java(
                    "kafka.tools.StorageTool",
                    "format",
                    "-t",
                    "ZW5sYWNlLXRlc3RzLTAwMQ",
                    "-c",
                    "broker.properties"))
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .start();
    String output = new String(format.getInputStream().readAllBytes(), UTF_8);
    assertThat(format.waitFor()).as(output).isZero();
    return Program.start(folder, port, java("kafka.Kafka", "broker.properties"));
  }

  private static void visit(Node node, String code, int times) {
    Client browser =
        node.http()
            .with(
                "User-Agent",
                "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0")
            .with("Referer", "https://news.example/private?user=1");
    IntStream.range(0, times).forEach(n -> browser.visit(code).is(302));
  }

  @Test
  void clicksCountOnceThroughAnAbsentBrokerRebalancingRedeliveryAndAnOutage() throws Exception {
    int port = Programs.freePort();
    String address = "127.0.0.1:" + port;
    String brokers = "spring.kafka.bootstrap-servers=" + address;
    Database database = Database.create();
    try (var wire = new Wire(database.host(), database.port());
        Node node = Node.start(database.through(wire), brokers)) {
      String code = node.http().link("https://example.com/");
      visit(node, code, 10);
      assertThat(node.http().metric("enlace_clicks_pending")).isEqualTo(10);
      try (Program broker = broker(port);
          var reader =
              new KafkaConsumer<>(
                  Map.<String, Object>of(
                      "bootstrap.servers",
                      address,
                      "group.id",
                      "other",
                      "auto.offset.reset",
                      "earliest"),
                  new StringDeserializer(),
                  new StringDeserializer());
          var writer =
              new KafkaProducer<>(
                  Map.<String, Object>of("bootstrap.servers", address),
                  new StringSerializer(),
                  new StringSerializer())) {
        await().atMost(Duration.ofMinutes(1)).until(() -> node.http().clicks(code) == 10);
        try (Node second = Node.start(database, brokers)) {
          visit(second, code, 20);
          visit(node, code, 30);
          assertThat(second.bean(KafkaClicks.class).getPhase())
              .isLessThan(second.bean(ClickWriter.class).getPhase());
        }
        reader.subscribe(List.of(TOPIC));
        var messages = new ArrayList<ConsumerRecord<String, String>>();
        await()
            .until(
                () -> {
                  reader.poll(Duration.ofMillis(100)).forEach(messages::add);
                  return messages.stream().map(ConsumerRecord::key).distinct().count() == 2;
                });
        String all = messages.stream().map(ConsumerRecord::value).collect(Collectors.joining());
        assertThat(all)
            .contains("\"version\":1", "\"link_id\":1", "\"referrers\":{\"news.example\":", code)
            .doesNotContain("127.0.0.1", "Mozilla", "private");

        wire.kill();
        for (ConsumerRecord<String, String> message : messages) {
          writer
              .send(
                  new ProducerRecord<>(TOPIC, message.partition(), message.key(), message.value()))
              .get();
          writer
              .send(new ProducerRecord<>(TOPIC, message.partition(), null, "{\"version\":1}"))
              .get();
        }
        visit(node, code, 40);
        await().until(() -> node.http().metric("enlace_clicks_pending") == 0);
        wire.restore();
        await()
            .atMost(Duration.ofMinutes(1))
            .until(
                () -> node.http().metric("enlace_click_messages_skipped_total") >= messages.size());
        await()
            .ignoreExceptions()
            .until(
                () ->
                    node.http().clicks(code) == 100
                        && node.admin().get("/urls/" + code + "/analytics").number("human_clicks")
                            == 100);
        assertThat(node.http().metric("enlace_click_messages_skipped_total"))
            .isEqualTo(messages.size());
        assertThat(broker.process().isAlive()).isTrue();
      }
    }
  }
}

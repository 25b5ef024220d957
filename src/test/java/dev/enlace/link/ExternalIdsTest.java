package dev.enlace.link;

import static org.assertj.core.api.Assertions.assertThat;

import dev.enlace.http.console.form.MetadataField;
import dev.enlace.support.Answer;
import dev.enlace.support.CitusCluster;
import dev.enlace.support.Client;
import dev.enlace.support.Database;
import dev.enlace.support.Node;
import dev.enlace.support.Race;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class ExternalIdsTest {
  private static final String URL = "https://example.com/";

  private final Node node = Node.shared();
  private final Client admin = node.admin();
  private final String name = "shop-" + UUID.randomUUID().toString().substring(0, 8);
  private final Client shop = node.as(name, "editor");

  private static List<String> codes(Answer list) {
    return list.is(200).json().findValuesAsString("short_code");
  }

  @Test
  void aSecondCreationChangesTheLinkToMatch() {
    String code =
        shop.link(URL, "external_id", "order 1", "title", "Old", "metadata", Map.of("a", "1"));
    shop.visit(code).is(302);
    Answer again =
        shop.create(URL + "new", "external_id", "order 1", "metadata", Map.of("b", " 2")).is(200);
    assertThat(again.code()).isEqualTo(code);
    assertThat(again.json().get("title").isNull()).isTrue();
    assertThat(again.json().get("metadata").toString()).isEqualTo("{\"b\":\" 2\"}");
    assertThat(shop.visit(code).location()).isEqualTo(URL + "new");
    assertThat(
            shop.get("/urls/" + code + "/history")
                .json()
                .at("/items/1/before/metadata/a")
                .asString())
        .isEqualTo("1");
    assertThat(codes(shop.get("/urls?external_id=order+1"))).containsExactly(code);

    assertThat(shop.create(URL, "external_id", "order 1", "custom_alias", name).is(200).code())
        .isEqualTo(name);
    assertThat(codes(shop.get("/urls"))).containsExactly(name);
  }

  @Test
  void aKeyThatOnlyCreatesCanRepeatItsRequestAndChangeNothing() {
    Client sender =
        node.http()
            .withKey(
                admin
                    .post("/api/keys", "name", name, "role", "editor", "scopes", List.of("create"))
                    .is(201)
                    .text("key"));
    Object[] request = {"external_id", "1", "ttl_seconds", 600, "password", "open sesame"};
    Answer first = sender.create(URL, request).is(201);
    node.clock().advance(Duration.ofMillis(5));
    assertThat(sender.create(URL, request).is(200).json()).isEqualTo(first.json());
    sender.create(URL + "other", request).refused(403, "forbidden", "only create");
    assertThat(shop.create(URL, request).is(200).text("expires_at"))
        .isNotEqualTo(first.text("expires_at"));
  }

  @Test
  void eachOwnerHasIdsOfItsOwn() {
    Client other = node.as(name + "-2", "editor");
    String ours = shop.link(URL, "external_id", name);
    String theirs = other.link(URL, "external_id", name);
    assertThat(codes(other.get("/urls?external_id=" + name))).containsExactly(theirs);
    assertThat(codes(admin.get("/urls?external_id=" + name)))
        .containsExactlyInAnyOrder(ours, theirs);

    shop.patch(shop.link(URL), "external_id", name).refused(409, "already_exists", name);
    other.patch(theirs, "owner", name).refused(409, "already_exists", name);
    admin
        .post("/api/accounts/" + name + "-2/handover", "to", name)
        .refused(409, "already_exists", name);
    node.http().create(URL, "external_id", name).refused(403, "forbidden", "needs a key");
  }

  @Test
  void anIdStaysWithItsLinkUntilThatIsErased() {
    String code = shop.link(URL, "external_id", "1");
    admin.post("/api/domains", "host", name + ".example").is(201);
    shop.create(URL, "external_id", "1", "domain", name + ".example")
        .refused(409, "already_exists", "another domain");
    admin.patch(code, "disabled", true).is(200);
    assertThat(shop.create(URL + "b", "external_id", "1").is(200).text("status"))
        .isEqualTo("disabled");
    admin.delete("/urls/" + code).is(204);
    shop.create(URL, "external_id", "1").refused(409, "link_deleted", code);
    admin.post("/urls/" + code + "/erase").is(204);
    assertThat(shop.link(URL, "external_id", "1")).isNotEqualTo(code);
  }

  @Test
  void theConsoleOverwritesNoLink() {
    String code = shop.link(URL, "external_id", "1");
    Answer page =
        node.http()
            .session(shop.key())
            .send("POST", "/console", "long_url=" + URL + "b&external_id=1");
    assertThat(page.is(409).body()).contains(code);
    assertThat(shop.visit(code).location()).isEqualTo(URL);
  }

  @Test
  void theConsolesFieldGivesMetadataBackAsItWas() {
    var metadata = Map.of("k", " x ", "list", "a=1, \"b\"", "none", "");
    assertThat(MetadataField.read(MetadataField.write(metadata))).isEqualTo(metadata);
  }

  @Test
  void metadataHasBounds() {
    shop.create(URL, "external_id", " ").refused(400, "invalid_field", "empty");
    shop.get("/urls?external_id=").refused(400, "invalid_field", "empty");
    shop.create(URL, "metadata", Map.of("a=b", "c")).refused(400, "invalid_field", "'='");
    var many = new HashMap<String, String>();
    IntStream.range(0, 21).forEach(i -> many.put("k" + i, ""));
    shop.create(URL, "metadata", many).refused(400, "invalid_field", "20 entries");
    shop.create(URL, "metadata", Map.of("k", "é".repeat(1024)))
        .refused(400, "invalid_field", "2049");
    shop.create(URL, "metadata", Map.of("k", "a\0")).refused(400, "invalid_field", "control");
    shop.create(URL, "metadata", Map.of("k", Map.of()))
        .refused(400, "invalid_field", "text in quotes");
    shop.create(URL, "metadata", Collections.singletonMap("k", null)).is(400);
    shop.create(URL, "external_id", "x".repeat(256)).refused(400, "invalid_field", "255");
    shop.create(URL, "external_id", "😀".repeat(255), "metadata", Map.of("k", "x".repeat(2047)))
        .is(201);
  }

  @Test
  void inABatchTheLaterItemWins() {
    Answer answer = shop.send("POST", "/api/batch", batch(Stream.of("a", "b", "a"))).is(200);
    assertThat(answer.json().get("items").valueStream().map(item -> item.get("status").asInt()))
        .containsExactly(201, 201, 200);
    assertThat(shop.get("/urls?external_id=a").json().at("/items/0/long_url").asString())
        .isEqualTo(URL + "2");
  }

  private static String batch(Stream<String> ids) {
    var place = new AtomicInteger();
    return ids.map(id -> Client.json("long_url", URL + place.getAndIncrement(), "external_id", id))
        .collect(Collectors.joining(",", "[", "]"));
  }

  @Test
  void anImportKnowsALinkByIt() {
    String file =
        "long_url,external_id,metadata\n"
            + URL
            + "a,007,\"{\"\"k\"\":\"\"v\"\"}\"\n"
            + URL
            + "b,008,free text\n";
    assertThat(shop.upload("", file).is(200).number("created")).isEqualTo(2);
    assertThat(
            shop.upload("?mode=update", file.replace(URL + "a", URL + "c"))
                .is(200)
                .number("updated"))
        .isEqualTo(1);
    JsonNode link = shop.get("/urls?external_id=007").json().at("/items/0");
    assertThat(link.get("long_url").asString() + link.at("/metadata/k").asString())
        .isEqualTo(URL + "cv");
    Answer clash =
        shop.upload("", "short_code,long_url,external_id\n" + name + "," + URL + ",007\n");
    assertThat(clash.body()).contains("external_id belongs to a link with another code");
    assertThat(codes(shop.get("/urls"))).hasSize(2);
  }

  /** Without the index, as on Citus, where it sees one shard. */
  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  @Tag("slow")
  void twoNodesThatRaceMakeOneLinkForEachId(boolean indexDecides) {
    Database database = Database.create();
    try (Node first = Node.start(database);
        Node second = Node.start(database)) {
      if (!indexDecides && !CitusCluster.isChosen()) {
        database.run(
            "drop index links_by_external_id; create or replace function is_distributed() returns"
                + " boolean language sql return true");
        Stream.of(first, second).forEach(Node::catchUp);
      }
      IntFunction<Client> client = i -> (i % 2 == 0 ? first : second).admin();
      for (String id : List.of("a", "b", "c")) {
        assertThat(Race.statuses(12, i -> client.apply(i).create(URL + i, "external_id", id)))
            .isEqualTo(Map.of(201, 1L, 200, 11L));
      }
      List<Answer> batches =
          Race.run(
              4,
              i ->
                  client
                      .apply(i)
                      .send(
                          "POST",
                          "/api/batch",
                          batch(IntStream.range(0, 60).mapToObj(n -> "n" + n))));
      assertThat(batches.stream().mapToLong(answer -> answer.is(200).number("rejected")))
          .containsOnly(0L);
      assertThat(batches.stream().mapToLong(answer -> answer.number("created")).sum())
          .isEqualTo(60);
      List<String> plain = Stream.generate(() -> first.admin().link(URL)).limit(8).toList();
      assertThat(Race.statuses(8, i -> client.apply(i).patch(plain.get(i), "external_id", "late")))
          .isEqualTo(Map.of(200, 1L, 409, 7L));
      assertThat(database.count("select count(*) from links")).isEqualTo(3 + 60 + 8);
    }
  }
}

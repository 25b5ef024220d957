package dev.enlace.link.erasure;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.enlace.link.cache.LinkKey;
import dev.enlace.link.storage.RetiredCodes;
import dev.enlace.support.Answer;
import dev.enlace.support.Client;
import dev.enlace.support.Database;
import dev.enlace.support.Node;
import dev.enlace.support.Redis;
import dev.enlace.support.Threads;
import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.RandomStringUtils;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class ErasuresTest {
  private static final String URL = "https://example.com/";
  private static final String PAST = "2020-01-01T00:00:00Z";

  private static Node node;
  private static Client admin;

  @BeforeAll
  static void start() throws IOException {
    node = Node.start(Database.create(), Redis.shared().setting());
    admin = node.admin();
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  private static String link(String tag, Object... more) {
    return admin.link(
        URL, Stream.concat(Stream.of("tags", List.of(tag)), Stream.of(more)).toArray());
  }

  private static String begin(Client at, Map<String, ?> filter) {
    return "/api/erasures/" + at.post("/api/erasures", "filter", filter).is(202).number("id");
  }

  private static Answer ended(Node at, String erasure) {
    Answer last =
        await()
            .until(
                () -> {
                  at.runTimers("erasureRunner");
                  return at.admin().get(erasure);
                },
                answer -> !answer.text("status").equals("running"));
    at.catchUp();
    return last;
  }

  private static long erase(Map<String, ?> filter) {
    Answer last = ended(node, begin(admin, filter));
    assertThat(last.text("status")).isEqualTo("done");
    return last.number("erased");
  }

  private static long rows(String table) {
    return node.database().count("select count(*) from " + table);
  }

  @Test
  void itCountsFirstAndThenLeavesOnlyTheCodes() {
    Client retrying = admin.with("Idempotency-Key", "gone");
    Object[] request = {"tags", List.of("old"), "external_id", "order-1", "custom_alias", "Erased"};
    String code = retrying.link(URL + "secret", request);
    admin.patch(code, "title", "secret").is(200);
    admin.visit(code).is(302);
    String kept = link("new");
    Answer count =
        admin.post("/api/erasures", "filter", Map.of("tag", "old"), "dry_run", true).is(200);
    assertThat(List.of(count.number("matched"), count.number("erased"))).containsExactly(1L, 0L);
    assertThat(rows("erasures where status = 'RUNNING'")).isZero();

    assertThat(erase(Map.of("tag", List.of("old")))).isEqualTo(1);

    admin.visit(code).is(410);
    admin.visit("erased").is(404);
    admin.visit(kept).is(302);
    admin.get("/urls/" + code).refused(410, "gone");
    retrying.create(URL + "secret", request).is(410);
    for (String table : List.of("links", "link_history", "receipts")) {
      assertThat(rows(table + " r where r::text like '%secret%'")).as(table).isZero();
    }
    admin.create(URL, "custom_alias", code).refused(409, "alias_taken", "retired");
    admin.patch(kept, "custom_alias", code).refused(409, "alias_taken", "retired");
    for (String query : List.of("?dry_run=true", "")) {
      assertThat(admin.upload(query, "short_code,long_url\n" + code + "," + URL).body())
          .contains("is retired");
    }
    admin.create(URL, "external_id", "order-1", "custom_alias", "erased").is(201);
  }

  @Test
  void reportsKeepTheClicks() {
    admin.post("/api/domains", "host", "past.example").is(201);
    Client shop = node.as("reporter", "editor");
    String file =
        "short_code,long_url,tags,clicks\n"
            + "a,%1$s,spring|sms,5\n"
            + "b,%1$s,sms|spring,\n"
            + "c/d,%1$s,spring,\n"
            + "e,%1$s,autumn,\n";
    shop.upload("?domain=past.example", file.formatted(URL)).is(200);
    Stream.of("a", "a", "b", "c/d", "e")
        .forEach(
            code ->
                node.http()
                    .with("Host", "past.example")
                    .with("Referer", "https://news.example/")
                    .visit(code)
                    .is(302));
    node.settleClicks();
    List<String> reports =
        List.of("", "tag=spring", "tag=sms", "domain=past.example", "owner=reporter");
    Function<Client, List<String>> figures =
        client ->
            reports.stream()
                .map(query -> client.get("/api/analytics?audience=all&" + query).is(200).json())
                .map(
                    report ->
                        report.get("series")
                            + " "
                            + report.get("referrers")
                            + report.get("imported_clicks"))
                .toList();
    List<String> before = figures.apply(admin);
    List<String> ownBefore = figures.apply(shop);
    assertThat(shop.get("/api/analytics?tag=spring").number("clicks")).isEqualTo(4);

    assertThat(erase(Map.of("tag", "spring", "owner", "reporter"))).isEqualTo(3);

    assertThat(figures.apply(admin)).isEqualTo(before);
    assertThat(figures.apply(shop)).isEqualTo(ownBefore);
    assertThat(shop.get("/api/analytics?audience=all").each("top_links", "short_code"))
        .containsExactly("e");
    assertThat(shop.get("/urls?sort=clicks").each("items", "short_code")).containsExactly("e");
    assertThat(shop.get("/urls?status=deleted").each("items", "short_code")).isEmpty();
    assertThat(shop.get("/api/exports").body().lines()).hasSize(2);
    assertThat(admin.post("/api/accounts/reporter/handover", "to", "admin").is(200).body())
        .contains("1");
  }

  @Test
  void everyKindOfCodeStaysGone() {
    admin.link(URL, "custom_alias", "wiki", "forward_path", true);
    link("odd", "custom_alias", "wiki/old");
    link("odd", "custom_alias", "señal");
    link("odd", "custom_alias", "docs", "forward_path", true);
    admin.patch(link("odd", "custom_alias", "was"), "custom_alias", "is").is(200);
    admin.post("/api/domains", "host", "case.example", "ignore_case", true).is(201);
    link("odd", "custom_alias", "Menu", "domain", "case.example");

    assertThat(erase(Map.of("tag", "odd"))).isEqualTo(5);

    Stream.of("wiki/old", "señal", "docs/a", "was", "is")
        .forEach(code -> admin.visit(code).is(410));
    node.http().with("Host", "case.example").visit("mENU").is(410);
    admin
        .create(URL, "custom_alias", "MENU", "domain", "case.example")
        .refused(409, "alias_taken", "retired");
    admin.delete("/api/domains/case.example").refused(409, "domain_in_use");
  }

  @Test
  void manyCodesGoInStepsThatOutlastANodeAndIntoAnExport() {
    var random = new Random(30);
    List<String> codes =
        Stream.generate(
                () ->
                    RandomStringUtils.random(
                        5, 0, 0, false, false, "aAbB1zZ-".toCharArray(), random))
            .distinct()
            .limit(1400)
            .toList();
    Database database = Database.create();
    String erasure;
    try (Node first = Node.start(database)) {
      first
          .admin()
          .upload(
              "",
              codes.stream()
                  .limit(700)
                  .map(code -> code + "," + URL + ",x\n")
                  .collect(Collectors.joining("", "short_code,long_url,tags\n", "")))
          .is(200);
      // As if a node had died while it held the erasure.
      database.run("alter table erasures alter held_until set default now() + interval '1h'");
      erasure = begin(first.admin(), Map.of("tag", "x"));
      first.admin().link(URL, "tags", List.of("x"), "custom_alias", "later");
    }
    database.run("update erasures set held_until = now()");
    try (Node second = Node.start(database)) {
      assertThat(ended(second, erasure).number("erased")).isEqualTo(700);
      List<LinkKey> keys = codes.stream().map(code -> new LinkKey(1, code)).toList();
      assertThat(RetiredCodes.among(database.jdbc(), keys))
          .isEqualTo(Set.copyOf(keys.subList(0, 700)));
      assertThat(database.count("select count(*) from retired_codes")).isBetween(5L, 15L);
      assertThat(
              database.count(
                  "select (select count(*) from links) + (select count(*) from click_totals)"))
          .isEqualTo(2);

      admin.post("/api/domains", "host", "moved.example").is(201);
      assertThat(
              admin
                  .upload("?domain=moved.example", second.admin().get("/api/exports").body())
                  .number("created"))
          .isEqualTo(701);
      node.http().with("Host", "moved.example").visit(codes.get(0)).is(410);
    }
  }

  @Test
  void aCodeIsNotTakenWhileItIsBeingErased() throws SQLException {
    String code = link("racing", "custom_alias", "racing");
    CompletableFuture<Answer> creation;
    String erasure;
    // The step stops after it has deleted the row, and the insert then waits for its outcome.
    try (Connection lock = node.database().holding("lock table retired_codes in share mode")) {
      erasure = begin(admin, Map.of("tag", "racing"));
      await().until(() -> node.database().waiting() == 1);
      creation = CompletableFuture.supplyAsync(() -> admin.create(URL, "custom_alias", code));
      await().until(() -> node.database().waiting() == 2);
    }
    creation.join().is(503);
    ended(node, erasure);
    admin.visit(code).is(410);
  }

  @Test
  void aStoppedErasureTakesNothingMore() throws SQLException {
    String code = link("spared");
    String erasure;
    try (Connection lock = node.database().holding("lock table retired_codes in share mode")) {
      erasure = begin(admin, Map.of("tag", "spared"));
      await().until(() -> node.database().waiting() == 1);
      assertThat(admin.delete(erasure).is(200).text("status")).isEqualTo("stopped");
    }
    await().until(() -> Threads.inside(ErasureRunner.class) == 0);
    assertThat(admin.get(erasure).number("erased")).isZero();
    admin.visit(code).is(302);
  }

  @Test
  void aDomainErasesItsLinksASetTimeAfterTheyExpire() {
    String host = "weeks.example";
    admin
        .post("/api/domains", "host", host, "erase_expired_after", "30")
        .refused(400, "invalid_field", "30d");
    admin.post("/api/domains", "host", host).is(201);
    String recent = node.clock().instant().minus(Duration.ofDays(29)).toString();
    link("w", "domain", host, "expires_at", PAST);
    Set<String> kept =
        Set.of(
            link("w", "domain", host, "expires_at", recent),
            link("w", "domain", host),
            link("w", "expires_at", PAST));
    node.runTimers("erasureRunner");
    assertThat(rows("erasures where domain_id is not null")).isZero();

    admin.call("PATCH", "/api/domains/" + host, "erase_expired_after", "30D").is(200);
    await()
        .untilAsserted(
            () -> {
              node.runTimers("erasureRunner");
              assertThat(
                      rows(
                          "erasures where domain_id is not null and status = 'DONE' and erased ="
                              + " 1"))
                  .isEqualTo(1);
            });
    assertThat(admin.get("/urls?tag=w").each("items", "short_code"))
        .containsExactlyInAnyOrderElementsOf(kept);
  }

  @Test
  void aFilterMustNarrowAndIsNeverWidened() {
    admin.post("/api/erasures", "filter", Map.of()).refused(400, "invalid_field", "narrow");
    for (Object unset : Arrays.asList("", " ", null, List.of(), List.of("a", ""))) {
      var filter = new HashMap<String, Object>(Map.of("status", "active"));
      filter.put("tag", unset);
      admin.post("/api/erasures", "filter", filter).refused(400, "invalid_field", "tag is empty");
    }
    admin
        .post("/api/erasures", "filter", Map.of("status", "active"), "dry_run", null)
        .refused(400, "invalid_field", "dry_run");
    admin
        .post("/api/erasures", "filter", Map.of("tags", "x"))
        .refused(400, "unknown_field", "tags");
    // Once its link is gone, a search for a short link looks for the code as a word.
    String mentioning = admin.link(URL + "about-target");
    String target = admin.create(URL, "custom_alias", "target").text("short_url");
    assertThat(erase(Map.of("q", target))).isEqualTo(1);
    admin.visit(mentioning).is(302);
  }
}

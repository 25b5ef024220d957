package dev.enlace.click;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.enlace.support.Answer;
import dev.enlace.support.Client;
import dev.enlace.support.Database;
import dev.enlace.support.Node;
import dev.enlace.support.Race;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
@Tag("slow")
class AnalyticsTest {
  private static final String URL = "https://example.com/";
  private static final String FIREFOX =
      "Mozilla/5.0 (Windows NT 10.0; Win64; x64; rv:128.0) Gecko/20100101 Firefox/128.0";
  private static final String IPHONE =
      "Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) AppleWebKit/605.1.15 (KHTML, like"
          + " Gecko) Version/17.0 Mobile/15E148 Safari/604.1";

  private static Node node;

  private final Client owner = node.as(UUID.randomUUID().toString(), "editor");
  private final Client person = node.http().with("User-Agent", FIREFOX);

  @BeforeAll
  static void start() {
    node =
        Node.start(
            Database.create(),
            "enlace.trusted-proxies=127.0.0.1",
            "enlace.analytics.country-header=CF-IPCountry",
            "enlace.analytics.country-file=src/test/resources/countries.mmdb",
            "enlace.analytics.retention=400d");
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  private Answer report(String code, String query) {

    node.settleClicks();
    return owner.get("/urls/" + code + "/analytics?" + query).is(200);
  }

  private static Map<String, Long> rows(Answer report, String breakdown) {
    return report
        .json()
        .get(breakdown)
        .valueStream()
        .collect(
            Collectors.toMap(row -> row.get("name").asString(), row -> row.get("clicks").asLong()));
  }

  private void clickAt(String code, String... times) {
    for (String time : times) {
      node.clock().set(Instant.parse(time));
      person.visit(code).is(302);
    }
  }

  @Test
  void peopleAndBotsAreApartAndEverythingAddsUp() {
    String code = owner.link(URL);
    Answer visit =
        person
            .with("Referer", "https://News.example/private/story?id=7")
            .with("CF-IPCountry", "de")
            .visit(code);
    node.http().with("User-Agent", IPHONE).with("X-Forwarded-For", "192.0.2.44").visit(code);
    person
        .with("X-Forwarded-For", "2001:db8::1")
        .with("CF-IPCountry", "XX")
        .with("Referer", "http://192.0.2.44/")
        .visit(code);
    person.with("Sec-Purpose", "prefetch").visit(code);
    for (String bot :
        List.of(
            "curl/8.5.0",
            "Mozilla/5.0",
            "http.rb/5.1 (Mastodon/4.2; +https://a.example/)",
            FIREFOX + " Googlebot/2.1")) {
      node.http().with("User-Agent", bot).visit(code);
    }

    Answer report = report(code, "");
    assertThat(Stream.of("clicks", "human_clicks", "bot_clicks").map(report::number))
        .containsExactly(8L, 3L, 5L);
    assertThat(owner.clicks(code)).isEqualTo(8);
    assertThat(report.each("series", "clicks")).hasSize(30).endsWith("0", "8");
    assertThat(rows(report, "referrers"))
        .isEqualTo(Map.of("news.example", 1L, "unknown", 1L, "other", 1L));
    assertThat(rows(report, "countries")).isEqualTo(Map.of("DE", 1L, "PT", 1L, "NZ", 1L));
    assertThat(rows(report, "browsers")).isEqualTo(Map.of("Firefox", 2L, "Mobile Safari", 1L));
    assertThat(rows(report, "systems")).isEqualTo(Map.of("Windows", 2L, "iOS", 1L));
    assertThat(rows(report, "devices")).isEqualTo(Map.of("desktop", 2L, "mobile", 1L));
    assertThat(rows(report(code, "audience=bots"), "browsers")).containsEntry("curl", 1L);
    assertThat(report(code, "format=csv").body())
        .contains("total,UTC,8,3,5", "referrers,news.example,1");

    assertThat(visit.header("Set-Cookie")).isNull();
    assertThat(
            String.join(
                " ",
                node.database()
                    .jdbc()
                    .sql("select r::text from click_rollups r")
                    .query(String.class)
                    .list()))
        .contains("news.example")
        .doesNotContain("192.0.2", "db8", "Mozilla", "private");
  }

  @Test
  void daysFollowTheCallersClock() {
    String code = owner.link(URL);
    // Madrid's 25 October has 25 hours, and Kathmandu's midnight falls at 18:15 UTC.
    clickAt(
        code,
        "2026-10-24T21:59:00Z",
        "2026-10-24T22:00:00Z",
        "2026-10-25T18:14:00Z",
        "2026-10-25T18:15:00Z",
        "2026-10-25T22:59:00Z");
    String days = "from=2026-10-24&to=2026-10-26&tz=";
    assertThat(report(code, days + "Europe/Madrid").each("series", "clicks"))
        .containsExactly("1", "4", "0");
    assertThat(report(code, days + "Asia/Kathmandu").each("series", "clicks"))
        .containsExactly("0", "3", "2");
    assertThat(
            report(code, "from=2026-10-25&to=2026-10-25&interval=hour&tz=Europe/Madrid")
                .each("series", "clicks"))
        .hasSize(25);
    assertThat(report(code, "from=2026-09-01&interval=month").each("series", "clicks"))
        .containsExactly("0", "5");
    for (String wrong :
        List.of(
            "tz=Mars",
            "interval=year",
            "from=soon",
            "from=2999-01-01",
            "interval=hour&from=2001-01-01")) {
      owner
          .get("/urls/" + code + "/analytics?" + wrong)
          .refused(400, "invalid_field", wrong.substring(0, wrong.indexOf('=')));
    }
  }

  @Test
  void everyZonesHoursMoveForwardThroughAYear() {
    for (String zone :
        List.of("Australia/Lord_Howe", "America/Havana", "America/Santiago", "Pacific/Chatham")) {
      for (String half :
          List.of("from=2026-01-01&to=2026-06-30", "from=2026-07-01&to=2026-12-31")) {
        assertThat(
                owner
                    .get("/api/analytics?interval=hour&tz=" + zone + "&" + half)
                    .is(200)
                    .each("series", "start"))
            .hasSizeBetween(4340, 4420);
      }
    }
  }

  @Test
  void sumsCoverATagAndOnlyWhatTheCallerMaySee() {
    node.clock().set(Instant.parse("2028-05-05T12:00:00Z"));
    String tagged = owner.link(URL, "tags", List.of("spring"), "max_clicks", 9);
    String plain = owner.link(URL);
    Stream.of(tagged, plain, plain, node.admin().link(URL, "tags", List.of("spring")))
        .forEach(person::visit);
    report(plain, "");
    assertThat(owner.get("/api/analytics?tag=spring").number("clicks")).isEqualTo(1);
    assertThat(owner.get("/api/analytics").each("top_links", "short_code"))
        .containsExactly(plain, tagged);
    assertThat(node.admin().get("/api/analytics?tag=spring&domain=localhost").number("clicks"))
        .isEqualTo(2);
    assertThat(rows(node.admin().get("/api/analytics"), "browsers"))
        .isEqualTo(Map.of("Firefox", 4L));
  }

  @Test
  void foldingKeepsTheSumsAndRetentionKeepsTheTotal() {
    String code = owner.link(URL);
    clickAt(code, "2024-03-01T10:05:00Z", "2024-03-01T10:50:00Z", "2024-03-01T23:00:00Z");
    String range = "from=2024-03-01&to=2024-03-02";
    node.clock().advance(Duration.ofDays(2));
    String before = report(code, range).body();
    for (int[] daysAndRows : new int[][] {{6, 2}, {30, 1}}) {
      node.clock().advance(Duration.ofDays(daysAndRows[0]));
      node.runTimers("rollupCompaction");
      assertThat(
              node.database()
                  .count(
                      "select count(*) from click_rollups where link_id > 0 and starts_at <"
                          + " '2025-01-01'"))
          .isEqualTo(daysAndRows[1]);
      assertThat(report(code, range).body()).isEqualTo(before);
    }
    assertThat(report(code, range + "&tz=America/Los_Angeles").each("series", "clicks"))
        .containsExactly("3", "0");
    node.clock().advance(Duration.ofDays(400));
    node.runTimers("rollupCompaction");
    assertThat(report(code, range).number("clicks")).isZero();
    assertThat(owner.clicks(code)).isEqualTo(3);
  }

  @Test
  void oddHeadersAndEndlessNamesAreCountedWithinTheCap() {
    String code = owner.link(URL);
    for (String referrer :
        List.of(
            "https://" + "a".repeat(3000),
            "https://a%00b.example/",
            "https://\u00ff\u00fe/",
            "=1+1")) {
      node.http()
          .raw("/" + code, "Referer: " + referrer, "User-Agent: \u00c3(%00" + "bot ".repeat(900))
          .is(302);
    }
    IntStream.range(0, 200)
        .forEach(i -> person.with("Referer", "https://site" + i + ".example/").visit(code));
    Map<String, Long> referrers = rows(report(code, "audience=all"), "referrers");
    assertThat(referrers).hasSize(51).containsEntry("other", 154L).doesNotContainKey("unknown");
  }

  @Test
  void aFullQueueShedsOnlyTheBrowsersNameAndDelaysNoTotal() {
    String code = owner.link(URL);
    Client referred = person.with("Referer", "https://news.example/").with("CF-IPCountry", "DE");
    double before = node.admin().metric("enlace_redirects_total", "redirected");
    long visits;
    synchronized (node.bean(Classifier.class)) {
      Race.run(
          4,
          runner -> IntStream.range(0, 4200).map(i -> referred.visit(code).is(302).status()).sum());
      // As the node counts them, since the JDK's client may repeat a GET by itself.
      visits = (long) (node.admin().metric("enlace_redirects_total", "redirected") - before);
      assertThat(visits).isBetween(16_800L, 16_810L);
      await().untilAsserted(() -> assertThat(owner.clicks(code)).isEqualTo(visits));
    }
    Answer report = report(code, "");
    assertThat(report.number("human_clicks")).isEqualTo(visits);
    assertThat(
            Stream.of("referrers", "countries", "systems", "devices")
                .map(kind -> rows(report, kind)))
        .containsExactly(
            Map.of("news.example", visits),
            Map.of("DE", visits),
            Map.of("Windows", visits),
            Map.of("desktop", visits));
    assertThat(rows(report, "browsers"))
        .isEqualTo(Map.of("Firefox", 16_384L, "unknown", visits - 16_384));
  }

  /** Last, because it uses up the ration of names. */
  @Test
  @Order(Integer.MAX_VALUE)
  void peopleWhoseStringsAllDifferStayPeople() {
    String code = owner.link(URL);
    String phone =
        "Mozilla/5.0 (Linux; Android 14; SM-S%d Build/UP1A; wv) AppleWebKit/537.36 (KHTML, like"
            + " Gecko) Version/4.0 Chrome/124.0.0.0 Mobile Safari/537.36 ";
    synchronized (node.bean(Classifier.class)) {
      Race.run(
          4,
          runner ->
              IntStream.range(0, 1500)
                  .map(
                      i ->
                          node.http()
                              .with(
                                  "User-Agent",
                                  phone.formatted(4 * i + runner)
                                      + (runner == 0
                                          ? "Instagram 333.0.0.42.91 Android"
                                          : "Shop/7"))
                              .visit(code)
                              .is(302)
                              .status())
                  .sum());
    }
    Answer report = report(code, "");
    assertThat(report.number("human_clicks")).isEqualTo(6000);
    assertThat(rows(report, "systems")).isEqualTo(Map.of("Android", 6000L));
    assertThat(rows(report, "devices")).isEqualTo(Map.of("mobile", 6000L));
    assertThat(rows(report, "browsers")).containsEntry("Instagram", 1500L).containsKey("unknown");
  }

  @Test
  void totalsGoOutWhileDetailsCannot() throws SQLException {
    String code = owner.link(URL);
    try (Connection held = node.database().holding("lock table click_rollups")) {
      person.visit(code).is(302);
      await().until(() -> node.database().waiting() > 0);
      person.visit(code).is(302);
      await().until(() -> owner.clicks(code) == 2);
      held.rollback();
    }
    assertThat(report(code, "").number("human_clicks")).isEqualTo(2);
  }

  @Test
  void everyKindOfCountryFileIsRead() {
    String code = owner.link(URL);
    Stream.of("192.0.2.1", "2001:db8::1", "198.51.100.1", "203.0.113.1")
        .forEach(address -> person.with("X-Forwarded-For", address).visit(code));
    assertThat(rows(report(code, ""), "countries")).containsOnlyKeys("PT", "NZ", "JP", "BR");
  }

  @Test
  void theSwitchLeavesTotalsOnly() {
    Database database = Database.create();
    try (Node quiet = Node.start(database, "enlace.analytics.enabled=false")) {
      quiet.http().with("User-Agent", FIREFOX).visit(quiet.http().link(URL)).is(302);
    }
    assertThat(database.count("select sum(clicks) from click_totals")).isEqualTo(1);
    assertThat(database.count("select count(*) from click_rollups")).isZero();
  }
}

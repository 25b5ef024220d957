package dev.enlace.http.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.enlace.support.Answer;
import dev.enlace.support.Client;
import dev.enlace.support.Node;
import java.io.ByteArrayInputStream;
import java.net.http.HttpRequest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CreationTest {
  private static final String URL = "https://example.com/";
  private final Node node = Node.shared();
  private final Client http = node.http();

  @Test
  void answersWithTheLink() {
    Answer answer =
        http.with("Host", "127.0.0.1:1")
            .create(URL, "expires_at", "2999-01-01T02:00:00+02:00")
            .is(201);
    assertThat(answer.location()).isEqualTo("/urls/" + answer.code());
    assertThat(answer.text("short_url"))
        .isEqualTo("http://localhost:" + http.port() + "/" + answer.code());
    assertThat(answer.text("expires_at")).isEqualTo("2999-01-01T00:00:00Z");
    assertThat(answer.text("status")).isEqualTo("active");
    assertThat(http.get(answer.location() + "/stats").json().toString())
        .isEqualTo(
            Client.json(
                "short_code",
                answer.code(),
                "clicks",
                0,
                "human_clicks",
                0,
                "first_clicked_at",
                null,
                "last_clicked_at",
                null,
                "created_at",
                answer.text("created_at")));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "error",
        "login",
        "logout",
        "health",
        "v3",
        "webjars",
        "swagger-ui",
        "index.html",
        "API",
        "v1.2_b-c",
        "菜单",
        "हिन्दी",
        "𠮷"
      })
  void anAliasRedirects(String alias) {
    assertThat(http.link(URL + "aliased", "custom_alias", alias)).isEqualTo(alias);
    assertThat(http.visit(alias).is(302).location()).isEqualTo(URL + "aliased");
    http.create(URL, "custom_alias", alias).refused(409, "alias_taken", "custom_alias");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "urls",
        "api",
        "console",
        "actuator",
        "favicon.ico",
        "robots.txt",
        ".a",
        "a.",
        "a b",
        "a//b",
        "a+",
        "a\0",
        "€"
      })
  void aBadAliasIsRefused(String alias) {
    http.create(URL, "custom_alias", alias).refused(400, "invalid_alias", "custom_alias");
  }

  @Test
  void anAliasHasAtMost255CharactersInEitherUnicodeForm() {
    assertThat(http.link(URL, "custom_alias", "e\u0301".repeat(255))).isEqualTo("é".repeat(255));
    http.visit("e\u0301".repeat(255)).is(302);
    http.create(URL, "custom_alias", "é".repeat(256)).refused(400, "invalid_alias", "255");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "longUrl": 1                                            | unknown_field | longUrl
          "clicks": 1                                             | unknown_field | clicks
          "expires_at": "2030-01-01T00:00:00"                     | invalid_field | expires_at
          "expires_at": "+99999-01-01T00:00:00Z"                  | invalid_field | expires_at
          "expires_at": 1900000000                                | invalid_field | expires_at
          "ttl_seconds": 5, "expires_at": "2030-01-01T00:00:00Z"  | invalid_field | ttl_seconds
          "ttl_seconds": -9223372036854775808                     | invalid_field | ttl_seconds
          "ttl_seconds": 1.5                                      | invalid_field | ttl_seconds
          "ttl_seconds": "5"                                      | invalid_field | ttl_seconds
          "ttl_seconds": 9223372036854775807                      | invalid_field | ttl_seconds
          "ttl_seconds": 99999999999999999999                     | invalid_field | ttl_seconds
          "custom_alias": ["a"]                                   | invalid_field | custom_alias
          "long_url": "https://example.org/"                      | invalid_json  | long_url
          """)
  void aBadFieldIsRefusedByName(String fields, String code, String name) {
    http.send("POST", "/urls", "{\"long_url\": \"https://example.com/\", " + fields + "}")
        .refused(400, code, name);
  }

  @ParameterizedTest
  @ValueSource(strings = {" ", "null", "[]", "{", "\"x\"", "{} {}"})
  void aBodyThatIsNoObjectIsRefused(String body) {
    http.send("POST", "/urls", body).refused(400, "invalid_json");
  }

  @Test
  void aBodyMayHave64KilobytesWhetherAnnouncedOrStreamed() {
    String json = Client.json("long_url", URL);
    for (int size : new int[] {65_536, 65_537}) {
      byte[] body = (json + " ".repeat(size - json.length())).getBytes(UTF_8);
      int status = size == 65_536 ? 201 : 413;
      http.send("POST", "/urls", HttpRequest.BodyPublishers.ofByteArray(body)).is(status);
      http.send(
              "POST",
              "/urls",
              HttpRequest.BodyPublishers.ofInputStream(() -> new ByteArrayInputStream(body)))
          .is(status);
    }
  }

  @Test
  void otherMistakesAreProblemsToo() {
    http.post("/urls").refused(400, "invalid_url", "long_url is required");
    http.with("Content-Type", "application/x-www-form-urlencoded")
        .create(URL)
        .refused(415, "unsupported_media_type", "application/json");
    http.with("Accept", "text/csv").create(URL).refused(406, "not_acceptable");
    http.get("/urls/missing/stats").refused(404, "not_found", "missing");
    Node.shared().admin().get("/api/nothing").refused(404, "not_found");
    http.post("/anything").refused(405, "method_not_allowed");
    http.raw("/urls/a;b/stats").refused(400, "invalid_request");
  }

  @Test
  void theApiDescribesItself() {
    Answer document = http.get("/api/openapi.json").is(200);
    assertThat(document.text("openapi")).startsWith("3.1");
    assertThat(document.json().at("/components/schemas/NewLink/properties").propertyNames())
        .contains("long_url", "ttl_seconds");
    assertThat(document.json().get("paths").propertyNames())
        .contains("/urls", "/{code}", "/urls/{code}/stats");
    assertThat(http.get(http.get("/api/docs").location()).is(200).body()).contains("swagger-ui");
  }
}

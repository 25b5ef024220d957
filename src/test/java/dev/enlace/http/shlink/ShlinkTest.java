package dev.enlace.http.shlink;

import static org.assertj.core.api.Assertions.assertThat;

import dev.enlace.support.Answer;
import dev.enlace.support.Client;
import dev.enlace.support.Node;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Shlink's own client cannot ask. OutsideClientsIT runs that one. */
class ShlinkTest {
  private static final String URL = "https://example.com/";
  private static final String LIST = "/rest/v3/short-urls";

  private final Node node = Node.shared();
  private final Client own = node.as("shlink-" + UUID.randomUUID(), "editor");
  private final Client shlink = node.http().with("X-Api-Key", own.key());

  private static Answer refused(Answer answer, int status, String type) {
    assertThat(answer.is(status).text("type")).isEqualTo("https://shlink.io/api/error/" + type);
    return answer;
  }

  @Test
  void findIfExistsComparesOnlyWhatShlinkDoes() {
    Function<List<Object>, Answer> create =
        more ->
            shlink.post(
                LIST,
                Stream.concat(
                        Stream.of(
                            "longUrl",
                            "https://example.com/a b",
                            "customSlug",
                            "/~found/",
                            "findIfExists",
                            true),
                        more.stream())
                    .toArray());
    create.apply(List.of("tags", List.of("a", "b"), "maxVisits", 5)).is(200);
    own.patch("~found", "title", "Edited").is(200);
    node.http().visit("~found").is(302);

    assertThat(create.apply(List.of("title", "Another")).is(200).text("title")).isEqualTo("Edited");
    create.apply(List.of("tags", List.of("b", "a"), "maxVisits", 5)).is(200);
    for (List<Object> other :
        List.<List<Object>>of(
            List.of("tags", List.of("a")),
            List.of("maxVisits", 6),
            List.of("longUrl", "https://example.com/"),
            List.of("findIfExists", false))) {
      refused(create.apply(other), 400, "non-unique-slug");
    }
    own.patch("~found", "disabled", true).is(200);
    refused(create.apply(List.of()), 400, "non-unique-slug");
  }

  private List<String> listed(String query) {
    return shlink
        .get(LIST + query)
        .is(200)
        .json()
        .at("/shortUrls/data")
        .findValuesAsString("shortCode");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "GET /short-urls",
        "POST /short-urls",
        "GET /short-urls/shorten",
        "GET /short-urls/a",
        "PATCH /short-urls/a",
        "DELETE /short-urls/a/visits",
        "POST /short-urls/a/redirect-rules",
        "GET /tags",
        "GET /tags/stats",
        "PUT /tags",
        "DELETE /tags",
        "GET /domains",
        "PATCH /domains/redirects",
        "GET /visits",
        "GET /visits/orphan",
        "GET /mercure-info"
      })
  void everyRouteNeedsAKeyAndAViewerChangesNothing(String route) {
    String method = route.split(" ")[0];
    String path = "/rest/v2" + route.split(" ")[1].replace("/a", "/" + own.link(URL));
    refused(node.http().send(method, path, ""), 401, "missing-authentication");
    if (!method.equals("GET")) {
      node.http()
          .with("X-Api-Key", node.as("shlink-viewer", "viewer").key())
          .send(method, path, "{}")
          .is(403);
    }
  }

  @Test
  void anEditorSeesAndCountsOnlyItsOwn() {
    String others = node.admin().link(URL, "tags", List.of("theirs"));
    String mine = own.link(URL);
    assertThat(listed("")).containsExactly(mine);
    refused(shlink.get(LIST + "/" + others), 404, "short-url-not-found");
    refused(shlink.delete(LIST + "/" + others), 404, "short-url-not-found");
    assertThat(shlink.get("/rest/v3/tags/stats").json().at("/tags/data")).isEmpty();
  }

  @Test
  void oneStepShorteningTakesItsKeyFromTheQuery() {
    String path =
        "/rest/v1/short-urls/shorten?apiKey="
            + own.key()
            + "&longUrl=https%3A%2F%2Fexample.com%2F%3Fa%3D1%26b";
    assertThat(node.http().get(path).is(200).text("longUrl")).isEqualTo(URL + "?a=1&b");
    assertThat(node.http().get(path + "&format=txt").is(200).body())
        .matches("http://localhost:\\d+/\\w+");
    node.http().get(LIST + "?apiKey=" + own.key()).is(401);
  }

  @Test
  void aBodyIsJsonWhateverItCallsItselfAndWhatCannotBeDoneIsRefused() {
    Answer link =
        shlink
            .with("Content-Type", "application/x-www-form-urlencoded")
            .post(LIST, "longUrl", URL + "?a=%20&b", "maxVisits", "5", "validateUrl", true)
            .is(200);
    assertThat(link.text("longUrl") + link.json().at("/meta/maxVisits"))
        .isEqualTo(URL + "?a=%20&b5");
    Map.of(
            "pathPrefix",
            "p",
            "maxVisits",
            "many",
            "validUntil",
            "soon",
            "tags",
            "one",
            "domain",
            "absent.example",
            "deviceLongUrls",
            Map.of("ios", URL))
        .forEach(
            (field, value) ->
                assertThat(
                        refused(
                                shlink.post(LIST, "longUrl", URL, field, value),
                                400,
                                "invalid-data")
                            .json()
                            .at("/invalidElements/0")
                            .asString())
                    .isEqualTo(field));
    refused(shlink.send("POST", LIST, "{"), 400, "invalid-data");
    refused(shlink.get("/rest/v3/nothing"), 404, "not-found");
    refused(shlink.get(LIST + "?orderBy=size-ASC"), 400, "invalid-data");
  }

  @Test
  void listsFilterAndPage() {
    String usedUp = own.link(URL, "max_clicks", 1, "title", "b");
    String expired = own.link(URL, "ttl_seconds", -1, "title", "a");
    node.http()
        .with(
            "User-Agent", "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0")
        .visit(usedUp)
        .is(302);
    node.settleClicks();
    assertThat(listed("?excludeMaxVisitsReached=true")).containsExactly(expired);
    assertThat(listed("?excludePastValidUntil=true&domain=DEFAULT")).containsExactly(usedUp);
    assertThat(listed("?orderBy=title-DESC&itemsPerPage=-1")).containsExactly(usedUp, expired);
    assertThat(listed("?orderBy=nonBotVisits-ASC&itemsPerPage=5000"))
        .containsExactly(expired, usedUp);
    assertThat(listed("?page=2")).isEmpty();
    assertThat(listed("?endDate=2000-01-01T00:00:00+00:00")).isEmpty();
    own.post("/api/batch", "items", Collections.nCopies(1000, Map.of("long_url", URL))).is(200);
    assertThat(refused(shlink.get(LIST + "?itemsPerPage=-1"), 400, "invalid-data").text("detail"))
        .contains("1002");
  }

  @Test
  void rulesComeBackAsTheyWereReadAndKeepTheirNames() {
    String code =
        own.link(
            URL,
            "rules",
            List.of(
                Map.of(
                    "name",
                    "office",
                    "when",
                    Map.of(
                        "network",
                        List.of("10.0.0.0/8"),
                        "query",
                        Map.of("a", "1"),
                        "until",
                        "2999-01-01T00:00:00Z"),
                    "long_url",
                    URL + "in"),
                Map.of("when", Map.of("language", List.of("de", "fr")), "long_url", URL + "eu")));
    String path = LIST + "/" + code + "/redirect-rules";
    Answer read = shlink.get(path).is(200);
    assertThat(read.each("redirectRules", "longUrl"))
        .containsExactly(URL + "in", URL + "eu", URL + "eu");
    assertThat(
            shlink.send("POST", path, read.body().replace("10.0.0.0/8", "10.*.*.*")).is(200).json())
        .isEqualTo(read.json());
    assertThat(own.get("/urls/" + code).each("rules", "name")).containsExactly("office", "rule 2");
    own.patch(
            code,
            "rules",
            List.of(Map.of("when", Map.of("device", List.of("tablet")), "long_url", URL)))
        .is(200);
    refused(shlink.get(path), 501, "not-implemented");
  }

  @Test
  void restAloneIsStillAnAlias() {
    node.admin().create(URL, "custom_alias", "rest", "forward_path", true, "reuse", true);
    assertThat(node.http().get("/rest/v4").location()).isEqualTo(URL + "v4");
    assertThat(node.http().get("/rest/health").is(200).text("status")).isEqualTo("pass");
  }

  @Test
  void requestsAreTakenAsShlinkTakesThem() {
    String code =
        shlink
            .with("Content-Type", "application/x-www-form-urlencoded")
            .send(
                "POST",
                LIST,
                "longUrl=https%3A%2F%2Fexample.com%2F&tags%5B%5D=keep&forwardQuery=false&validUntil=2999-01-01T02:00:00%2B0200&title=a%0A+b"
                    + "c".repeat(1000))
            .is(200)
            .text("shortCode");
    Answer link =
        shlink
            .call("PATCH", LIST + "/" + code, "longUrl", null, "tags", null, "forwardQuery", null)
            .is(200);
    assertThat(
            link.text("longUrl")
                + link.json().get("tags")
                + link.text("forwardQuery")
                + link.json().at("/meta/validUntil").asString())
        .isEqualTo(URL + "[\"keep\"]false2999-01-01T00:00:00+00:00");
    assertThat(link.text("title")).startsWith("a bc").hasSize(1000);
    own.link(URL, "custom_alias", code + "/visits");
    refused(shlink.delete(LIST + "/" + code + "/visits"), 501, "not-implemented");
  }

  @Test
  void settingADomainsRedirectTwiceLeavesItSet() {
    for (int i = 0; i < 2; i++) {
      assertThat(
              node.http()
                  .with("X-Api-Key", Node.ADMIN_KEY)
                  .call(
                      "PATCH",
                      "/rest/v3/domains/redirects",
                      "domain",
                      "twice.example",
                      "regular404Redirect",
                      URL,
                      "invalidShortUrlRedirect",
                      null)
                  .is(200)
                  .text("invalidShortUrlRedirect"))
          .isEqualTo(URL);
    }
  }
}

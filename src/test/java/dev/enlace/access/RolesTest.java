package dev.enlace.access;

import static org.assertj.core.api.Assertions.assertThat;

import dev.enlace.support.Answer;
import dev.enlace.support.Client;
import dev.enlace.support.Node;
import java.util.List;
import java.util.TreeSet;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

class RolesTest {
  private static final String URL = "https://example.com/";

  /**
   * The status for no key, a viewer, another editor, the link's owner and an admin, in that order.
   */
  private static final String TABLE =
      """
      GET    /{code}                    302 302 302 302 302
      GET    /robots.txt                200 200 200 200 200
      GET    /favicon.ico               200 200 200 200 200
      GET    /actuator/health           200 200 200 200 200
      GET    /actuator/prometheus       401 200 200 200 200
      GET    /api/openapi.json          200 200 200 200 200
      GET    /api/docs                  302 302 302 302 302
      GET    /api/error                 401 404 404 404 404
      POST   /urls                      401 403 201 201 201 {"long_url":"https://example.com/"}
      GET    /urls                      401 200 200 200 200
      GET    /urls/{code}               401 200 403 200 200
      PATCH  /urls/{code}               401 403 403 200 200 {"disabled":true}
      DELETE /urls/{code}               401 403 403 204 204
      GET    /urls/{code}/stats         401 200 403 200 200
      GET    /urls/{code}/history       401 200 403 200 200
      GET    /urls/{code}/qr            401 200 403 200 200
      GET    /api/domains               401 403 403 403 200
      POST   /api/domains               401 403 403 403 201 {"host":"roles.example"}
      PATCH  /api/domains/{host}        401 403 403 403 200 {"root_url":null}
      DELETE /api/domains/{host}        401 403 403 403 204
      GET    /urls/{code}/analytics     401 200 403 200 200
      GET    /api/analytics             401 200 200 200 200
      POST   /api/batch                 401 403 200 200 200 [{"long_url":"https://example.com/"}]
      POST   /api/imports               401 403 200 200 200 https://example.com/
      GET    /api/imports               401 200 200 200 200
      GET    /api/imports/{id}          401 404 404 404 404
      GET    /api/exports               401 200 200 200 200
      GET    /api/keys                  401 403 403 403 200
      POST   /api/keys                  401 403 403 403 201 {"name":"n","role":"viewer"}
      DELETE /api/keys/{id}             401 403 403 403 404
      GET    /api/blocked-hosts         401 403 403 403 200
      POST   /api/blocked-hosts         401 403 403 403 201 {"host":"roles.example"}
      DELETE /api/blocked-hosts/{host}  401 403 403 403 204
      GET    /console                   302 302 200 200 200
      GET    /console/                  302 302 200 200 200
      POST   /console                   302 403 302 302 302 long_url=https://example.com/
      GET    /console/sign-in           200 200 200 200 200
      POST   /console/sign-in           401 401 401 401 401 key=wrong
      GET    /console/links             302 200 200 200 200
      GET    /console/overview          302 200 200 200 200
      GET    /console/links/{code}      302 200 403 200 200
      GET    /console/links/{code}/qr   302 200 403 200 200
      GET    /console/links/{code}/csv  302 200 403 200 200
      GET    /console/overview/csv      302 200 200 200 200
      POST   /console/links/{code}/edit 302 403 403 302 302 long_url=https://example.com/&version=1
      POST   /console/links/{code}/standing 302 403 403 302 302 disable=1
      POST   /console/links/{code}/delete 302 403 403 302 302
      GET    /console/transfer          302 200 200 200 200
      POST   /console/imports           302 403 200 200 200 https://example.com/
      GET    /console/imports           302 200 200 200 200
      GET    /console/export            302 200 200 200 200
      GET    /console/admin/keys        302 403 403 403 200
      POST   /console/admin/keys        302 403 403 403 200 name=n&role=viewer
      POST   /console/admin/keys/{id}/revoke 302 403 403 403 404
      GET    /console/admin/domains     302 403 403 403 200
      POST   /console/admin/domains     302 403 403 403 409 do=remove&host=localhost
      GET    /console/admin/blocked-hosts 302 403 403 403 200
      POST   /console/admin/blocked-hosts 302 403 403 403 302 host=roles.example
      POST   /console/sign-out          302 302 302 302 302
      """;

  private static final List<String[]> ROWS =
      TABLE.lines().map(line -> line.split(" +", 8)).toList();

  private final Node node = Node.shared();

  @Test
  void everyRouteAnswersEveryRoleAsTheTableSays() {
    Client owner = node.as("roles-owner", "editor");
    // Another Host takes away what local mode allows without a key.
    List<Client> authenticator =
        List.of(
            node.http().with("Host", "go.example"),
            node.as("roles-viewer", "viewer"),
            node.as("roles-other", "editor"),
            owner,
            node.admin());
    List<Client> sessions =
        authenticator.stream().map(caller -> authenticator.get(0).session(caller.key())).toList();
    var softly = new SoftAssertions();
    for (String[] row : ROWS) {
      for (int i = 0; i < authenticator.size(); i++) {
        String path =
            row[1]
                .replace("{code}", owner.link(URL))
                .replace("{id}", "999999")
                .replace("{host}", "roles.example");
        Answer answer =
            (path.startsWith("/console") ? sessions : authenticator)
                .get(i)
                .send(row[0], path, row.length > 7 ? row[7] : "");
        softly
            .assertThat(answer.status())
            .as("%s %s, caller %d", row[0], row[1], i)
            .isEqualTo(Integer.parseInt(row[2 + i]));
      }
    }
    softly.assertAll();
  }

  @Test
  void theTableHasEveryRoute() {
    var routes = new TreeSet<String>();
    node.context()
        .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
        .getHandlerMethods()
        .forEach(
            (route, handler) -> {
              if (handler.getBeanType().getName().startsWith("dev.enlace")) {
                String method =
                    route.getMethodsCondition().getMethods().stream()
                        .map(Enum::name)
                        .findFirst()
                        .orElse("GET");
                route.getPatternValues().forEach(path -> routes.add(method + " " + path));
              }
            });
    assertThat(routes)
        .contains("POST /urls")
        .isSubsetOf(ROWS.stream().map(row -> row[0] + " " + row[1]).toList());
  }

  @Test
  void anEditorListsOnlyItsOwnLinksAndKeepsThemThroughARotation() {
    Answer first = node.admin().post("/api/keys", "name", "rotating", "role", "editor").is(201);
    String code = node.http().withKey(first.text("key")).link(URL);
    node.admin().link(URL);
    Client second = node.as("rotating", "editor");
    node.admin().delete("/api/keys/" + first.number("id")).is(204);

    node.http().withKey(first.text("key")).get("/urls").refused(401, "unauthorized");
    assertThat(second.get("/urls").each("items", "short_code")).containsExactly(code);
    assertThat(second.get("/urls?owner=admin").each("items", "short_code")).isEmpty();
    second.patch(code, "disabled", true).is(200);
  }

  @Test
  void onlyTheStatsOfALinkMadeWithoutAKeyAreOpen() {
    String code = node.http().link(URL);
    node.http().with("Host", "go.example").get("/urls/" + code + "/stats").is(200);
    node.http().get("/urls/" + code).is(401);
    node.as("stranger", "editor").patch(code, "disabled", true).is(403);
  }

  @Test
  void aRouteThatNoRuleNamesIsDenied() {
    node.http().get("/robots.txt/new").is(401);
    node.admin().get("/robots.txt/new").is(403);
  }
}

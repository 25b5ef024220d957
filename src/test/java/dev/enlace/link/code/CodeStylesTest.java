package dev.enlace.link.code;

import static org.assertj.core.api.Assertions.assertThat;

import dev.enlace.support.Client;
import dev.enlace.support.Node;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class CodeStylesTest {
  private static final String URL = "https://example.com/";

  private final Node node = Node.shared();
  private final Client admin = node.admin();

  @Test
  void aRequestChoosesOverItsDomain() {
    String host = "sms.example";
    admin
        .post("/api/domains", "host", host, "code_length", 5, "code_alphabet", "Unambiguous")
        .is(201);
    assertThat(admin.link(URL, "domain", host)).matches("[2-9a-hjkmnp-z]{5}");
    assertThat(admin.link(URL, "domain", host, "code_length", 64)).matches("[2-9a-hjkmnp-z]{64}");
    assertThat(admin.link(URL, "code_alphabet", "lowercase")).matches("[0-9a-z]{7}");
    assertThat(admin.link(URL, "domain", host, "custom_alias", "Chosen")).isEqualTo("Chosen");
    assertThat(admin.upload("?domain=" + host, URL + "imported").is(200).number("created"))
        .isEqualTo(1);
    assertThat(
            admin.get("/urls?limit=1&domain=" + host).json().at("/items/0/short_code").asString())
        .hasSize(5);

    admin.call("PATCH", "/api/domains/" + host, "code_length", null, "code_alphabet", null).is(200);
    assertThat(admin.link(URL, "domain", host)).matches("1[0-9a-zA-Z]{6}");
  }

  @Test
  void aDomainsShortCodesDoNotMakeASecretLinkGuessable() {
    String host = "short.example";
    admin.post("/api/domains", "host", host, "code_length", 4, "ignore_case", true).is(201);
    assertThat(admin.link(URL, "domain", host, "code_alphabet", "base62")).matches("[0-9a-z]{4}");
    assertThat(admin.link(URL, "domain", host, "max_clicks", 1)).matches("[0-9a-z]{9}");
    assertThat(admin.link(URL, "domain", host, "max_clicks", 1, "code_length", 6)).hasSize(6);
  }

  @Test
  void aWrongChoiceIsNamed() {
    admin.create(URL, "code_length", 3).refused(400, "invalid_field", "from 4 to 64");
    admin.create(URL, "code_length", 65).refused(400, "invalid_field", "from 4 to 64");
    admin.create(URL, "code_alphabet", "hex").refused(400, "invalid_field", "unambiguous");
    admin
        .create(URL, "code_length", 5, "custom_alias", "both")
        .refused(400, "invalid_field", "custom_alias");
    admin
        .post("/api/domains", "host", "no.example", "code_length", 2)
        .refused(400, "invalid_field", "code_length");
  }

  @Test
  void shlinksClientsChooseALength() {
    Client shlink = node.http().with("X-Api-Key", Node.ADMIN_KEY);
    assertThat(
            shlink
                .post("/rest/v3/short-urls", "longUrl", URL, "shortCodeLength", 5)
                .is(200)
                .text("shortCode"))
        .hasSize(5);
  }

  @Test
  void theConsoleSaysHowGuessableAChoiceIs() {
    String host = "outlook.example";
    admin.post("/api/domains", "host", host).is(201);
    IntStream.range(0, 4).forEach(i -> admin.link(URL, "domain", host));
    Client session = node.http().session(Node.ADMIN_KEY);
    String page = "/console/code-outlook?domain=" + host;
    assertThat(session.get(page + "&code_length=4&code_alphabet=unambiguous").text("text"))
        .isEqualTo("With 4 links on this domain, about one guess in 230,000 finds a link.");
    assertThat(session.get(page + "&code_length=x").text("text")).contains("from 4 to 64");
    assertThat(session.get(page).text("text")).isEmpty();
  }
}

package dev.enlace.support;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.Schema;
import com.networknt.schema.SchemaLocation;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SchemaRegistryConfig;
import com.networknt.schema.SpecificationVersion;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import org.springframework.util.AntPathMatcher;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Holds every answer that a {@link Client} gets to the OpenAPI document, and so every JSON request
 * that was taken. An answer may have no field that the document lacks.
 */
public final class ApiContract {
  private static final String DOCUMENT = "urn:enlace:openapi";
  private static final AntPathMatcher PATHS = new AntPathMatcher();
  private static final Pattern OWN =
      Pattern.compile("/urls(/.*)?|/api/(?!openapi|docs|swagger-ui).*");
  private static final Pattern OTHERS =
      Pattern.compile("/(console|robots.txt|favicon.ico|yourls-api.php|api|actuator)");

  private static volatile ApiContract loaded;

  private final JsonNode document;
  private final SchemaRegistry registry;
  private final Map<String, Schema> schemas = new ConcurrentHashMap<>();

  ApiContract(JsonNode document) {
    this.document = document;
    for (JsonNode schema : document.at("/components/schemas")) {
      if (schema.has("properties")) {
        ((ObjectNode) schema).put("additionalProperties", false);
      }
    }
    registry =
        SchemaRegistry.withDefaultDialect(
            SpecificationVersion.DRAFT_2020_12,
            builder ->
                builder
                    .schemaRegistryConfig(
                        SchemaRegistryConfig.builder().formatAssertionsEnabled(true).build())
                    .schemas(
                        Map.of(
                            DOCUMENT,
                            JsonMapper.shared()
                                .writeValueAsString(
                                    Map.of(
                                        "components",
                                        document.get("components"),
                                        "paths",
                                        document.get("paths"),
                                        "webhooks",
                                        document.get("webhooks"))))));
  }

  /** The first node that starts tells it for all. */
  static void load(Client http) {
    if (loaded == null) {
      loaded = new ApiContract(http.get("/api/openapi.json").is(200).json());
    }
  }

  public static void check(String method, String target, String sent, Answer answer) {
    if (loaded != null) {
      // The base path of those tests that have one.
      loaded.checkExchange(
          method.toLowerCase(Locale.ROOT),
          target.split("[?]")[0].replaceFirst("^/go(?=/urls|/api/)", ""),
          sent,
          answer);
    }
  }

  public static void checkEvent(JsonNode event) {
    loaded.validate(
        "/webhooks/"
            + event.get("type").asString()
            + "/post/requestBody/content/application~1json/schema",
        event,
        ".*");
  }

  private void checkExchange(String method, String path, String sent, Answer answer) {
    String route =
        document.get("paths").propertyNames().stream()
            .filter(
                name ->
                    PATHS.match(name, path)
                        && (!name.equals("/{code}")
                            || !(OWN.matcher(path).matches() || OTHERS.matcher(path).matches())))
            .min(PATHS.getPatternComparator(path))
            .orElse("");
    String operation = "/paths/" + escaped(route) + "/" + method;
    String what = method + " " + path + " answered " + answer.status();
    if (document.at(operation).isMissingNode()) {
      assertThat(
              OWN.matcher(path).matches()
                  && answer.status() < 300
                  && !method.matches("head|options"))
          .as(what + ", and is not described")
          .isFalse();
      return;
    }
    String response = operation + "/responses/" + answer.status();
    if (document.at(response).isMissingNode()) {
      assertThat(answer.status()).as(what + ", which is not described").isGreaterThanOrEqualTo(400);
      response = operation + "/responses/default";
    }
    checkAnswer(
        document.at(response + "/$ref").asString("#" + response).substring(1), answer, what);
    String request = operation + "/requestBody/content/application~1json/schema";
    // A batch is taken whatever its items hold.
    if (answer.status() < 300
        && sent != null
        && !route.startsWith("/api/batch")
        && !document.at(request).isMissingNode()) {
      // The server takes more spellings of a value than the document offers.
      validate(request, JsonMapper.shared().readTree(sent), "required|additionalProperties");
    }
  }

  private void checkAnswer(String response, Answer answer, String what) {
    document
        .at(response + "/headers")
        .forEachEntry(
            (name, header) ->
                assertThat(answer.header(name) == null && header.path("required").asBoolean(false))
                    .as(what + " without " + name)
                    .isFalse());
    for (String name : List.of("ETag", "Retry-After")) {
      assertThat(
              answer.header(name) == null
                  || document.at(response + "/headers").has(name)
                  || response.endsWith("default"))
          .as(what + " with " + name)
          .isTrue();
    }
    if (answer.bytes().length > 0 || document.at(response).has("content")) {
      String type = String.valueOf(answer.header("Content-Type")).split(";")[0];
      assertThat(document.at(response + "/content").propertyNames()).as(what).contains(type);
      if (type.matches("application/(problem\\+)?json")) {
        validate(response + "/content/" + escaped(type) + "/schema", answer.json(), ".*");
      }
    }
  }

  private void validate(String pointer, JsonNode value, String keywords) {
    Schema schema =
        schemas.computeIfAbsent(
            pointer,
            place ->
                registry.getSchema(SchemaLocation.of(DOCUMENT + "#" + place.replace("+", "%2B"))));
    assertThat(
            schema.validate(value).stream()
                .filter(error -> error.getKeyword().matches(keywords))
                .map(String::valueOf)
                .limit(5))
        .as(pointer)
        .isEmpty();
  }

  private static String escaped(String name) {
    return name.replace("/", "~1");
  }
}

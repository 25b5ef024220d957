package dev.enlace.support;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** An HTTP response. */
public record Answer(int status, Map<String, List<String>> headers, byte[] bytes) {
  public String header(String name) {
    return headers.entrySet().stream()
        .filter(header -> header.getKey().equalsIgnoreCase(name))
        .map(header -> header.getValue().get(0))
        .findFirst()
        .orElse(null);
  }

  public String location() {
    return header("Location");
  }

  public String body() {
    return new String(bytes, UTF_8);
  }

  public JsonNode json() {
    return JsonMapper.shared().readTree(bytes);
  }

  public String text(String field) {
    return json().required(field).asString();
  }

  public long number(String field) {
    return json().required(field).asLong();
  }

  public String code() {
    return text("short_code");
  }

  /** One field of every element of a list. */
  public List<String> each(String list, String field) {
    return json()
        .required(list)
        .valueStream()
        .map(item -> item.required(field).asString())
        .toList();
  }

  public Answer is(int expected) {
    assertThat(status).as(body()).isEqualTo(expected);
    return this;
  }

  /** Checks the status, the problem's code, and that its detail has the given words. */
  public Answer refused(int expected, String code, String... words) {
    is(expected);
    assertThat(header("Content-Type")).isEqualTo("application/problem+json");
    assertThat(text("code")).isEqualTo(code);
    for (String word : words) {
      assertThat(text("detail")).contains(word);
    }
    return this;
  }
}

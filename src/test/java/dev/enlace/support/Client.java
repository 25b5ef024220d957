package dev.enlace.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.web.util.UriUtils;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.json.JsonMapper;

/** Talks HTTP to one node on loopback, and never follows a redirect. */
public record Client(int port, Map<String, String> headers) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  public Client(int port) {
    this(port, Map.of());
  }

  public Client with(String header, String value) {
    var more = new HashMap<>(headers);
    more.put(header, value);
    return new Client(port, more);
  }

  public Client withKey(String key) {
    return with("Authorization", "Bearer " + key);
  }

  /** A client that holds the console's cookies and CSRF token, signed in unless the key is null. */
  public Client session(String key) {
    Answer page = get("/console/sign-in").is(200);
    String csrf = page.header("Set-Cookie").split(";")[0];
    Client visitor =
        with("Cookie", csrf)
            .with("Content-Type", "application/x-www-form-urlencoded")
            .with(
                "X-XSRF-TOKEN",
                page.body().replaceFirst("(?s).*name=\"csrf\" content=\"([^\"]+).*", "$1"));
    return key == null
        ? visitor
        : visitor.with(
            "Cookie",
            csrf
                + "; "
                + visitor
                    .send("POST", "/console/sign-in", "key=" + key)
                    .is(302)
                    .header("Set-Cookie")
                    .split(";")[0]);
  }

  /** This client's key, or null. */
  public String key() {
    return headers.containsKey("Authorization")
        ? headers.get("Authorization").substring("Bearer ".length())
        : null;
  }

  /** A JSON object from names and values in turn. */
  public static String json(Object... pairs) {
    var object = new LinkedHashMap<Object, Object>();
    for (int i = 0; i < pairs.length; i += 2) {
      object.put(pairs[i], pairs[i + 1]);
    }
    return JsonMapper.shared()
        .writer()
        .with(JsonWriteFeature.ESCAPE_NON_ASCII)
        .writeValueAsString(object);
  }

  public Answer get(String path) {
    return send("GET", path, "");
  }

  public Answer post(String path, Object... pairs) {
    return send("POST", path, json(pairs));
  }

  public Answer patch(String code, Object... pairs) {
    return send("PATCH", "/urls/" + code, json(pairs));
  }

  public Answer delete(String path) {
    return send("DELETE", path, "");
  }

  public Answer create(String url, Object... pairs) {
    return post("/urls", Stream.concat(Stream.of("long_url", url), Stream.of(pairs)).toArray());
  }

  /** The code of a new link. */
  public String link(String url, Object... pairs) {
    return create(url, pairs).is(201).code();
  }

  public Answer visit(String code) {
    return get("/" + UriUtils.encodePath(code, UTF_8));
  }

  public long clicks(String code) {
    return get("/urls/" + code + "/stats").is(200).number("clicks");
  }

  /** Imports a file with the content type that curl gives it. */
  public Answer upload(String query, byte[] file) {
    return with("Content-Type", "application/x-www-form-urlencoded")
        .send("POST", "/api/imports" + query, HttpRequest.BodyPublishers.ofByteArray(file));
  }

  public Answer upload(String query, String file) {
    return upload(query, file.getBytes(UTF_8));
  }

  public Answer send(String method, String path, String body) {
    return send(method, path, HttpRequest.BodyPublishers.ofString(body), body);
  }

  public Answer send(String method, String path, HttpRequest.BodyPublisher body) {
    return send(method, path, body, null);
  }

  private Answer send(String method, String path, HttpRequest.BodyPublisher body, String text) {
    var request =
        HttpRequest.newBuilder(URI.create("http://localhost:" + port + path))
            .timeout(Duration.ofSeconds(60))
            .method(method, body);
    if (body.contentLength() != 0) {
      request.header("Content-Type", "application/json");
    }
    headers.forEach(request::setHeader);
    var response = HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray()).join();
    var answer = new Answer(response.statusCode(), response.headers().map(), response.body());
    ApiContract.check(method, path, text, answer);
    return answer;
  }

  /** A GET written byte for byte, for what browsers send and the JDK's client refuses to. */
  public Answer raw(String target, String... headerLines) {
    try (var socket = new Socket("127.0.0.1", port)) {
      String extra =
          Stream.of(headerLines).map(line -> line + "\r\n").collect(Collectors.joining());
      socket.setSoTimeout(30_000);
      socket
          .getOutputStream()
          .write(
              ("GET " + target + " HTTP/1.0\r\nHost: localhost\r\n" + extra + "\r\n")
                  .getBytes(ISO_8859_1));
      String[] parts =
          new String(socket.getInputStream().readAllBytes(), ISO_8859_1).split("\r\n\r\n", 2);
      Map<String, List<String>> received =
          parts[0]
              .lines()
              .skip(1)
              .map(line -> line.split(": ", 2))
              .collect(
                  Collectors.groupingBy(
                      pair -> pair[0], Collectors.mapping(pair -> pair[1], Collectors.toList())));
      return new Answer(
          Integer.parseInt(parts[0].substring(9, 12)), received, parts[1].getBytes(ISO_8859_1));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The sum of the Prometheus series with this name whose labels have all the given values. */
  public double metric(String name, String... labelValues) {
    List<String> series =
        get("/actuator/prometheus")
            .is(200)
            .body()
            .lines()
            .filter(line -> line.startsWith(name + "{") || line.startsWith(name + " "))
            .filter(
                line ->
                    Stream.of(labelValues).allMatch(value -> line.contains("\"" + value + "\"")))
            .toList();
    assertThat(series).as(name).isNotEmpty();
    return series.stream()
        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
        .sum();
  }

  /** Sends a JSON object, from names and values in turn. */
  public Answer call(String method, String path, Object... pairs) {
    return send(method, path, pairs.length == 0 ? "" : json(pairs));
  }
}

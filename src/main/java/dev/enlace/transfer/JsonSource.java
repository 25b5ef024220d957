package dev.enlace.transfer;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.json.JsonReadFeature;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * JSON Lines, a list of links, or the pages of an API that wraps such a list, one after another.
 */
final class JsonSource implements Source {
  private static final Set<String> LISTS = Set.of("data", "items", "links");
  private static final Pattern START =
      Pattern.compile("(?:\\s*+//.*+){0,20}\\s*(\\{\\s*[\"}]|\\[\\s*[{\\]\"])");
  private static final Pattern WRAPPER =
      Pattern.compile("\"(" + String.join("|", LISTS) + ")\"\\s*:\\s*\\[");
  private static final int MOST_IGNORED = 100;
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .build();
  private static final ObjectReader PART =
      JSON.reader().without(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

  private final Upload upload;
  private final boolean lines;
  private final Set<String> ignored = new LinkedHashSet<>();
  private List<String> names = List.of();
  private Map<Column, Integer> places = Map.of();
  private long number;

  JsonSource(Upload upload, String head) {
    this.upload = upload;
    String first = head.strip().lines().findFirst().orElseThrow().strip();
    this.lines = first.startsWith("{") && first.endsWith("}") && !WRAPPER.matcher(first).find();
  }

  static boolean recognises(String head) {
    return START.matcher(head).lookingAt();
  }

  @Override
  public void forEach(Consumer<Row> rows) throws IOException {
    if (lines) {
      ListSource.forEachLine(upload, (line, text) -> rows.accept(line(line, text)));
      return;
    }
    Upload.Text text = upload.open();
    number = 0;
    Consumer<JsonNode> links =
        link -> {
          text.endRow(++number);
          rows.accept(row(number, link));
        };
    try (JsonParser parser = JSON.createParser(text)) {
      while (parser.nextToken() != null) {
        readValue(parser, links);
      }
    } catch (JacksonException e) {
      throw new Problem(
          ErrorCode.INVALID_FILE,
          "The file is not valid JSON at line "
              + (e.getLocation() == null ? "?" : e.getLocation().getLineNr())
              + ": "
              + Problem.quote(e.getOriginalMessage())
              + ".");
    }
  }

  private static void readValue(JsonParser parser, Consumer<JsonNode> links) {
    if (parser.isExpectedStartArrayToken()) {
      while (parser.nextToken() != JsonToken.END_ARRAY) {
        links.accept(PART.readTree(parser));
      }
    } else if (parser.isExpectedStartObjectToken()) {
      ObjectNode link = JSON.createObjectNode();
      boolean wrapper = false;
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        if (parser.nextToken() == JsonToken.START_ARRAY && LISTS.contains(name)) {
          wrapper = true;
          readValue(parser, links);
        } else {
          link.set(name, PART.readTree(parser));
        }
      }
      if (!wrapper) {
        links.accept(link);
      }
    } else {
      links.accept(PART.readTree(parser));
    }
  }

  private Row line(long line, String text) {
    try {
      return row(line, JSON.readTree(text));
    } catch (JacksonException e) {
      return Row.broken(
          line, "The line is not valid JSON: " + Problem.quote(e.getOriginalMessage()) + ".");
    }
  }

  private Row row(long place, JsonNode link) {
    if (link.isString()) {
      return new Row(place, Map.of(Column.URL, link.asString()), false, null);
    }
    if (!link.isObject()) {
      return Row.broken(place, "A link must be a JSON object.");
    }
    List<String> fields = List.copyOf(link.propertyNames());
    if (!fields.equals(names)) {
      names = fields;
      places = Column.in(fields);
      IntStream.range(0, fields.size())
          .filter(i -> !places.containsValue(i) && ignored.size() < MOST_IGNORED)
          .forEach(i -> ignored.add(fields.get(i)));
    }
    var cells = new HashMap<Column, String>();
    places.forEach(
        (column, i) -> {
          JsonNode value = link.get(fields.get(i));
          String cell =
              value.isNull() || (value.isContainer() && value.isEmpty())
                  ? ""
                  : value.isString() ? value.asString().strip() : value.toString();
          if (!cell.isEmpty()) {
            cells.put(column, cell);
          }
        });
    return new Row(place, cells, places.containsKey(Column.RETIRED), null);
  }

  @Override
  public List<String> ignoredColumns() {
    return List.copyOf(ignored);
  }
}

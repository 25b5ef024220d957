package dev.enlace.click;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import dev.enlace.click.analytics.Dimension;
import dev.enlace.platform.text.Times;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.Deflater;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The JSON form of a batch. docs/api/kafka.md describes it. */
final class ClickMessages {
  private static final JsonMapper JSON =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .changeDefaultNullHandling(usual -> JsonSetter.Value.construct(Nulls.FAIL, Nulls.FAIL))
          .build();
  private static final List<String> DIMENSIONS =
      Stream.of(Dimension.values()).map(Dimension::text).toList();
  private static final int BUFFER_BYTES = 4096;
  private static final long MAX_CLICKS = 1_000_000_000_000L;

  private static final class QuickGzip extends GZIPOutputStream {
    QuickGzip(OutputStream out) throws IOException {
      super(out, BUFFER_BYTES);
      def.setLevel(Deflater.BEST_SPEED);
    }
  }

  private ClickMessages() {}

  static String write(Batch batch) {
    return JSON.writeValueAsString(batch);
  }

  /**
   * Parses a message, or returns null if it is not a valid batch. A valid one has no value that
   * Postgres would refuse. Throws if the format's version is later than this node's.
   */
  static @Nullable Batch read(@Nullable String text) {
    try {
      JsonNode json = JSON.readTree(requireNonNullElse(text, ""));
      if (json.path("version").asInt(0) > Batch.VERSION) {
        throw new IllegalStateException("A batch of clicks waits for a node of a later release");
      }
      // A later release may add a breakdown without a new version.
      for (JsonNode detail : json.path("details")) {
        if (detail.path("breakdowns") instanceof ObjectNode breakdowns) {
          breakdowns.retain(DIMENSIONS);
        }
      }
      // They are for other readers, and would only fill the inbox.
      json.findValues("link").stream()
          .filter(ObjectNode.class::isInstance)
          .forEach(link -> ((ObjectNode) link).remove(List.of("external_id", "metadata")));
      Batch batch = json.isObject() ? JSON.treeToValue(json, Batch.class) : null;
      return batch != null && isSound(batch) ? batch : null;
    } catch (JacksonException e) {
      return null;
    }
  }

  /** Compresses what {@link #write} has written. */
  static byte[] pack(String text) {
    var bytes = new ByteArrayOutputStream();
    try (var gzip = new QuickGzip(bytes)) {
      gzip.write(text.getBytes(UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteArray();
  }

  static Batch unpack(byte[] packed) {
    try (var gzip = new GZIPInputStream(new ByteArrayInputStream(packed), BUFFER_BYTES)) {
      return JSON.readValue(gzip, Batch.class);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isSound(Batch batch) {
    return batch.totals().stream().allMatch(ClickMessages::isSound)
        && batch.details().stream()
            .allMatch(
                detail ->
                    isSound(detail.link(), detail.clicks())
                        && isSound(detail.link(), detail.unclassified())
                        && !detail.start().isBefore(Instant.EPOCH)
                        && detail.start().isBefore(Times.LATEST));
  }

  private static boolean isSound(Batch.Total total) {
    return isSound(total.link(), total.clicks())
        && isSound(total.link(), total.humanClicks())
        && total.firstMillis() >= 0
        && total.firstMillis() <= total.lastMillis()
        && total.lastMillis() < Times.LATEST.toEpochMilli();
  }

  private static boolean isSound(ClickKey link, long clicks) {
    return clicks >= 0 && clicks <= MAX_CLICKS && link.code().indexOf(0) < 0;
  }
}

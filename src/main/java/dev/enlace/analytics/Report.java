package dev.enlace.analytics;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The clicks in a range of time. {@code clicks} is the sum of the series, and of people and bots.
 * Each breakdown adds up to the clicks of the audience.
 *
 * @param unclassifiedClicks those of the bots' clicks whose detail was shed
 * @param importedClicks totals carried in from elsewhere. They have no times, and are in no other
 *     figure
 * @param topLinks null for a single link, and where ranking would take too long
 */
@Schema(name = "Analytics")
public record Report(
    Instant from,
    Instant to,
    String interval,
    String tz,
    String audience,
    long clicks,
    long humanClicks,
    long botClicks,
    long unclassifiedClicks,
    long importedClicks,
    List<Bucket> series,
    List<Row> referrers,
    List<Row> countries,
    List<Row> browsers,
    List<Row> systems,
    List<Row> devices,
    @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable List<TopLink> topLinks) {

  /** One hour, day or month. {@code label} is its start on the caller's clock. */
  public record Bucket(
      Instant start, String label, long clicks, long humanClicks, long botClicks) {}

  /** One name in a breakdown. */
  public record Row(String name, long clicks) {}

  /** A link, and the audience's clicks on it. */
  public record TopLink(
      String shortCode,
      String shortUrl,
      String domain,
      String longUrl,
      @Nullable String title,
      long clicks) {}

  /** The breakdowns under their JSON names. */
  public Map<String, List<Row>> breakdowns() {
    var all = new LinkedHashMap<String, List<Row>>();
    all.put("referrers", referrers);
    all.put("countries", countries);
    all.put("browsers", browsers);
    all.put("systems", systems);
    all.put("devices", devices);
    return all;
  }
}

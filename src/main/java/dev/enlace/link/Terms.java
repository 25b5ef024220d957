package dev.enlace.link;

import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a link's owner chooses, after checking. */
public record Terms(
    String longUrl,
    String host,
    @Nullable String title,
    List<String> tags,
    @Nullable Instant startsAt,
    @Nullable Instant expiresAt,
    @Nullable Long maxClicks,
    boolean forwardQuery,
    boolean permanent) {

  /** The terms under their JSON names, which are also their columns' names. */
  public Map<String, @Nullable Object> fields() {
    var fields = new LinkedHashMap<String, @Nullable Object>();
    fields.put("long_url", longUrl);
    fields.put("title", title);
    fields.put("tags", tags);
    fields.put("starts_at", startsAt);
    fields.put("expires_at", expiresAt);
    fields.put("max_clicks", maxClicks);
    fields.put("forward_query", forwardQuery);
    fields.put("permanent", permanent);
    return fields;
  }
}

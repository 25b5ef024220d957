package dev.enlace.domain;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonIgnore;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/**
 * A host that serves short links.
 *
 * @param url what its short links begin with, with no last slash
 * @param rootUrl where a visit with no code is sent
 * @param notFoundUrl where a visit with an unknown code is sent
 */
public record Domain(
    @JsonIgnore int id,
    String host,
    String url,
    @Nullable String rootUrl,
    @Nullable String notFoundUrl) {
  /** The id of the base URL's domain, which stays the same when the base URL changes. */
  public static final int DEFAULT = 1;

  public boolean isDefault() {
    return id == DEFAULT;
  }

  public String shortUrl(String code) {
    return url + "/" + UriUtils.encodePathSegment(code, UTF_8);
  }
}

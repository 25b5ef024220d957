package dev.enlace.visitor;

import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.util.StringUtils;

/**
 * A request for a short link, free of any server's types. Its headers are valid until it has been
 * answered: copy what must last longer.
 *
 * @param path as it was sent: percent-encoded, with its first slash and any base path
 */
public record Visit(String method, String path, @Nullable String query, Sender sender) {
  private static final List<String> PURPOSE_HEADERS =
      List.of("Sec-Purpose", "Purpose", "X-Purpose", "X-Moz");

  public @Nullable String header(String name) {
    return sender.headers().first(name);
  }

  public boolean isGet() {
    return method.equals("GET");
  }

  public boolean isHead() {
    return method.equals("HEAD");
  }

  /** Whether a person has sent a page's form. */
  public boolean isForm() {
    return method.equals("POST")
        && StringUtils.startsWithIgnoreCase(
            header(HttpHeaders.CONTENT_TYPE), MediaType.APPLICATION_FORM_URLENCODED_VALUE);
  }

  /** Whether a browser is fetching ahead, with nobody having clicked. */
  public boolean isPrefetch() {
    for (String name : PURPOSE_HEADERS) {
      String purpose = header(name);
      if (purpose != null && purpose.toLowerCase(Locale.ROOT).contains("pre")) {
        return true;
      }
    }
    return false;
  }

  public boolean acceptsHtml() {
    String accept = header(HttpHeaders.ACCEPT);
    return accept != null && accept.contains(MediaType.TEXT_HTML_VALUE);
  }
}

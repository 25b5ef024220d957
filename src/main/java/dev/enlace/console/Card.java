package dev.enlace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.domain.Domain;
import dev.enlace.domain.Domains;
import dev.enlace.link.LinkView;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** A link, as pages show it. */
public record Card(LinkView link, Domain domain) {
  static Card of(LinkView link, Domains domains) {
    return new Card(link, domains.byId(link.key().domainId()));
  }

  public String shortUrl() {
    return domain.shortUrl(link.key().code());
  }

  /** The short link as people say it. */
  public String name() {
    return nameOf(shortUrl());
  }

  static String nameOf(String shortUrl) {
    return UriUtils.decode(shortUrl.replaceFirst("https?://", ""), UTF_8);
  }

  public String status() {
    return link.status().text().replace('_', ' ');
  }

  /** The address of the link's page, or of one below it. */
  public String page(String below) {
    return "/console/links/"
        + UriUtils.encode(link.key().code(), UTF_8)
        + below
        + "?"
        + domainQuery();
  }

  String domainQuery() {
    return "domain=" + (domain.isDefault() ? "" : UriUtils.encode(domain.host(), UTF_8));
  }

  /** A value of the history, in words. Rules and variants arrive as lists of maps. */
  public String describe(@Nullable Object value) {
    if (value instanceof List<?> items) {
      return items.isEmpty()
          ? "none"
          : items.stream()
              .map(this::describe)
              .collect(Collectors.joining(items.get(0) instanceof Map<?, ?> ? "; " : ", "));
    }
    if (!(value instanceof Map<?, ?> fields)) {
      return value == null ? "none" : StringUtils.abbreviate(value.toString(), 300);
    }
    if (!fields.containsKey("long_url") || !fields.containsKey("name")) {
      return fields.entrySet().stream()
          .map(
              field ->
                  field.getKey()
                      + (field.getValue() == null ? "" : " " + describe(field.getValue())))
          .collect(Collectors.joining(" and "));
    }
    String condition =
        fields.containsKey("when")
            ? "if " + describe(fields.get("when"))
            : "weight " + fields.get("weight");
    return fields.get("name") + " (" + condition + ") to " + describe(fields.get("long_url"));
  }
}

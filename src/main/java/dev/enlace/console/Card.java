package dev.enlace.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.domain.Domain;
import dev.enlace.domain.Domains;
import dev.enlace.link.LinkView;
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
}

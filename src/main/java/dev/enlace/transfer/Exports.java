package dev.enlace.transfer;

import dev.enlace.domain.Domain;
import dev.enlace.domain.Domains;
import dev.enlace.link.Actor;
import dev.enlace.link.LinkSearch;
import dev.enlace.link.LinkView;
import dev.enlace.link.Standing;
import dev.enlace.link.Terms;
import dev.enlace.problem.Texts;
import dev.enlace.problem.Turns;
import jakarta.servlet.http.HttpServletResponse;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import org.apache.commons.csv.CSVPrinter;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.stereotype.Service;
import tools.jackson.databind.json.JsonMapper;

/** Streams the links that a caller may see, in a form that {@link Imports} restores whole. */
@Service
public class Exports {
  private static final List<String> FIELDS =
      List.of(
          "short_code",
          "short_url",
          "long_url",
          "title",
          "tags",
          "created_at",
          "starts_at",
          "expires_at",
          "clicks",
          "max_clicks",
          "forward_query",
          "permanent",
          "status",
          "disabled",
          "disabled_by",
          "reason",
          "retired",
          "owner",
          "domain",
          "domain_root_url",
          "domain_not_found_url");

  private enum Format {
    CSV,
    JSONL
  }

  private final LinkSearch search;
  private final Domains domains;
  private final Turns turns = new Turns(4, "exports");

  Exports(LinkSearch search, Domains domains) {
    this.search = search;
    this.domains = domains;
  }

  /** Narrowed to a tag and a domain, where those are given. */
  public void write(
      Actor actor,
      @Nullable String format,
      @Nullable String tag,
      @Nullable String domain,
      HttpServletResponse response)
      throws IOException {
    Format chosen = Texts.choice(format, "format", Format.CSV);
    turns.take(
        () -> {
          Iterator<List<LinkView>> links = search.pages(actor, tag, domain).iterator();
          if (chosen == Format.CSV) {
            csv(links, response);
          } else {
            jsonLines(links, response);
          }
          return chosen;
        });
  }

  private void csv(Iterator<List<LinkView>> pages, HttpServletResponse response)
      throws IOException {
    CSVPrinter csv = Spreadsheet.open(response, "links");
    Spreadsheet.print(csv, FIELDS.toArray());
    while (pages.hasNext()) {
      for (LinkView link : pages.next()) {
        Spreadsheet.print(csv, values(link, Cells.ofTags(link.terms().tags())).toArray());
      }
    }
    csv.flush();
  }

  private void jsonLines(Iterator<List<LinkView>> pages, HttpServletResponse response)
      throws IOException {
    response.setContentType("application/x-ndjson");
    response.setHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"links.jsonl\"");
    var out = new BufferedOutputStream(response.getOutputStream());
    var line = new LinkedHashMap<String, @Nullable Object>();
    while (pages.hasNext()) {
      for (LinkView link : pages.next()) {
        List<@Nullable Object> values = values(link, link.terms().tags());
        for (int i = 0; i < FIELDS.size(); i++) {
          line.put(FIELDS.get(i), values.get(i));
        }
        out.write(JsonMapper.shared().writeValueAsBytes(line));
        out.write('\n');
      }
    }
    out.flush();
  }

  /** The default domain has no name here, so that its links follow a new base URL. */
  private List<@Nullable Object> values(LinkView link, Object tags) {
    Domain domain = domains.byId(link.key().domainId());
    Terms terms = link.terms();
    Standing standing = link.standing();
    return Arrays.asList(
        link.key().code(),
        domain.shortUrl(link.key().code()),
        terms.longUrl(),
        terms.title(),
        tags,
        link.createdAt(),
        terms.startsAt(),
        terms.expiresAt(),
        link.clicks(),
        terms.maxClicks(),
        terms.forwardQuery(),
        terms.permanent(),
        link.status().text(),
        standing.isDisabled(),
        standing.disabledBy() == null ? null : standing.disabledBy().text(),
        standing.reason(),
        standing.deleted(),
        link.owner(),
        domain.isDefault() ? null : domain.host(),
        domain.rootUrl(),
        domain.notFoundUrl());
  }
}

package dev.enlace.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.domain.Domain;
import dev.enlace.domain.Domains;
import dev.enlace.limit.ConcurrencyLimit;
import dev.enlace.link.Actor;
import dev.enlace.link.LinkSearch;
import dev.enlace.link.LinkView;
import dev.enlace.link.Standing;
import dev.enlace.link.Terms;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.problem.Texts;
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

  /**
   * The last line of an export that failed midway. The connection is broken too, but a client may
   * keep the file, and behind an HTTP/1.0 proxy it may not notice.
   */
  private static final String BROKEN_OFF = "ERROR: this export broke off here and is incomplete";

  /** Refuses the whole file if one of its lines is the mark of a failed export. */
  static void requireComplete(String line) {
    if (line.equals(BROKEN_OFF)) {
      throw new Problem(
          ErrorCode.INVALID_FILE,
          "The file is an export that broke off, so links are missing. Export them again, or remove"
              + " its last line to import this part.");
    }
  }

  private enum Format {
    CSV,
    JSONL
  }

  private final LinkSearch search;
  private final Domains domains;
  private final ConcurrencyLimit limit = ConcurrencyLimit.of(4, "exports");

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
    limit.run(
        () -> {
          Iterator<List<LinkView>> pages = search.pages(actor, tag, domain).iterator();
          if (chosen == Format.CSV) {
            csv(pages, response);
          } else {
            jsonLines(pages, response);
          }
          return chosen;
        });
  }

  private void csv(Iterator<List<LinkView>> pages, HttpServletResponse response)
      throws IOException {
    CSVPrinter csv = Spreadsheet.open(response, "links");
    Spreadsheet.print(csv, FIELDS.toArray());
    try {
      while (pages.hasNext()) {
        for (LinkView link : pages.next()) {
          Spreadsheet.print(csv, values(link, Cells.ofTags(link.terms().tags())).toArray());
        }
      }
    } catch (RuntimeException e) {
      csv.printRecord(BROKEN_OFF);
      csv.flush();
      throw e;
    }
    csv.flush();
  }

  private void jsonLines(Iterator<List<LinkView>> pages, HttpServletResponse response)
      throws IOException {
    response.setContentType("application/x-ndjson");
    response.setHeader(HttpHeaders.CONTENT_DISPOSITION, "attachment; filename=\"links.jsonl\"");
    var out = new BufferedOutputStream(response.getOutputStream());
    var line = new LinkedHashMap<String, @Nullable Object>();
    try {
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
    } catch (RuntimeException e) {
      out.write(BROKEN_OFF.getBytes(UTF_8));
      out.flush();
      throw e;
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

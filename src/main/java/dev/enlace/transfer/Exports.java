package dev.enlace.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.identity.account.Actor;
import dev.enlace.identity.audit.Audit;
import dev.enlace.link.domain.Domain;
import dev.enlace.link.domain.DomainSettings;
import dev.enlace.link.domain.Domains;
import dev.enlace.link.model.LinkView;
import dev.enlace.link.model.Takedown;
import dev.enlace.link.search.LinkSearch;
import dev.enlace.link.search.Selection;
import dev.enlace.link.settings.LinkSettings;
import dev.enlace.link.settings.SettingFields;
import dev.enlace.platform.limit.ConcurrencyLimit;
import dev.enlace.platform.problem.ErrorCode;
import dev.enlace.platform.problem.Problem;
import dev.enlace.platform.text.Texts;
import dev.enlace.transfer.format.Cells;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.util.Collection;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import tools.jackson.databind.json.JsonMapper;

/** Streams the links that a caller may see, in a form that {@link Imports} restores whole. */
@Service
public class Exports {
  /** Scripts rely on this order, so later settings come after it. */
  private static final List<String> FIELDS =
      Stream.of(
              Stream.of(
                  """
                  short_code short_url long_url title tags created_at starts_at expires_at clicks max_clicks forward_query permanent
                  status disabled disabled_by reason retired owner domain domain_root_url domain_not_found_url rules split fallback_url
                  forward_path password_hash has_password domain_expired_url domain_ignore_case domain_apple_app_site_association
                  domain_asset_links team deletion former_codes domain_anonymous lacks_password human_clicks first_clicked_at last_clicked_at
                  """
                      .split("\\s+")),
              SettingFields.TYPES.keySet().stream(),
              DomainSettings.NONE.fields().keySet().stream().map(name -> "domain_" + name))
          .flatMap(names -> names)
          .distinct()
          .toList();

  /**
   * The last line of an export that failed midway. The connection is broken too, but a client may
   * keep the file, and behind an HTTP/1.0 proxy it may not notice.
   */
  private static final String BROKEN_OFF = "ERROR: this export broke off here and is incomplete";

  /** Refuses the whole file if one of its lines is the mark of a failed export. */
  public static void requireComplete(String line) {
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
  private final Audit audit;
  private final ConcurrencyLimit limit = ConcurrencyLimit.of(4, "exports");

  Exports(LinkSearch search, Domains domains, Audit audit) {
    this.audit = audit;
    this.search = search;
    this.domains = domains;
  }

  public void write(Actor actor, @Nullable String format, Selection selection, Download download)
      throws IOException {
    Format chosen = Texts.choice(format, "format", Format.CSV);
    limit.run(
        () -> {
          Iterator<List<LinkView>> pages = search.pages(actor, selection).iterator();
          audit.record(
              actor.name(),
              "export.started",
              chosen.name().toLowerCase(Locale.ROOT),
              selection.described());
          write(actor, pages, chosen == Format.CSV, download);
          return chosen;
        });
  }

  private void write(Actor actor, Iterator<List<LinkView>> pages, boolean csv, Download download)
      throws IOException {
    Writer out =
        csv
            ? Spreadsheet.open(download, "links")
            : new BufferedWriter(
                new OutputStreamWriter(
                    download.open("application/x-ndjson", "links.jsonl"), UTF_8));
    if (csv) {
      Spreadsheet.print(out, FIELDS.toArray());
    }
    var described = new HashSet<Integer>();
    try {
      while (pages.hasNext()) {
        for (LinkView link : pages.next()) {
          var fields = fields(link, actor, described.add(link.key().domainId()));
          if (csv) {
            Spreadsheet.print(out, cells(link, fields));
          } else {
            out.append(JsonMapper.shared().writeValueAsString(fields)).append('\n');
          }
        }
      }
    } catch (RuntimeException e) {
      out.append(BROKEN_OFF).append('\n').flush();
      throw e;
    }
    out.flush();
  }

  private static @Nullable Object[] cells(LinkView link, Map<String, @Nullable Object> fields) {
    fields.put("tags", Cells.ofTags(link.settings().tags()));
    return fields.values().stream()
        .map(value -> List.of().equals(value) || Map.of().equals(value) ? null : value)
        .map(
            value ->
                value instanceof Collection<?> || value instanceof Map<?, ?>
                    ? JsonMapper.shared().writeValueAsString(value)
                    : value)
        .toArray();
  }

  /**
   * The default domain has no name here, so that its links follow a new base URL. A domain's files
   * are large, so only its first link carries them.
   */
  private Map<String, @Nullable Object> fields(LinkView link, Actor actor, boolean firstOfDomain) {
    Domain domain = domains.byId(link.key().domainId());
    Takedown takedown = link.takedown();
    var fields = new LinkedHashMap<String, @Nullable Object>();
    FIELDS.forEach(name -> fields.put(name, null));
    fields.putAll(SettingFields.shown(link.settings()));
    if (actor.mayEdit(link.ownership())) {
      fields.put(LinkSettings.SECRET, link.settings().passwordHash());
    }
    fields.put("short_code", link.key().code());
    fields.put("short_url", domain.shortUrl(link.key().code()));
    fields.put("created_at", link.createdAt());
    fields.put("clicks", link.clicks());
    fields.put("human_clicks", link.people().humanClicks());
    fields.put("first_clicked_at", link.people().firstClickedAt());
    fields.put("last_clicked_at", link.people().lastClickedAt());
    fields.put("status", link.status().text());
    fields.put("disabled", takedown.isDisabled());
    fields.put("disabled_by", takedown.disabledBy() == null ? null : takedown.disabledBy().text());
    fields.put("reason", takedown.reason());
    fields.put("lacks_password", takedown.lacksPassword());
    fields.put("retired", takedown.deleted());
    fields.put("owner", link.owner());
    fields.put("team", link.team());
    fields.put(
        "deletion",
        takedown.deletion() == null ? null : takedown.deletion().name().toLowerCase(Locale.ROOT));
    fields.put("former_codes", link.formerCodes());
    fields.put("domain", domain.isDefault() ? null : domain.host());
    domain.settings().fields().forEach((name, value) -> fields.put("domain_" + name, value));
    if (!firstOfDomain) {
      fields.put("domain_apple_app_site_association", null);
      fields.put("domain_asset_links", null);
    }
    return fields;
  }
}

package dev.enlace.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.account.Actor;
import dev.enlace.account.Directory;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.domain.DomainRegistry;
import dev.enlace.domain.Domains;
import dev.enlace.limit.ConcurrencyLimit;
import dev.enlace.limit.MemoryBudget;
import dev.enlace.link.LinkEditor;
import dev.enlace.link.LinkImports;
import dev.enlace.people.Accounts;
import dev.enlace.people.Teams;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.text.Texts;
import dev.enlace.text.Times;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.util.StringUtils;

/** Imports a file. A fault of the whole file is found before anything is stored. */
@Service
public class Imports {
  private static final int MOST_LINKS = 2_000_000;

  /** The parameters, as the client gave them. An empty value is the same as none. */
  public record Options(
      boolean dryRun,
      @Nullable String domain,
      @Nullable String dateOrder,
      @Nullable String charset,
      @Nullable String tz) {}

  private final LinkImports links;
  private final LinkEditor editor;
  private final Domains domains;
  private final DomainRegistry registry;
  private final BlockedHosts blocked;
  private final Directory directory;
  private final Accounts accounts;
  private final Teams teams;
  private final ImportLog log;
  private final MemoryBudget memory;
  private final ConcurrencyLimit limit = ConcurrencyLimit.of(2, "imports");

  Imports(
      LinkImports links,
      LinkEditor editor,
      Domains domains,
      DomainRegistry registry,
      BlockedHosts blocked,
      Directory directory,
      Accounts accounts,
      Teams teams,
      ImportLog log,
      MemoryBudget memory) {
    this.memory = memory;
    this.links = links;
    this.editor = editor;
    this.domains = domains;
    this.registry = registry;
    this.blocked = blocked;
    this.directory = directory;
    this.accounts = accounts;
    this.teams = teams;
    this.log = log;
  }

  /** The length is the announced one, or negative. */
  public ImportReport run(Actor actor, InputStream body, long length, Options options)
      throws IOException {
    actor.requireEditor();
    var dates =
        new Dates(
            Times.zone(options.tz(), "tz"),
            StringUtils.hasText(options.dateOrder())
                ? Texts.choice(options.dateOrder(), "date_order", Dates.Order.DMY)
                : null);
    var converter =
        new RowConverter(
            actor,
            dates,
            new Placement(domains, registry, actor, options),
            new Owners(directory, accounts, teams, actor, options.dryRun()));
    Charset charset = charset(options.charset());
    return limit.run(
        () -> {
          memory.reserve(ImportRun.MOST_BYTES);
          try (Upload upload = Upload.of(body, length, charset)) {
            return run(Source.of(upload), converter, options.dryRun());
          }
        });
  }

  private ImportReport run(Source source, RowConverter converter, boolean dryRun)
      throws IOException {
    Actor actor = converter.actor();
    var survey = new Survey(converter.dates());
    source.forEach(survey);
    converter.dates().settle();
    if (dryRun) {
      memory.reserve(
          ImportRun.MOST_BYTES + (long) LinkImports.DRY_RUN_BYTES_PER_LINK * survey.links);
      return read(
          source,
          survey,
          new ImportRun(
              links,
              blocked,
              converter,
              links.dryRun(actor, survey.links),
              (key, codes) -> List.of(),
              counts -> {}),
          null);
    }
    try (ImportLog.Entry entry = log.begin(actor, survey.links)) {
      ImportReport report =
          read(
              source,
              survey,
              new ImportRun(
                  links,
                  blocked,
                  converter,
                  group -> links.store(actor, group),
                  (key, codes) -> editor.keepCodes(actor, key, codes),
                  entry::progress),
              entry.id());
      converter.placement().finish();
      converter.owners().finish();
      return entry.finish(report);
    }
  }

  /** Rows with codes go first, so that a generated code cannot take the place of a later row's. */
  private static ImportReport read(Source source, Survey survey, ImportRun run, @Nullable Long id)
      throws IOException {
    try (run) {
      for (boolean withCode : survey.kinds) {
        source.forEach(
            row -> {
              if (ImportRun.hasCode(row) == withCode) {
                run.add(row);
              }
            });
        run.drain();
      }
      return run.report(id, source.ignoredColumns());
    }
  }

  private static Charset charset(@Nullable String name) {
    try {
      return name == null || name.isBlank() ? UTF_8 : Charset.forName(name.strip());
    } catch (IllegalArgumentException e) {
      throw Problem.invalid(
          "charset", "must name an encoding, such as utf-8, utf-16 or windows-1252.");
    }
  }

  /** The first reading of a file. */
  private static final class Survey implements Consumer<Row> {
    private final Dates dates;
    private final Set<Boolean> kinds = new TreeSet<>(Comparator.reverseOrder());
    private int links;

    Survey(Dates dates) {
      this.dates = dates;
    }

    @Override
    public void accept(Row row) {
      kinds.add(ImportRun.hasCode(row));
      links += Placement.shortLinks(row).size();
      if (links > MOST_LINKS) {
        throw new Problem(
            ErrorCode.BODY_TOO_LARGE, "The file has more than " + MOST_LINKS + " links. Split it.");
      }
      for (Column column : Column.DATES) {
        String cell = row.get(column);
        if (cell != null) {
          dates.survey(cell, row.number());
        }
      }
    }
  }
}

package dev.enlace.transfer;

import dev.enlace.cache.LinkKey;
import dev.enlace.code.Codes;
import dev.enlace.destination.BlockedHosts;
import dev.enlace.link.ImportedLink;
import dev.enlace.link.LinkImports;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * One import's way from rows to a report. Not thread-safe.
 *
 * <p>Links are stored in groups, in order, on another thread: while one group is written, the next
 * is read, and no more are held.
 */
final class ImportRun implements AutoCloseable {
  /** Two groups with their statements, and a full list of rejections. */
  static final int MOST_BYTES = 14 << 20;

  private static final int GROUP = 2000;
  private static final int MOST_GROUP_CHARACTERS = 1_000_000;
  private static final int MOST_REJECTIONS = 10_000;
  private static final int MOST_NOTES = 1000;

  private record Pending(
      long row,
      LinkKey key,
      List<String> formerCodes,
      @Nullable String note,
      @Nullable String teamNote,
      LinkImports.Checked link) {}

  /** Makes a stored link's former codes lead to it, and returns the refusals. */
  interface CodeKeeper {
    List<Problem> keep(LinkKey key, List<String> formerCodes);
  }

  private final LinkImports links;
  private final BlockedHosts blocked;
  private final RowConverter converter;
  private final Function<List<LinkImports.Checked>, List<LinkImports.Outcome>> store;
  private final CodeKeeper keeper;
  private final Consumer<ImportLog.Counts> progress;
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(new CustomizableThreadFactory("enlace-import-"));
  private final List<ImportReport.Item> problems = new ArrayList<>();
  private List<Pending> filling = new ArrayList<>();
  private List<Pending> writing = List.of();
  private CompletableFuture<List<LinkImports.Outcome>> written =
      CompletableFuture.completedFuture(List.of());
  private int characters;
  private long created;
  private long unchanged;
  private long rejected;
  private long notes;

  ImportRun(
      LinkImports links,
      BlockedHosts blocked,
      RowConverter converter,
      Function<List<LinkImports.Checked>, List<LinkImports.Outcome>> store,
      CodeKeeper keeper,
      Consumer<ImportLog.Counts> progress) {
    this.keeper = keeper;
    this.links = links;
    this.blocked = blocked;
    this.converter = converter;
    this.store = store;
    this.progress = progress;
  }

  static boolean hasCode(Row row) {
    return row.get(Column.CODE) != null
        || row.get(Column.SHORT_LINK) != null
        || row.get(Column.CUSTOM_LINKS) != null;
  }

  /** Between two calls of {@link #drain}, either all rows have codes or none has. */
  void add(Row row) {
    List<@Nullable String> shortLinks = Placement.shortLinks(row);
    for (int i = 0; i < shortLinks.size(); i++) {
      try {
        ImportedLink imported = converter.of(row, shortLinks.get(i), i == shortLinks.size() - 1);
        LinkImports.Checked link = links.check(imported);
        BlockedHosts.Block block = blocked.coveringAny(link.hosts());
        String note =
            block != null
                ? block.explanation()
                : row.own() && !RowConverter.lacksPassword(row)
                    ? null
                    : imported.takedown().reason();
        filling.add(
            new Pending(
                row.number(),
                new LinkKey(imported.domainId(), Codes.normalize(String.valueOf(imported.code()))),
                imported.code() == null ? List.of() : RowConverter.formerCodes(row),
                note,
                converter.owners().note(row, imported),
                link));
        characters += row.cells().values().stream().mapToInt(String::length).sum();
      } catch (Problem refusal) {
        if (refusal.code() == ErrorCode.UNAVAILABLE) {
          throw refusal;
        }
        reject(row.number(), refusal.code(), refusal.body().detail());
      }
      if (filling.size() == GROUP || characters > MOST_GROUP_CHARACTERS) {
        handOver();
      }
    }
  }

  /** Returns once every row so far is stored. */
  void drain() {
    handOver();
    handOver();
  }

  ImportReport report(@Nullable Long id, List<String> ignoredColumns) {
    problems.sort(Comparator.comparingLong(ImportReport.Item::row));
    return new ImportReport(
        id,
        id == null,
        created,
        unchanged,
        rejected,
        problems,
        rejected + notes - problems.size(),
        ignoredColumns);
  }

  private void handOver() {
    List<LinkImports.Outcome> outcomes;
    try {
      outcomes = written.join();
    } catch (CompletionException e) {
      throw e.getCause() instanceof RuntimeException cause ? cause : e;
    }
    List<Pending> done = writing;
    List<LinkImports.Checked> group = filling.stream().map(Pending::link).toList();
    written =
        CompletableFuture.supplyAsync(
            () -> group.isEmpty() ? List.of() : store.apply(group), writer);
    writing = filling;
    filling = new ArrayList<>();
    characters = 0;
    for (int i = 0; i < done.size(); i++) {
      count(done.get(i), outcomes.get(i));
    }
    progress.accept(new ImportLog.Counts(created, unchanged, rejected));
  }

  private void count(Pending link, LinkImports.Outcome outcome) {
    if (outcome == LinkImports.Outcome.TAKEN || outcome == LinkImports.Outcome.RETIRED) {
      reject(
          link.row(),
          ErrorCode.ALIAS_TAKEN,
          "The code "
              + Problem.quote(link.key().code())
              + (outcome == LinkImports.Outcome.TAKEN
                  ? " belongs to another link, which is left as it is."
                  : " is retired: its link was deleted, and a code is never used again.")
              + " Give this one another code.");
      return;
    }
    if (!link.formerCodes().isEmpty()) {
      keeper
          .keep(link.key(), link.formerCodes())
          .forEach(
              refusal ->
                  note(
                      link.row(),
                      "former_code_left_out",
                      "A former code is left out: " + refusal.body().detail()));
    }
    if (outcome == LinkImports.Outcome.UNCHANGED) {
      unchanged++;
    } else {
      created++;
      if (link.teamNote() != null) {
        note(link.row(), "team_left_out", link.teamNote());
      }
      if (link.note() != null) {
        note(link.row(), "arrived_disabled", "The link arrives disabled. " + link.note());
      }
    }
  }

  private void note(long row, String code, String detail) {
    if (++notes <= MOST_NOTES) {
      problems.add(new ImportReport.Item(row, code, detail));
    }
  }

  private void reject(long row, ErrorCode code, String detail) {
    if (++rejected <= MOST_REJECTIONS) {
      problems.add(new ImportReport.Item(row, code.text(), detail));
    }
  }

  @Override
  public void close() {
    writer.shutdown();
  }
}

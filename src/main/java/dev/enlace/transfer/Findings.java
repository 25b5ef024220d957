package dev.enlace.transfer;

import static java.util.Objects.requireNonNullElse;

import dev.enlace.link.imports.ImportCandidates;
import dev.enlace.link.imports.ImportChange;
import dev.enlace.link.imports.ImportResult;
import dev.enlace.link.settings.SettingFields;
import dev.enlace.platform.problem.ErrorCode;
import dev.enlace.platform.problem.Problem;
import dev.enlace.transfer.format.Row;
import dev.enlace.transfer.mapping.Placement;
import dev.enlace.transfer.mapping.Remark;
import dev.enlace.transfer.mapping.Survey;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Gathers what became of an import's rows, in bounded memory. Not thread-safe. */
final class Findings {
  private static final int MAX_REJECTIONS = 10_000;
  private static final int MAX_OTHERS = 1000;
  private static final int MAX_REMARKS = 40;
  private static final int ROWS_NAMED = 5;
  private static final int SAMPLED = 10;
  private static final Remark TOTAL_KEPT =
      Remark.blemish(
          "total_kept",
          "A total stays as it is here, since the file may be this server's own export, whose"
              + " clicks are counted already. If it is from another server, use"
              + " clicks_from=elsewhere.");
  private static final Remark TOTAL_FROM_ELSEWHERE =
      Remark.blemish(
          "total_from_elsewhere",
          "A total is higher than any that its link had here, so it counts as another server's, and"
              + " the clicks made here go on top. If this server exported it before a backup was"
              + " restored, use clicks_from=here.");

  private static final Remark BEHIND_SPLIT =
      Remark.loss(
          "destination_not_reached",
          "Nobody reaches the new destination while the A/B test runs: change its variants, or"
              + " remove them.");

  /** A link on its way to be stored. */
  record Pending(
      Row row,
      ImportCandidates.Candidate candidate,
      List<Remark> remarks,
      @Nullable String downBecause) {}

  /**
   * What has been found since the last one was taken: every problem, and each stored link with its
   * row.
   */
  record Part(List<ImportReport.Item> problems, List<Long> rows, List<Long> linkIds) {
    Part() {
      this(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    }
  }

  private static final class Rows {
    private final SortedSet<Long> first = new TreeSet<>();
    private long count;
  }

  private final Placement placement;
  private final boolean dryRun;
  private final List<ImportReport.Item> problems = new ArrayList<>();
  private final Map<Remark, Rows> remarks = new LinkedHashMap<>();
  private final List<Pending> sample = new ArrayList<>();
  private final List<ImportReport.Change> changes = new ArrayList<>();
  private Part part = new Part();
  private long created;
  private long unchanged;
  private long updated;
  private long differing;
  private long rejected;
  private long updatable;
  private long changeBytes;
  private long generated;
  private long others;

  Findings(Placement placement, boolean dryRun) {
    this.placement = placement;
    this.dryRun = dryRun;
  }

  void reject(Row row, Problem refusal) {
    Problem.Body body = refusal.body();
    list(
        new ImportReport.Item(
            row.number(), body.code().text(), body.detail(), row.layout().headerOf(body.field())),
        ++rejected <= MAX_REJECTIONS);
  }

  /** Why a stored link keeps the row out, or null. */
  private static @Nullable Problem conflict(Pending link, ImportResult result) {
    return switch (result.outcome()) {
      case EXTERNAL_ID_TAKEN ->
          Problem.inField(
              ErrorCode.ALREADY_EXISTS,
              "external_id",
              "belongs to a link with another code, which is left as it is. Change one of the"
                  + " two.");
      case TAKEN, RETIRED ->
          new Problem(
              ErrorCode.ALIAS_TAKEN,
              "The code "
                  + Problem.quote(String.valueOf(link.candidate().code()))
                  + (result.outcome() == ImportResult.Outcome.TAKEN
                      ? " belongs to another link, which is left as it is."
                      : " is retired: its link was deleted, and a code is never used again.")
                  + " Give this one another code."
                  + (result.isUpdatable()
                      ? " If it is the same link with a new destination, use mode=update."
                      : ""));
      default -> null;
    };
  }

  void add(Pending link, ImportResult result) {
    long row = link.row().number();
    if (dryRun && result.isUpdatable()) {
      addChange(link, result);
    }
    Problem conflict = conflict(link, result);
    if (conflict != null) {
      reject(link.row(), conflict);
      return;
    }
    switch (result.outcome()) {
      case CREATED -> {
        created++;
        generated += link.candidate().code() == null ? 1 : 0;
        if (link.downBecause() != null) {
          mention(row, "arrived_disabled", "The link arrives disabled. " + link.downBecause());
        }
      }
      case UPDATED -> {
        updated++;
        if (result.behindSplit()) {
          remark(row, BEHIND_SPLIT);
        }
        if (!result.differences().equals(List.of("clicks"))) {
          mention(
              row,
              "updated",
              "The row updates the stored link in "
                  + String.join(", ", result.differences())
                  + ".");
        }
      }
      case DIFFERING -> {
        differing++;
        mention(
            row,
            "differs",
            (result.differences().isEmpty()
                    ? ""
                    : "The row differs from the stored link in "
                        + String.join(", ", result.differences())
                        + ". ")
                + requireNonNullElse(result.obstacle(), "To apply that, use mode=update."));
      }
      default -> unchanged++;
    }
    for (Remark remark : link.remarks()) {
      remark(row, remark);
    }
    if (result.doubt() != null) {
      remark(
          row,
          result.doubt() == ImportResult.Doubt.TAKEN_AS_OWN ? TOTAL_KEPT : TOTAL_FROM_ELSEWHERE);
    }
    if (result.linkId() != 0) {
      part.rows().add(row);
      part.linkIds().add(result.linkId());
    }
    if (dryRun
        && result.outcome() == ImportResult.Outcome.CREATED
        && (sample.size() < SAMPLED || row < sample.get(SAMPLED - 1).row().number())) {
      sample.add(link);
      sample.sort(Comparator.comparingLong(one -> one.row().number()));
      sample.subList(Math.min(SAMPLED, sample.size()), sample.size()).clear();
    }
  }

  private void addChange(Pending link, ImportResult result) {
    updatable++;
    ImportChange change = result.change();
    if (change != null && changeBytes < ImportChange.MAX_BYTES) {
      changeBytes += change.bytes();
      changes.add(
          new ImportReport.Change(
              link.row().number(),
              change.code(),
              placement.host(link.candidate().imported().domainId()),
              result.outcome() == ImportResult.Outcome.UPDATED,
              change.before(),
              change.after()));
    }
  }

  void remark(long row, Remark remark) {
    if (remark.listed()) {
      mention(row, remark.code(), remark.detail());
    }
    if (remarks.size() < MAX_REMARKS || remarks.containsKey(remark)) {
      Rows rows = remarks.computeIfAbsent(remark, first -> new Rows());
      rows.count++;
      rows.first.add(row);
      if (rows.first.size() > ROWS_NAMED) {
        rows.first.remove(rows.first.last());
      }
    }
  }

  private void mention(long row, String code, String detail) {
    list(new ImportReport.Item(row, code, detail, null), ++others <= MAX_OTHERS);
  }

  private void list(ImportReport.Item item, boolean inReport) {
    part.problems().add(item);
    if (inReport) {
      problems.add(item);
    }
  }

  int problemsInPart() {
    return part.problems().size();
  }

  Part takePart() {
    Part taken = part;
    part = new Part();
    return taken;
  }

  ImportLog.Counts counts() {
    return new ImportLog.Counts(created, unchanged, rejected, differing, updated);
  }

  ImportReport report(
      @Nullable Long id, List<ImportReport.Note> ofFile, Survey survey, String sha256) {
    List<ImportReport.Meaning> columns = survey.meanings();
    problems.sort(Comparator.comparingLong(ImportReport.Item::row));
    changes.sort(Comparator.comparingLong(ImportReport.Change::row));
    var notes = new ArrayList<>(ofFile);
    if (generated > 0) {
      notes.add(
          new ImportReport.Note(
              "generated_codes",
              generated
                  + (generated == 1 ? " code " : " codes ")
                  + (dryRun ? "will be" : generated == 1 ? "was" : "were")
                  + " generated, for rows that have none. Any short links that those had before do"
                  + " not work here."));
    }
    remarks.forEach(
        (remark, rows) ->
            notes.add(new ImportReport.Note(remark.code(), remark.detail() + " " + where(rows))));
    return new ImportReport(
        id,
        dryRun,
        survey.rows(),
        created,
        unchanged,
        rejected,
        differing,
        updated,
        generated,
        notes,
        problems,
        rejected + others - problems.size(),
        columns.stream()
            .filter(column -> column.field() == null || column.field().equals("ignore"))
            .map(ImportReport.Meaning::header)
            .toList(),
        columns,
        survey.values(),
        sample.stream().map(this::shown).toList(),
        changes,
        updatable - changes.size(),
        sha256);
  }

  private static String where(Rows rows) {
    String named = rows.first.stream().map(String::valueOf).collect(Collectors.joining(", "));
    return rows.count > ROWS_NAMED
        ? "That concerns " + rows.count + " links, the first in rows " + named + "."
        : (rows.first.size() == 1 ? "That concerns row " : "That concerns rows ") + named + ".";
  }

  private Map<String, @Nullable Object> shown(Pending link) {
    var fields = new LinkedHashMap<String, @Nullable Object>();
    fields.put("row", link.row().number());
    fields.put("short_code", link.candidate().code());
    fields.put("domain", placement.host(link.candidate().imported().domainId()));
    fields.putAll(SettingFields.shown(link.candidate().settings()));
    fields.put("created_at", link.candidate().imported().createdAt());
    fields.put("clicks", requireNonNullElse(link.candidate().imported().clicks(), 0L));
    fields.put(
        "disabled",
        link.downBecause() != null
            || link.candidate().imported().takedown().isDisabled()
            || link.candidate().imported().takedown().deleted());
    return fields;
  }
}

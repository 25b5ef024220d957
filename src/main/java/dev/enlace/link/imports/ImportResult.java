package dev.enlace.link.imports;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of an imported link, or would.
 *
 * @param linkId the stored link that it is, or 0
 * @param differences the fields in which that differs, or did
 * @param obstacle why those stay as they are in any mode, as a sentence
 * @param doubt what was assumed of the row's total, where the file does not say whose it is
 * @param behindSplit whether an update changes a destination that an A/B test keeps visitors from
 * @param change in a dry run, what an update would make of the differences, while there is room
 */
public record ImportResult(
    Outcome outcome,
    long linkId,
    List<String> differences,
    @Nullable String obstacle,
    @Nullable Doubt doubt,
    boolean behindSplit,
    @Nullable ImportChange change) {
  /** What a total that may be this server's own is taken for. */
  public enum Doubt {
    /** The link may once have had it here, so it is not added. */
    TAKEN_AS_OWN,
    /** The link never had so many clicks here. */
    TAKEN_AS_FOREIGN
  }

  ImportResult(Outcome outcome, long linkId, List<String> differences, @Nullable String obstacle) {
    this(outcome, linkId, differences, obstacle, null, false, null);
  }

  ImportResult with(@Nullable Doubt doubt, boolean behindSplit, @Nullable ImportChange change) {
    return new ImportResult(outcome, linkId, differences, obstacle, doubt, behindSplit, change);
  }

  /** Whether an update changes the stored link, or would. */
  public boolean isUpdatable() {
    return !differences.isEmpty() && obstacle == null;
  }

  /** The kinds of result. */
  public enum Outcome {
    CREATED,
    UNCHANGED,
    UPDATED,
    /** It is here, and is left as it is. */
    DIFFERING,
    /**
     * Its code belongs to another link. With differences, an update would take that for the same.
     */
    TAKEN,
    /** Its external id belongs to a link with another code. */
    EXTERNAL_ID_TAKEN,
    /** Its code belonged to another link, which was deleted. */
    RETIRED
  }

  static ImportResult of(Outcome outcome, long linkId) {
    return new ImportResult(outcome, linkId, List.of(), null);
  }
}

package dev.enlace.link;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What became of an imported link, or would.
 *
 * @param linkId the stored link that it is, or 0
 * @param differences the fields in which that differs, or did
 * @param obstacle why those stay as they are in any mode, as a sentence
 */
public record ImportResult(
    Outcome outcome, long linkId, List<String> differences, @Nullable String obstacle) {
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
    /** Its code belonged to another link, which was deleted. */
    RETIRED
  }

  static ImportResult of(Outcome outcome, long linkId) {
    return new ImportResult(outcome, linkId, List.of(), null);
  }
}

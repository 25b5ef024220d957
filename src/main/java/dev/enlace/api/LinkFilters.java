package dev.enlace.api;

import dev.enlace.search.Selection;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The query parameters that select links for a list, a report or an export. */
record LinkFilters(
    @Schema(description = "If repeated, a link must have all of them") @Nullable List<String> tag,
    @Nullable String domain,
    @Nullable String owner) {
  Selection selection() {
    return new Selection(tag == null ? List.of() : tag, domain, owner, false);
  }
}

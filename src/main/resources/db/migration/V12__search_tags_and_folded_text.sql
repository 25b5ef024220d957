-- Version 11 is link.FoldedTextMigration, which fills folded_text.
create index links_by_more_text on links using gin (more_search_text(tags, folded_text) gin_trgm_ops)
  where tags <> '{}' or folded_text is not null;

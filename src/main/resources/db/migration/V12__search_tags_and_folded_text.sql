-- Version 11 is link.FoldedTextMigration, which fills folded_text.
-- Here and later, an index is built while other nodes write. One that was cut off is dropped first.
drop index concurrently if exists links_by_more_text;
create index concurrently links_by_more_text on links using gin (more_search_text(tags, folded_text) ${trigram_schema}.gin_trgm_ops)
  where tags <> '{}' or folded_text is not null;

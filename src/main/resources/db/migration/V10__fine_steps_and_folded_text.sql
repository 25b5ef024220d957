-- When a folded row's clicks came: [[quarter of an hour from starts_at, clicks, unclassified], ...].
-- Null in a row of 15 minutes, and in one that was folded without them.
alter table click_rollups add column steps text;

-- What a link says outside ASCII, without accents, letter case or escapes. Null for most links.
alter table links add column folded_text text;

-- Postgres cannot inline this, and calls PL/pgSQL more cheaply than SQL.
create function more_search_text(tags text[], folded_text text) returns text
  language plpgsql immutable parallel safe as $$
begin
  return lower((E'\n' || array_to_string(tags, E'\n') || E'\n' || coalesce(folded_text, '')) collate "default");
end $$;

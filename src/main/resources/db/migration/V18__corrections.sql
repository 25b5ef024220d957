alter table links
  -- How a deleted link came to be so: OWNER, ADMIN or ERASED. Null counts as ADMIN.
  add column deletion      text,
  -- Clicks on earlier versions no longer count.
  add column counted_since integer not null default 1,
  -- A link keeps its row and its code for ever. Each further code is a row that points to it, so
  -- that one constraint keeps all codes apart. Such a row counts as deleted, and holds nothing else.
  add column points_to     bigint,
  add column more_codes    text[],
  -- The code that the link is shown under, if that is not its first.
  add column shown_code    text;

-- The clicks of people, or of bots, on one link in one period. Link 0 is the sum of all links.
create table click_rollups (
  link_id      bigint not null,
  starts_at    timestamptz not null,
  -- 15 at first; older periods are folded into 60, and then into 1440.
  minutes      smallint not null,
  bot          boolean not null,
  clicks       bigint not null,
  -- Those of the clicks whose detail was shed.
  unclassified bigint not null,
  -- {"referrers": {"news.example": 3}, ...}. What a breakdown lacks of the clicks is unknown.
  breakdowns   text not null,
  primary key (link_id, starts_at, minutes, bot)
) with (fillfactor = 80);
create index click_rollups_by_age on click_rollups (minutes, starts_at);

create index links_imported on links (id) include (imported_clicks) where imported_clicks > 0;

-- Those of a link's clicks that came from people, and when. The times are null until there is one.
alter table click_totals
  add column human_clicks     bigint not null default 0,
  add column first_clicked_at timestamptz,
  add column last_clicked_at  timestamptz;

alter table links
  -- No foreign key: ids are never used again, so a team that is removed simply has no links.
  add column team_id integer,
  -- The name of whoever made the link, or '' for nobody. Null where owner says the same.
  add column creator text;

alter table domains
  add column root_url      text,
  add column not_found_url text;
insert into revisions (topic) values ('domains');
create trigger revise after insert or delete or truncate or update
  on domains execute function revise();

alter table links
  add column title           text,
  add column tags            text[] not null default '{}',
  add column starts_at       timestamptz,
  add column max_clicks      bigint,
  add column forward_query   boolean not null default false,
  add column permanent       boolean not null default false,
  -- The total that the link brought from elsewhere. It is part of click_totals.clicks.
  add column imported_clicks bigint not null default 0,
  -- Keeps a domain with links from being removed, without locking the default domain's row.
  add column other_domain_id integer generated always as (nullif(domain_id, 1)) stored references domains;

create index links_by_domain on links (other_domain_id, created_at, id) where other_domain_id is not null;
create index links_by_tag on links using gin (tags) where tags <> '{}';
create index links_expiring on links (expires_at) where expires_at is not null;
create index links_scheduled on links (starts_at) where starts_at is not null;
create index links_limited on links (created_at, id) where max_clicks is not null;

create extension if not exists pg_trgm;
create function search_text(code text, title text, long_url text) returns text
  language sql immutable parallel safe
  return lower((' ' || code || ' ' || coalesce(title, '') || ' ' || long_url) collate "default");
create index links_by_text on links using gin (search_text(code, title, long_url) gin_trgm_ops);

-- Every link has a total from birth, so that one index orders all links by clicks.
insert into click_totals select id, 0 from links on conflict do nothing;
create index click_totals_by_clicks on click_totals (clicks, link_id);

create function open_totals() returns trigger language plpgsql as $$
begin
  -- After a restore, late clicks on a link that was lost can have left a row under its id.
  insert into click_totals select id, imported_clicks from created
    on conflict (link_id) do update set clicks = excluded.clicks;
  return null;
end $$;
create trigger open_totals after insert on links
  referencing new table as created execute function open_totals();

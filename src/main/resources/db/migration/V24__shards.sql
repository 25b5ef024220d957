-- One set of queries serves one Postgres and Citus. Here every shard is 0; db/distribute.sql replaces these three functions.
create function is_distributed() returns boolean language sql immutable parallel safe return false;
create function shard_of(code text) returns integer language sql immutable parallel safe return 0;
-- Here the trigger open_totals has done it.
create function open_shard_totals(ids bigint[], clicks bigint[], shards integer[], keys text[]) returns void language plpgsql strict as 'begin end';

-- A link's total and rollups have the shard of its first code. A constant default rewrites no table.
alter table links
  add column shard      integer not null default 0,
  -- In a row that points to a link: that link's first code, by which its shard is found.
  add column first_code text collate "C";
alter table click_totals add column shard integer not null default 0;
alter table click_rollups add column shard integer not null default 0;

-- With this, merging clicks seldom needs the far wider row in links. click.CountedLinks describes it.
alter table click_totals add column link_key text;
create or replace function open_totals() returns trigger language plpgsql as $$
begin
  -- After a restore, late clicks on a link that was lost can have left a row under its id.
  insert into click_totals (link_id, clicks, link_key) select id, imported_clicks, domain_id || '/' || code from created
    on conflict (link_id) do update set clicks = excluded.clicks, link_key = excluded.link_key;
  return null;
end $$;

-- Citus cannot run these as subqueries of a statement on the coordinator's own tables.
create function home_shard(domain integer, wanted text) returns integer language plpgsql as $$
begin
  return (select shard_of(coalesce(first_code, code)) from links where shard = shard_of(wanted) and domain_id = domain and code = wanted);
end $$;

create function has_spelling(domain integer, wanted text) returns boolean language plpgsql set enable_seqscan = off as $$
begin
  perform from links where shard = shard_of(wanted) and domain_id = domain and without_case(code) collate "C" = without_case(wanted) limit 1;
  return found;
end $$;

create function has_links(domain integer) returns boolean language plpgsql as $$
begin
  perform from links where other_domain_id = domain order by created_at, id limit 1;
  return found;
end $$;

-- The hosts, and every domain above them. Citus cannot send a worker the same thing as a subquery.
create function with_parents(hosts text[]) returns text[] language sql immutable strict parallel safe return array(
  select array_to_string(labels[i:], '.') from unnest(hosts) h, string_to_array(right(h, 254), '.') labels, generate_subscripts(labels, 1) i);

-- The change feed has all of a link's codes in its own rows, so that a poll reads no shard.
alter table link_history
  add column domain_id integer,
  add column codes     text[];

-- For the rows that a node of the first release writes during an upgrade.
create function name_link() returns trigger language plpgsql as $$
begin
  select domain_id, code || more_codes into new.domain_id, new.codes from links where id = new.link_id;
  return new;
end $$;
create trigger name_link before insert on link_history for each row when (new.codes is null) execute function name_link();

-- Clicks that have been accepted and not yet merged. click.ClickInbox describes it.
create table click_inbox (
  id      bigint generated always as identity primary key,
  bucket  integer not null,
  entries integer not null,
  at      timestamptz not null,
  -- JSON, gzipped by the node, whose processor time is the cheaper.
  body    bytea not null
) with (autovacuum_vacuum_scale_factor = 0, autovacuum_vacuum_threshold = 1000);
alter table click_inbox alter column body set storage external;

-- It also keeps the domain from being removed until the caller's links are committed, where no foreign key can.
create function ignores_case(domain integer) returns boolean language plpgsql as $$
declare
  answer boolean;
begin
  select ignore_case into answer from domains where id = domain for key share;
  if not found then
    raise foreign_key_violation using message = 'The domain has been removed';
  end if;
  return answer;
end $$;

alter table domains add column erase_expired_after text;

-- The history of an erasure outlasts its link for a while, since nodes learn of changes from it.
alter table link_history drop constraint if exists link_history_link_id_fkey;

-- link.erasure.Erasures describes these.
create table erasures (
  id         bigint generated always as identity primary key,
  -- Set for the one that erases a domain's expired links. The others have a filter.
  domain_id  integer unique references domains on delete cascade,
  filter     jsonb,
  started_by text,
  started_at timestamptz not null,
  status     text not null,
  matched    bigint,
  erased     bigint not null default 0,
  -- The cursor of a list, oldest first, before which all is done.
  place      text,
  -- A node works on it until then.
  held_until timestamptz not null default '-infinity'
);

-- The codes of links that are gone. link.storage.RetiredCodes describes it.
create table retired_codes (
  domain_id integer not null references domains,
  first     text collate "C" not null,
  codes     text collate "C" not null,
  primary key (domain_id, first)
) with (fillfactor = 90);

create function is_retired(domain integer, wanted text) returns boolean language plpgsql as $$
declare
  folded text := fold_case(wanted);
  run text := (select ' ' || codes || ' ' from retired_codes where domain_id = domain and first <= folded order by first desc limit 1);
begin
  if run is null or strpos(lower(run collate "C"), ' ' || folded || ' ') = 0 then
    return false;
  end if;
  return strpos(run, ' ' || wanted || ' ') > 0 or (select ignore_case from domains where id = domain);
end $$;

-- For after an insert, which may have waited for the very erasure that freed its code.
create function refuse_retired(domains integer[], wanted text[]) returns void language plpgsql strict as $$
begin
  if exists (select from retired_codes) and exists (select from unnest(domains, wanted) made (domain, code) where is_retired(domain, code)) then
    raise serialization_failure using message = 'A code was retired while it was being taken';
  end if;
end $$;

create or replace function has_links(domain integer) returns boolean language plpgsql as $$
begin
  perform from links where other_domain_id = domain order by created_at, id limit 1;
  return found or exists (select from retired_codes where domain_id = domain);
end $$;

-- links.owner, api_keys.name and imports.account hold an account's id. An account that is made here
-- takes its present name as its id, so no link is rewritten and no stored fingerprint changes.
create table accounts (
  id                text primary key,
  name              text not null unique,
  role              text not null check (role in ('ADMIN', 'EDITOR', 'VIEWER')),
  -- Until someone sets the role, it is that of the highest key issued.
  role_from_keys    boolean not null,
  disabled          boolean not null default false,
  -- A session ends when this moves on.
  generation        integer not null default 0,
  password_hash     text,
  invitation_sha256 text unique,
  -- Null once the invitation has been used.
  invited_until     timestamptz,
  issuer            text,
  subject           text,
  unique (issuer, subject)
);

-- It steps through the index from owner to owner, and reads no more of the links.
with recursive owners (name) as (
  select min(owner) from links
  union all
  select (select min(owner) from links where owner > name) from owners where name is not null)
insert into accounts (id, name, role, role_from_keys)
select name, name, coalesce(role, case name when 'admin' then 'ADMIN' else 'EDITOR' end), true
from (select name from owners union select name from api_keys union select account from imports union select 'admin') names
  -- The roles' alphabetical order is their rank.
  left join (select name, min(role) as role from api_keys where revoked_at is null and (expires_at is null or expires_at > now())
    group by name) keys using (name)
where name is not null;

-- Every invitation ever made, so that a form which is sent again cannot open one that has ended.
create table invitations (
  sha256 text primary key
);

create table teams (
  id   integer generated always as identity primary key,
  name text not null unique
);

create table memberships (
  account_id text not null references accounts,
  team_id    integer not null references teams on delete cascade,
  -- Whether a group at the provider gave it, and so may take it away.
  by_group   boolean not null,
  primary key (account_id, team_id)
);
create index memberships_by_team on memberships (team_id);

insert into revisions (topic) values ('accounts'), ('teams'), ('memberships');
create trigger revise after insert or delete or truncate or update on accounts execute function revise();
create trigger revise after insert or delete or truncate or update on teams execute function revise();
create trigger revise after insert or delete or truncate or update of account_id, team_id
  on memberships execute function revise();

create table audit_log (
  id      bigint generated always as identity primary key,
  at      timestamptz not null,
  actor   text,
  action  text not null,
  subject text,
  detail  text,
  -- The accounts that had those two names at the time.
  actor_id   text,
  subject_id text
);
create index audit_log_by_age on audit_log (at);

alter table api_keys
  add column label     text,
  add column issued_by text,
  add column issued_with bigint,
  add column ending    text,
  -- A viewer's key that reads no more than an editor of its account would.
  add column confined  boolean not null default false;
create index api_keys_by_account on api_keys (name);

-- For the keys that a node of the first release issues during an upgrade.
create function open_account() returns trigger language plpgsql as $$
begin
  if not exists (select from accounts where id = new.name) then
    insert into accounts (id, name, role, role_from_keys) values (new.name, new.name, new.role, true) on conflict do nothing;
  end if;
  return null;
end $$;
create trigger open_account after insert on api_keys for each row execute function open_account();

alter table links
  -- An owner cannot lift what an admin has disabled.
  add column disabled_by text check (disabled_by in ('OWNER', 'ADMIN')),
  add column reason      text,
  add column deleted     boolean not null default false;

create index links_by_age on links (created_at, id);
create index links_by_owner on links (owner, created_at, id) where owner is not null;
create index links_disabled on links (created_at, id) where disabled_by is not null;
create index links_deleted on links (created_at, id) where deleted;

-- A host written backwards, so that a host and all its subdomains form one range of an index.
create function host_key(host text) returns text language sql immutable parallel safe
  return left(reverse(host) || '.', 260);
create index links_by_host on links (host_key(host));

create table blocked_hosts (
  host       text collate "C" primary key,
  reason     text,
  blocked_by text not null,
  created_at timestamptz not null
);

create table api_keys (
  id           bigint generated always as identity primary key,
  name         text not null,
  role         text not null check (role in ('ADMIN', 'EDITOR', 'VIEWER')),
  sha256       text not null unique,
  created_at   timestamptz not null,
  expires_at   timestamptz,
  last_used_at timestamptz,
  revoked_at   timestamptz
);

-- The first answer to each Idempotency-Key. The id and the request are digests.
create table receipts (
  id         uuid primary key,
  request    uuid not null,
  answer     jsonb not null,
  created_at timestamptz not null
);
create index receipts_by_age on receipts (created_at);

-- Nodes keep some small tables in memory, and read one again when its revision differs.
-- A revision is random, so that a restored database cannot repeat one.
create table revisions (
  topic    text primary key,
  revision uuid not null default gen_random_uuid()
);
insert into revisions (topic) values ('api_keys'), ('blocked_hosts');

create function revise() returns trigger language plpgsql as $$
begin
  update revisions set revision = default where topic = tg_table_name;
  return null;
end $$;

create trigger revise after insert or delete or truncate or update of name, role, expires_at, revoked_at
  on api_keys execute function revise();
create trigger revise after insert or delete or truncate or update
  on blocked_hosts execute function revise();

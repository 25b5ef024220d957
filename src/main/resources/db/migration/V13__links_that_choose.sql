alter table links
  -- The hosts of the destinations beside long_url, or null if there are none.
  add column more_hosts text[],
  -- Whether the domain ignored letter case when the link was made.
  add column caseless   boolean not null default false;

create function without_case(code text) returns text language sql immutable parallel safe
  return lower(code collate "default");

alter table domains
  add column expired_url                text,
  add column ignore_case                boolean not null default false,
  add column apple_app_site_association text,
  add column asset_links                text;

-- Changes whenever a code with a slash is made, so that nodes may remember which do not exist.
insert into revisions (topic) values ('nested_codes');

create table split_key (
  key bytea not null
);
insert into split_key values (uuid_send(gen_random_uuid()));

-- The forms that have lately spent a click of a limited link, so that a double click spends one.
create table spent_tickets (
  link_id  bigint not null,
  ticket   uuid not null,
  at       timestamptz not null,
  repeated boolean not null default false,
  primary key (link_id, ticket)
);

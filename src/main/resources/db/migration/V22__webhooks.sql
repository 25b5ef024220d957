create table webhooks (
  id         bigint generated always as identity primary key,
  url        text not null,
  events     text[] not null,
  -- In clear, since it signs.
  secret     text not null unique,
  disabled   boolean not null default false,
  created_by text not null,
  created_at timestamptz not null
);

insert into revisions (topic) values ('webhooks');
create trigger revise after insert or delete or truncate or update on webhooks execute function revise();

-- One event for one webhook. No foreign key: every creation would lock the webhook's row.
create table webhook_messages (
  id         bigint generated always as identity primary key,
  webhook_id bigint not null,
  -- What the receiver knows it by. It is random, so that a restored database cannot repeat one.
  public_id  uuid not null default gen_random_uuid(),
  type       text not null,
  link_id    bigint,
  body       text not null,
  created_at timestamptz not null,
  state      text not null default 'waiting' check (state in ('waiting', 'delivered', 'failed')),
  attempts   integer not null default 0,
  -- How far its back-off has come. An attempt on request does not move it.
  step       integer not null default 0,
  -- Of a waiting message, when it may be sent next. Of any other, when it was last sent.
  due_at     timestamptz not null
);
create index webhook_messages_by_state on webhook_messages (webhook_id, state, due_at, id);
create index webhook_messages_by_link on webhook_messages (link_id) where link_id is not null;

create table webhook_attempts (
  webhook_id  bigint not null,
  id          bigint generated always as identity,
  message_id  bigint not null,
  at          timestamptz not null,
  number      integer not null,
  status_code integer,
  error       text,
  millis      integer not null,
  primary key (webhook_id, id)
);

-- The progress and outcome of each import, for a month.
create table imports (
  id         bigint generated always as identity primary key,
  account    text not null,
  state      text not null check (state in ('running', 'done', 'interrupted')),
  started_at timestamptz not null,
  updated_at timestamptz not null,
  total      bigint not null,
  created    bigint not null default 0,
  unchanged  bigint not null default 0,
  rejected   bigint not null default 0,
  report     text
);
create index imports_by_account on imports (account, id);
create index imports_by_age on imports (started_at);

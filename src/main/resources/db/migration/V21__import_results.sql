alter table imports
  add column file_name text,
  add column differing bigint not null default 0,
  add column updated   bigint not null default 0;

-- What became of some thousand rows of an import. Links are kept by id, so an erased one leaves nothing here.
create table import_parts (
  import_id bigint not null,
  part      integer not null,
  first_row bigint,
  last_row  bigint,
  rows      bigint[] not null,
  link_ids  bigint[] not null,
  problems  text not null,
  primary key (import_id, part)
);

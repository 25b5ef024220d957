-- One row: when the last scheduled backup began, of those that were completed.
create table last_backup (
  at timestamptz
);
insert into last_backup values (null);

-- The settings that have no column of their own and are not at their default. A new one needs no migration.
alter table links add column more_settings jsonb;

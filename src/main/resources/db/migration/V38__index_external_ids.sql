-- Citus requires the shard in a unique index, so there link.storage.ExternalIds keeps the ids apart.
drop index concurrently if exists links_by_external_id;
create unique index concurrently links_by_external_id on links (((more_settings ->> 'external_id') collate "C"), owner, shard)
  where more_settings ->> 'external_id' is not null;

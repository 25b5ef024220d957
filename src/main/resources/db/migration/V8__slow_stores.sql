-- A replica that shows this count has replayed at least as many transactions of the primary.
alter table incarnation add column ended bigint not null default 0;

-- Late clicks on links that a restore had lost, which would have gone to the next links made.
delete from click_rollups where link_id > (select coalesce(max(id), 0) from links);

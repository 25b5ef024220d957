drop index concurrently if exists links_by_team;
create index concurrently links_by_team on links (team_id, created_at, id) where team_id is not null;

-- For erasing a link.
drop index concurrently if exists receipts_by_link;
create index concurrently receipts_by_link on receipts (((answer -> 'link' ->> 'id')::bigint));

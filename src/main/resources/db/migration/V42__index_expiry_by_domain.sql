drop index concurrently if exists links_expiring_by_domain;
create index concurrently links_expiring_by_domain on links (domain_id, expires_at) where expires_at is not null;

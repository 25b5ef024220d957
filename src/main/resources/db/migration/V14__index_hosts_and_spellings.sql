drop index concurrently if exists links_with_more_hosts;
create index concurrently links_with_more_hosts on links (id) where more_hosts is not null;

drop index concurrently if exists links_by_spelling;
create index concurrently links_by_spelling on links (domain_id, without_case(code) collate "C");

-- Decides between two spellings that are made at once. Older pairs may stay.
drop index concurrently if exists links_one_spelling;
create unique index concurrently links_one_spelling on links (domain_id, without_case(code) collate "C") where caseless;

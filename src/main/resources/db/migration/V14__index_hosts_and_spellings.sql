-- Apart from version 13, whose lock would keep other nodes from reading links meanwhile.
create index links_with_more_hosts on links (id) where more_hosts is not null;
create index links_by_spelling on links (domain_id, without_case(code) collate "C");

-- Decides between two spellings that are made at once. Older pairs may stay.
create unique index links_one_spelling on links (domain_id, without_case(code) collate "C") where caseless;

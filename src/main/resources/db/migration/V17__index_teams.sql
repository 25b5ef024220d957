-- Apart from version 16, whose lock would keep other nodes from reading links meanwhile.
create index links_by_team on links (team_id, created_at, id) where team_id is not null;

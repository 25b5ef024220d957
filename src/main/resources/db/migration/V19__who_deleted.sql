-- Apart from version 18, whose lock would keep other nodes from reading links meanwhile.
update links l set deletion = 'OWNER'
where deleted and (select actor from link_history where link_id = l.id and version = l.version) = owner;

-- Apart from version 24, whose locks would keep other nodes from reading links meanwhile.
-- A node that starts reads no more of the history than this.
update link_history h set domain_id = l.domain_id, codes = l.code || l.more_codes
from links l, (select link_id, version from link_history order by xid desc limit 20000) latest
where h.link_id = latest.link_id and h.version = latest.version and l.id = h.link_id;

-- Without this, the planner would take a condition on the shard for a selective one.
analyze links (shard), click_totals (shard), click_rollups (shard);

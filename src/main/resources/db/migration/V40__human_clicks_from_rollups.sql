-- Takes the clicks of people so far from the rollups, to the start of their periods. Each step commits, so that the nodes
-- which go on counting wait for none. It can be run again.
do $$
declare
  done bigint := 0;
  step bigint;
begin
  loop
    step := (select max(link_id) from (select link_id from click_rollups where link_id > done order by link_id limit 5000) next_rows);
    exit when step is null;
    insert into click_totals as t (link_id, shard, clicks, human_clicks, first_clicked_at, last_clicked_at)
    select r.link_id, r.shard, 0, sum(r.clicks), min(r.starts_at), max(r.starts_at) from click_rollups r
    where r.link_id > done and r.link_id <= step and not r.bot and r.clicks > 0 group by 1, 2 order by 1
    on conflict on constraint click_totals_pkey do update
      set human_clicks = excluded.human_clicks, first_clicked_at = excluded.first_clicked_at, last_clicked_at = excluded.last_clicked_at
      where t.human_clicks = 0;
    done := step;
    commit;
  end loop;
end $$;

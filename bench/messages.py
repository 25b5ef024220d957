"""What a program that sends a link with every message asks for: external ids in batches, and clearing out."""

import itertools
import json
import os
import time
from statistics import median

from load import codes_file, finish, report, steady_visits, visits
from releases import MILLION
from scale import Codes, fill, timed
from stack import ADMIN_KEY, Enlace, Http, Postgres, Stack

LIVE = 10_000
# The erasure is stopped then, if it has not ended.
SECONDS = int(os.environ.get("BENCH_CLEARING_SECONDS", 3600))
ORDERS = itertools.count()


def batch_seconds(node: Enlace, with_ids: bool) -> float:
    items = [{"long_url": f"https://example.com/orders/{n}", **({"external_id": f"order-{n}"} if with_ids else {})} for n in itertools.islice(ORDERS, 1000)]
    body, headers = json.dumps(items), {"Authorization": f"Bearer {ADMIN_KEY}", "Content-Type": "application/json"}
    seconds, answer = timed(lambda: Http(node.port).send("POST", "/api/batch", body, headers))
    assert answer.body.startswith(b'{"created":1000,'), answer.body[:300]
    return float(seconds)


def external_ids(stack: Stack) -> None:
    """The two kinds take turns, a thousand links at a time, after 30,000 of each."""
    node = Enlace(stack, Postgres(stack).create().url).start()
    plain, named = map(sum, zip(*[(batch_seconds(node, False), batch_seconds(node, True)) for _ in range(130)][30:]))
    report("100,000 links in batches", f"{plain:.1f} s; with external ids {named:.1f} s, {named / plain:.2f} times", named <= 1.3 * plain)


def size(postgres: Postgres, *tables: str) -> int:
    return sum(int(postgres.sql(f"select pg_total_relation_size('{table}')")) for table in tables)


def clearing(stack: Stack) -> None:
    """A million expired links, of which a fifth have been clicked once, go while others are visited."""
    postgres = Postgres(stack).create()
    Enlace(stack, postgres.url).start().stop()
    fill(postgres, LIVE + MILLION, teams=False, expired=MILLION)
    postgres.sql(f"""
        update click_totals set clicks = 1 where link_id > {LIVE} and link_id % 5 = 0;
        insert into click_rollups select link_id, date_trunc('hour', now()) - link_id % 96 * interval '15m', 15, false, 1, 0, '{{"devices":{{"mobile":1}}}}'
        from click_totals where clicks = 1""")
    postgres.sql("vacuum analyze")
    postgres.sql("checkpoint")
    live = size(postgres, "links", "click_totals") / (LIVE + MILLION)
    node, zipf = Enlace(stack, postgres.url).start(), codes_file(stack, "zipf", Codes(LIVE))
    visits(node.port, zipf, 20)
    node.settle(postgres)

    def p99() -> float:
        load = finish(steady_visits(node.port, zipf, 10))
        assert not load.errors
        return float(load.p99_ms)

    before, during, began = [p99() for _ in range(4)][1:], [], time.monotonic()
    erasure = node.api("POST", "/api/erasures", {"filter": {"status": "expired"}})
    while erasure["status"] == "running" and time.monotonic() - began < SECONDS:
        during.append(p99())
        erasure = node.api("GET", f"/api/erasures/{erasure['id']}")
    seconds, erased = time.monotonic() - began, node.api("DELETE", f"/api/erasures/{erasure['id']}")["erased"]
    report("clearing out", f"{erased:,} of {erasure['matched']:,} links in {seconds:.0f} s")
    report("  p99 of redirects", f"{median(during):.2f} ms (worst ten seconds {max(during):.1f}),"
           f" {median(during) / median(before):.2f} times {median(before):.2f} ms",
           median(during) < 1.2 * median(before))
    kept = int(postgres.sql("select sum(clicks) from click_rollups where link_id < 0"))
    report("  clicks left in reports", f"{kept:,}", kept == erased // 5)
    retired = size(postgres, "retired_codes") / erased
    postgres.sql("vacuum full retired_codes")
    report("  bytes", f"{live:.0f} for a live link; {retired:.1f} for a retired code, and {size(postgres, 'retired_codes') / erased:.1f} once packed")

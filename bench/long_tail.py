"""What a uniform mix over a million links costs Postgres, against the last release."""

import os
import random
import time
from dataclasses import dataclass
from pathlib import Path

from faults import start_together
from load import finish, report, start_wrk
from releases import MILLION, released
from scale import code, fill
from stack import Enlace, Postgres, Stack, until

SECONDS = 6 * int(os.environ.get("BENCH_SECONDS", 10))


@dataclass
class Round:
    visits: int
    cpu_seconds: float
    # Seconds' worth of clicks that were served and not yet in a total, after each quarter of the round.
    backlog: list[float]


def uniform_file(stack: Stack, name: str, links: int, count: int = 200_000) -> Path:
    draw, file = random.Random(name), Path(stack.folder, name)
    file.write_text("".join(code(draw.randint(1, links)) + "\n" for _ in range(count)))
    return file


def stored(postgres: Postgres) -> int:
    return int(postgres.sql("select coalesce(sum(clicks), 0) from click_totals"))


def served(nodes: list[Enlace]) -> float:
    return float(sum(node.metric("enlace_redirects_total", "redirected") for node in nodes))


def one_round(stack: Stack, postgres: Postgres, nodes: list[Enlace], name: str, method: str, seconds: int) -> Round:
    """The processor time runs until every click and its details are in place. Both methods pay for the same four sums."""
    files = [uniform_file(stack, f"{name}-{n}", MILLION) for n in range(len(nodes))]
    earlier, before = served(nodes) - stored(postgres), postgres.cpu_seconds()
    loads = [start_wrk(node.port, "visits.lua", seconds, 8, file, method) for node, file in zip(nodes, files)]
    waiting = []
    for _ in range(4):
        time.sleep(seconds / 4)
        waiting.append(served(nodes) - stored(postgres) - earlier)
    visits = sum(finish(load).requests for load in loads)
    for node in nodes:
        node.settle(postgres)
    return Round(visits, postgres.cpu_seconds() - before, [clicks * seconds / visits for clicks in waiting])


def links_for_a_core(stack: Stack, postgres: Postgres, name: str, nodes: list[Enlace]) -> float:
    """A HEAD looks its link up and counts no click, so the difference is what the clicks cost."""
    postgres.sql("truncate click_rollups; update click_totals set clicks = 0 where clicks > 0")
    start_together(nodes)
    postgres.sql("vacuum analyze")
    postgres.sql("checkpoint")
    one_round(stack, postgres, nodes, "warm", "GET", 30)
    clicks = one_round(stack, postgres, nodes, "clicks", "GET", SECONDS)
    counted, received = stored(postgres), served(nodes)
    lookups = one_round(stack, postgres, nodes, "lookups", "HEAD", SECONDS // 2)
    assert stored(postgres) == counted, "a HEAD was counted"
    whole, lookup = clicks.cpu_seconds / clicks.visits, lookups.cpu_seconds / lookups.visits
    report(f"long tail, {name}",
           f"{clicks.visits / SECONDS:,.0f} links/s; Postgres spends {1e6 * whole:.0f} us on each, {1e6 * lookup:.0f} of them on the lookup")
    report("  totals behind", f"{', '.join(f'{age:.1f}' for age in clicks.backlog)} s; {counted:,} of {received:,.0f} stored",
           None if name == "the release" else counted == received and max(clicks.backlog) < 5)
    in_series = int(postgres.sql("select sum(clicks) from click_rollups where link_id <> 0"))
    report("  details", f"{in_series:,} clicks in the links' rollups", None if name == "the release" else in_series == counted)
    for node in nodes:
        node.stop()
        until(lambda: postgres.sql("select count(*) from pg_stat_activity where backend_type = 'client backend'") == "1")
    return 1 / (whole - lookup)


def long_tail(stack: Stack) -> None:
    postgres = Postgres(stack).create()
    released(stack, postgres.url).start().stop()
    fill(postgres, MILLION, teams=False)
    theirs = links_for_a_core(stack, postgres, "the release", [released(stack, postgres.url) for _ in range(2)])
    ours = links_for_a_core(stack, postgres, "this jar", [Enlace(stack, postgres.url) for _ in range(2)])
    report("links a second for a core", f"{ours:,.0f}, the release {theirs:,.0f}: {ours / theirs:.1f} times", ours >= 3 * theirs)

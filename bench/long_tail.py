"""What a uniform mix over a million links costs Postgres, against the last release."""

import random
import time
from pathlib import Path
from typing import Any

from faults import start_together
from load import finish, interrupt, report, start_wrk, steady_visits
from releases import MILLION, released
from scale import code, fill
from stack import Enlace, Postgres, Stack

# For each node: what the paced load gets through in a round.
VISITS = 200_000
SECONDS = 48


class Roomy(Enlace):
    """Has room for the links of a round, so that Postgres does nothing but count. Its JIT compiler leaves the cores to the others."""

    def command(self) -> list[Any]:
        java, _, *rest = super().command()
        return [java, "-Xmx1g", "-XX:TieredStopAtLevel=1", *rest]


def uniform_file(stack: Stack, name: str, links: int) -> Path:
    draw, file = random.Random(name), Path(stack.folder, name)
    file.write_text("".join(code(draw.randint(1, links)) + "\n" for _ in range(VISITS)))
    return file


def stored(postgres: Postgres) -> int:
    return int(postgres.sql("select coalesce(sum(clicks), 0) from click_totals"))


def served(nodes: list[Enlace]) -> float:
    return float(sum(node.metric("enlace_redirects_total", "redirected") for node in nodes))


def fill_caches(nodes: list[Enlace], files: list[Path]) -> None:
    """A HEAD looks its link up and counts no click."""
    loads = [start_wrk(node.port, "visits.lua", 600, 16, file, "HEAD") for node, file in zip(nodes, files)]
    for node, load in zip(nodes, loads):
        while node.metric("enlace_cache_lookups_total", "memory") < VISITS + 1000 and load.poll() is None:
            time.sleep(2)
        interrupt(load)


def links_for_a_core(stack: Stack, postgres: Postgres, name: str, jar: Path) -> float:
    """The processor time runs until every click and its details are in place."""
    postgres.sql("truncate click_rollups; update click_totals set clicks = 0 where clicks > 0")
    nodes: list[Enlace] = [Roomy(stack, postgres.url, ENLACE_CACHE_MEMORY="400MB") for _ in range(2)]
    for node in nodes:
        node.jar = jar
    files = [uniform_file(stack, f"uniform-{n}", MILLION) for n in range(len(nodes))]
    fill_caches(start_together(nodes), files)
    postgres.sql("vacuum analyze")
    postgres.sql("checkpoint")

    def lookups() -> float:
        return float(sum(node.metric("enlace_cache_lookups_total", "postgres") for node in nodes))

    heads, cold, before = served(nodes), lookups(), postgres.cpu_seconds()
    loads = [steady_visits(node.port, file, SECONDS) for node, file in zip(nodes, files)]
    waiting = []
    for _ in range(4):
        time.sleep(SECONDS / 4)
        waiting.append(served(nodes) - heads - stored(postgres))
    errors = sum(finish(load).errors for load in loads)
    for node in nodes:
        node.settle(postgres)
    cpu, visits, counted = postgres.cpu_seconds() - before, served(nodes) - heads, stored(postgres)
    in_series = int(postgres.sql("select sum(clicks) from click_rollups where link_id <> 0"))
    backlog, judged = [clicks * SECONDS / visits for clicks in waiting], jar == Enlace.jar
    report(f"long tail, {name}",
           f"{visits / SECONDS:,.0f} links/s, {1e6 * cpu / visits:.0f} us of Postgres each; {lookups() - cold:,.0f} lookups, {errors} errors")
    report("  totals behind", f"{', '.join(f'{age:.1f}' for age in backlog)} s", max(backlog) < 5 if judged else None)
    report("  stored", f"{counted:,} in totals and {in_series:,} in rollups, of {visits:,.0f}", counted == in_series == visits if judged else None)
    for node in nodes:
        node.stop()
    return float(visits / cpu)


def long_tail(stack: Stack) -> None:
    postgres = Postgres(stack).create()
    first = released(stack, postgres.url)
    first.start().stop()
    fill(postgres, MILLION, teams=False)
    theirs, ours = links_for_a_core(stack, postgres, "the release", first.jar), links_for_a_core(stack, postgres, "this jar", Enlace.jar)
    report("links a second for a core", f"{ours:,.0f}, the release {theirs:,.0f}: {ours / theirs:.1f} times", ours >= 3 * theirs)

"""Visits that each find another link, a node's first minute, and a quick pass over the main figures."""

import time
from statistics import median
from typing import Optional

import open_loop
from load import Load, codes_file, creations, finish, interrupt, pgbench, report, start_wrk, visits
from releases import MILLION, resident_mb
from scale import Codes, fill, lists
from speed import fixed_redirect, spread
from stack import ADMIN_KEY, WITH_WARM_UP, Enlace, Nginx, Postgres, Redis, Stack

NGINX_SECONDS = 3
# Details may fill the inbox for this long before they are merged, so a node that keeps up has less.
MAX_BACKLOG_SECONDS = 20


class EvenMix:
    """Goes through all the links before it returns to any, also from one run to the next."""

    def __init__(self, links: int) -> None:
        self.links, self.done = links, 0

    def run(self, port: int, seconds: int, pause_ms: int = 0) -> Load:
        load: Load = finish(start_wrk(port, "first_visits.lua", seconds, 64, self.links, "GET", self.done, pause_ms=pause_ms))
        self.done += load.requests + 64
        return load


def stored(postgres: Postgres) -> tuple[int, int]:
    """The clicks in the links' totals, and in their reports."""
    totals, reports = postgres.sql(
        "select (select coalesce(sum(clicks), 0) from click_totals where clicks > 0),"
        " (select coalesce(sum(clicks), 0) from click_rollups where link_id = 0)").split("|")
    return int(totals), int(reports)


def served(node: Enlace) -> int:
    return int(node.metric("enlace_redirects_total", "redirected"))


def held(name: str, node: Enlace, postgres: Postgres, nginx: Nginx, mix: EvenMix, seconds: int, target: Optional[float]) -> None:
    """As many visits as the node takes. The backlog is what waits in memory and in the inbox, in seconds of those visits."""
    node.settle(postgres)
    before, counted = served(node), stored(postgres)
    theirs, loads, backlog = [EvenMix(mix.links).run(nginx.port, NGINX_SECONDS).rate], [], []
    for _ in range(4):
        loads.append(mix.run(node.port, seconds // 4))
        waiting = sum(node.metric(f"enlace_{metric}") for metric in ("clicks_pending", "click_details_pending", "click_inbox"))
        backlog.append(waiting / loads[-1].rate)
    node.settle(postgres)
    theirs.append(EvenMix(mix.links).run(nginx.port, NGINX_SECONDS).rate)
    rate, errors = sum(load.rate for load in loads) / 4, sum(load.errors for load in loads)
    ratio = rate / median(theirs)
    report(name, f"{rate:,.0f}/s, {ratio:.2f} of nginx, p99 {max(load.p99_ms for load in loads):.0f} ms, {errors} errors",
           False if errors else None if target is None else ratio >= target)
    clicks, (totals, reports) = served(node) - before, (now - then for now, then in zip(stored(postgres), counted))
    report("  backlog, by quarter", ", ".join(f"{age:.1f}" for age in backlog) + " s", max(backlog) < MAX_BACKLOG_SECONDS)
    report("  stored", f"{totals:,} in totals and {reports:,} in reports, of {clicks:,}", totals == reports == clicks)


def creations_from_the_start(node: Enlace, postgres: Postgres) -> None:
    rates = [creations(node.port, seconds) for seconds in (15, 5)]
    theirs = pgbench(postgres, 3)
    report("creations after 15 s", f"{rates[1].rate:,.0f}/s, {rates[1].rate / theirs:.2f} of pgbench",
           rates[1].rate >= 0.25 * theirs and not rates[1].errors)
    rates += [creations(node.port, seconds) for seconds in (30, 8)]
    theirs, errors = pgbench(postgres, 3), sum(load.errors for load in rates)
    report("creations after 50 s", f"{rates[3].rate:,.0f}/s, {rates[3].rate / theirs:.2f} of pgbench, {errors} errors",
           rates[3].rate >= 0.35 * theirs and not errors)


def first_minute(node: Enlace, codes: list[str]) -> None:
    """Starts the node, and sends the load that Enlace is sized for from the moment that it is ready."""
    redirects, links = open_loop.visits(codes, 4000), open_loop.creations(ADMIN_KEY, 100)
    open_loop.run(node.start().port, 60, redirects, links)
    for name, stream in (("redirects", redirects), ("creations", links)):
        report(f"first minute, {name}", stream, len(stream.times) == stream.sent and stream.percentile(0.99) <= 50)


def fill_redis(node: Enlace, redis: Redis) -> None:
    """A HEAD looks its link up and counts no click. A few links never get there, since the node has held them in memory from before it reached Redis."""
    wrk = start_wrk(node.port, "first_visits.lua", 300, 64, MILLION, "HEAD", 0)
    enough = 0.995 * MILLION
    while redis.keys() < enough and wrk.poll() is None:
        time.sleep(1)
    interrupt(wrk)
    assert redis.keys() >= enough


def cost_of_a_click(node: Enlace, postgres: Postgres, mix: EvenMix) -> None:
    """Redis has the links, so Postgres does nothing but count. Its time runs until each click is in its total and a new row for reports."""
    postgres.sql("truncate click_rollups")
    before, cpu = served(node), postgres.cpu_seconds()
    load = mix.run(node.port, 20, pause_ms=5)
    node.settle(postgres)
    clicks = served(node) - before
    each = 1e6 * (postgres.cpu_seconds() - cpu) / clicks
    assert not load.errors and stored(postgres)[1] == clicks
    report("a click on a link of its own", f"{each:.0f} us of Postgres, at {load.rate:,.0f}/s", each <= 20)


def quick(stack: Stack) -> None:
    postgres, redis, nginx = Postgres(stack).create(), Redis(stack).start(), fixed_redirect(stack)
    node = Enlace(stack, postgres.url, redis, **WITH_WARM_UP).start()
    creations_from_the_start(node, postgres)
    node.stop()
    postgres.sql("truncate links, link_history, click_totals restart identity")
    fill(postgres, MILLION)

    zipf, mix = codes_file(stack, "zipf", Codes(10_000)), EvenMix(MILLION)
    first_minute(node, zipf.read_text().split())
    visits(node.port, zipf, 10)
    visits(node.port, zipf, 10)
    rounds = []
    for _ in range(3):
        ours = visits(node.port, zipf, NGINX_SECONDS)
        time.sleep(1)  # For its totals.
        rounds.append((ours, visits(nginx.port, zipf, NGINX_SECONDS)))
    ratios = [ours.rate / theirs.rate for ours, theirs in rounds]
    report("cached redirects", f"{median(ours.rate for ours, _ in rounds):,.0f}/s, {spread(ratios)} of nginx",
           median(ratios) >= 0.83 and not any(ours.errors for ours, _ in rounds))
    fill_redis(node, redis)
    held("first visits, from Redis", node, postgres, nginx, mix, 24, 0.25)
    cost_of_a_click(node, postgres, mix)
    node.stop()

    node = Enlace(stack, postgres.url).start()
    mix.run(node.port, 30)
    held("first visits, from Postgres", node, postgres, nginx, mix, 120, 0.20)
    report("resident memory", f"{resident_mb(node):.0f} MB", resident_mb(node) <= 450)
    lists(node, MILLION, "2020-09-13T12:36:34Z", 100)

"""Enlace on Citus: how the work divides, and the loss and addition of workers. CITUS_BIN names the programs' directory."""

import json
import os
import signal
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from checker import new_url
from cluster import front
from faults import OUTAGE, judge, start_together
from load import finish, report, start_wrk
from operations import command
from scale import fill, timed
from stack import ADMIN_KEY, UNPRIVILEGED, Enlace, Http, Postgres, Stack, run

PROGRAMS = os.environ.get("CITUS_BIN")
LINKS = 100_000
JSON = {"Authorization": f"Bearer {ADMIN_KEY}", "Content-Type": "application/json"}


class Citus(Postgres):
    """With the settings that docs/running/citus.md asks for."""

    def create(self) -> "Citus":
        run(*UNPRIVILEGED, Path(str(PROGRAMS), "initdb"), "-D", self.data, "-U", "enlace", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8")
        self.start().sql("create extension citus")
        return self

    def command(self) -> list[Any]:
        settings = ["shared_preload_libraries=citus", "wal_level=logical", "citus.recover_2pc_interval=2s", "citus.node_connection_timeout=2s", "jit=off"]
        plain = [Path(str(PROGRAMS), part) if part == "postgres" else part for part in super().command()]
        return [*plain, *(f"-c{each}" for each in settings)]


class Cluster:
    """A coordinator whose database had links before it was distributed."""

    def __init__(self, stack: Stack, workers: int) -> None:
        self.stack, self.coordinator = stack, Citus(stack).create()
        self.workers: list[Citus] = []
        node = Enlace(stack, self.coordinator.url)
        node.start().stop()
        fill(self.coordinator, LINKS, teams=False)
        self.coordinator.sql(f"select citus_set_coordinator_host('127.0.0.1', {self.coordinator.port})")
        self.grow_to(workers)
        seconds, _ = timed(lambda: command(node, "distribute"))
        report("distribute", f"{LINKS:,} links in {seconds:.0f} s", sum(self.rows("links")) == LINKS)

    def grow_to(self, count: int) -> None:
        while len(self.workers) < count:
            self.workers.append(Citus(self.stack).create())
            self.coordinator.sql(f"select citus_add_node('127.0.0.1', {self.workers[-1].port})")

    def rebalance(self, mode: str = "auto") -> None:
        self.coordinator.sql(f"select rebalance_table_shards(rebalance_strategy => 'by_shard_count', shard_transfer_mode => '{mode}')")

    def rows(self, table: str) -> list[int]:
        """On each worker."""
        lines = self.coordinator.sql(
            f"select nodeport, sum(result::bigint) from run_command_on_placements('{table}', 'select count(*) from %s') group by 1")
        counts = dict(line.split("|") for line in lines.splitlines())
        return [int(counts.get(str(worker.port), 0)) for worker in self.workers]

    def codes_on(self, worker: Citus) -> list[str]:
        """Of links that were there before any node, and so are in no cache."""
        shard = self.coordinator.sql(f"select shard_name from citus_shards where table_name = 'links'::regclass and nodeport = {worker.port} limit 1")
        return list(worker.sql(f"select code from {shard} where id <= {LINKS}").split())


def is_installed(name: str) -> bool:
    if not PROGRAMS:
        report(name, "skipped: CITUS_BIN is not set")
    return bool(PROGRAMS)


def division(stack: Stack) -> None:
    """The same paced load on 1, 2 and 4 workers. No cache is on, so each visit is a lookup and a click on another link."""
    if not is_installed("division"):
        return
    cluster = Cluster(stack, 1)
    node = Enlace(stack, cluster.coordinator.url, ENLACE_CACHE_MEMORY="0").start()

    def load(seconds: int) -> str:
        readers = start_wrk(node.port, "first_visits.lua", seconds, 8, LINKS, "GET", 0, pause_ms=12)
        writers = start_wrk(node.port, "creations.lua", seconds, 2, ADMIN_KEY, pause_ms=40)
        reads, writes = finish(readers), finish(writers)
        node.settle(cluster.coordinator)
        return f"{reads.requests:,} visits and {writes.requests:,} creations, {reads.errors + writes.errors} errors"

    load(20)
    for count in (1, 2, 4):
        cluster.grow_to(count)
        cluster.rebalance("block_writes")
        servers = [cluster.coordinator, *cluster.workers]
        before = [server.cpu_seconds() for server in servers]
        done = load(3 * int(os.environ.get("BENCH_SECONDS", 10)))
        cpu = [f"{server.cpu_seconds() - earlier:.1f}" for server, earlier in zip(servers, before)]
        report(f"{count} workers", f"{done}; seconds of CPU: coordinator {cpu[0]}, workers {', '.join(cpu[1:])}")
        for table in ("links", "click_totals", "click_rollups"):
            report(f"  rows of {table}", ", ".join(f"{rows:,}" for rows in cluster.rows(table)))


def workers(stack: Stack) -> None:
    if not is_installed("workers"):
        return
    cluster = Cluster(stack, 2)
    nodes = start_together([Enlace(stack, cluster.coordinator.url) for _ in range(2)])
    port = front(stack, *nodes).port
    lost = cluster.workers[0]
    its, others = (cluster.codes_on(worker) for worker in cluster.workers)
    asks: dict[str, Callable[[Http], Any]] = {
        "its links": lambda http: http.send("GET", "/" + its.pop()),
        "the other's": lambda http: http.send("GET", "/" + others.pop()),
        "creations": lambda http: http.send("POST", "/urls", json.dumps({"long_url": new_url()}), JSON),
    }

    def keep_asking(kind: str) -> list[tuple[float, int]]:
        """Straight to a node, since nginx gives up sooner than the node does on a frozen worker."""
        http, deadline = Http(nodes[0].port), time.monotonic() + 2 * OUTAGE
        answers: list[tuple[float, int]] = []
        # Each creation that falls to a frozen worker takes so long that chance could send all of a few there.
        while time.monotonic() < deadline or (kind == "creations" and len(answers) < 10 and all(status == 503 for _, status in answers)):
            seconds, answer = timed(lambda: asks[kind](http))
            answers.append((seconds, answer.status))
            time.sleep(0.1)
        return answers

    def without_a_worker(name: str, begin: Callable[[], object], end: Callable[[], object]) -> None:
        answers: dict[str, list[tuple[float, int]]] = {}

        def fault() -> None:
            begin()
            with ThreadPoolExecutor(len(asks)) as threads:
                answers.update(zip(asks, threads.map(keep_asking, asks)))
            end()

        judge(name, port, fault)
        for kind, expected, allowed in (("its links", 503, {503}), ("the other's", 302, {302, 503}), ("creations", 201, {201, 503})):
            statuses = Counter(status for _, status in answers[kind])
            report(f"  uncached: {kind}", f"{dict(statuses)}, the slowest in {max(answers[kind])[0]:.1f} s", expected in statuses and set(statuses) <= allowed)

    def add_a_worker() -> None:
        cluster.grow_to(3)
        cluster.rebalance()

    without_a_worker("kill a worker", lost.kill, lost.start)
    without_a_worker("freeze a worker", lambda: lost.signal(signal.SIGSTOP), lambda: lost.signal(signal.SIGCONT))
    judge("add a worker, and rebalance", port, add_a_worker)
    kept, rows = int(cluster.coordinator.sql(f"select count(*) from links where id <= {LINKS}")), cluster.rows("links")
    report("  links on each", ", ".join(f"{count:,}" for count in rows), kept == LINKS and all(rows))

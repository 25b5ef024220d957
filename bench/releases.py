"""Measures the start, and an upgrade from the previous release as docs/running/upgrading.md describes it."""

import os
import threading
import time
from pathlib import Path
from statistics import median
from typing import Any, cast

from checker import Traffic
from faults import describe
from load import codes_file, interrupt, make_links, report, steady_visits, visits
from operations import command
from scale import Codes, fill, timed
from stack import ROOT, Enlace, Http, Postgres, Stack, run

RELEASE = "bac262c"
PREVIOUS_RELEASE = "a5537c6"
MILLION = 1_000_000


def released(stack: Stack, url: str, commit: str = RELEASE, **settings: Any) -> Enlace:
    """A node of the release, whose jar is built from the history once."""
    folder = ROOT / "target" / f"release-{commit}"
    node = Enlace(stack, url, **settings)
    node.jar = folder / "target/enlace.jar"
    if not node.jar.exists():
        folder.mkdir(parents=True, exist_ok=True)
        run("git", "archive", f"--output={folder / 'sources.tar'}", commit, cwd=ROOT)
        run("tar", "-xf", "sources.tar", cwd=folder)
        run("./mvnw", "-B", "-q", "-DskipTests", "package", cwd=folder)
    return node


def resident_mb(node: Enlace) -> float:
    return int(Path(f"/proc/{node.pids()[0]}/status").read_text().split("VmRSS:")[1].split()[0]) / 1024


class Cached(Enlace):
    """Starts as the image does."""

    def command(self) -> list[Any]:
        return [super().command()[0], f"@{self.jar.parent / 'java-options'}", "-Xmx256m", "-jar", self.jar]


def startup(stack: Stack) -> None:
    """Restarts on an embedded database, until the node is ready. The first start of each is left out."""
    run(ROOT / "ops/fast-start", Enlace.jar, stack.folder / "fast")
    nodes = {"the plain jar": Enlace(stack, ""), "with a cache of classes": Cached(stack, "")}
    nodes["with a cache of classes"].jar = stack.folder / "fast/enlace.jar"

    def once(node: Enlace) -> tuple[float, float, float]:
        figures = timed(node.start)[0], node.cpu_seconds(), resident_mb(node)
        node.stop()
        return figures

    rounds = [[once(node) for node in nodes.values()] for _ in range(1 + int(os.environ.get("BENCH_ROUNDS", 5)))][1:]
    for place, name in enumerate(nodes):
        seconds, cpu, memory = (median(each[place][figure] for each in rounds) for figure in range(3))
        ratio = median(each[place][0] / each[0][0] for each in rounds)
        report(f"start, {name}", f"{seconds:.1f} s, {ratio:.2f} of the plain jar, {cpu:.1f} s of CPU, {memory:.0f} MB resident")
    answer = median(timed(lambda: command(nodes["the plain jar"], "--help"))[0] for _ in range(5))
    report("--help", f"{answer:.2f} s; the jar has {Enlace.jar.stat().st_size / 1e6:.0f} MB", answer < 1)


def upgrade_embedded(stack: Stack) -> None:
    data = {"ENLACE_DATA_DIR": str(stack.folder / "data")}
    old, new = released(stack, "", PREVIOUS_RELEASE, **data).start(), Enlace(stack, "", **data)
    codes = make_links(old, 100)
    command(new, "backup", "before.backup")
    old.stop()
    http = Http(new.start().port)
    kept = sum(http.send("GET", "/" + code).status == 302 for code in codes)
    report("the release's data directory", f"{kept} of {len(codes)} links redirect", kept == len(codes))
    new.stop()


def upgrade(stack: Stack) -> None:
    """An old node serves a million links while a new one migrates them. Then the same database is backed up and restored."""
    upgrade_embedded(stack)
    postgres = Postgres(stack).create()
    released(stack, postgres.url, PREVIOUS_RELEASE).start().stop()
    fill(postgres, MILLION, teams=False)
    backups(stack, migrate_beside(stack, postgres), postgres)


def migrate_beside(stack: Stack, postgres: Postgres) -> Enlace:
    """Starts a new node on the previous release's database, while a node of that release serves it."""
    old = released(stack, postgres.url, PREVIOUS_RELEASE)
    traffic = Traffic(old.start().port)
    done, waits = threading.Event(), []

    def write() -> None:
        http = Http(old.port)
        while not done.wait(0.05):
            waits.append(timed(lambda: traffic.create(http))[0])

    writer = threading.Thread(target=write)
    writer.start()
    seconds, new = timed(lambda: Enlace(stack, postgres.url).start(wait=False).wait(3600))
    alive = writer.is_alive()
    done.set()
    writer.join()
    verdict = traffic.verdict()
    harm = verdict.lost or verdict.wrong or verdict.false_404 or verdict.hot_failed or verdict.clicks_lost
    report("an old node during the migration", describe(verdict), not harm)
    report("  the new node's first start", f"{seconds:.0f} s; the slowest of {len(waits)} creations waited {max(waits):.1f} s", alive and max(waits) < 3)
    old.stop()
    return cast(Enlace, new)


def backups(stack: Stack, node: Enlace, postgres: Postgres) -> None:
    zipf, file = codes_file(stack, "zipf", Codes(10_000)), stack.folder / "enlace.backup"
    visits(node.port, zipf, 30)
    time.sleep(3)
    wrk = steady_visits(node.port, zipf)
    stack.callback(wrk.kill)
    seconds, _ = timed(lambda: command(node, "backup", file))
    load = interrupt(wrk)
    report("backup of a million links", f"{seconds:.0f} s, {file.stat().st_size / 1e6:.0f} MB")
    report("  redirects meanwhile", f"{load.rate:,.0f}/s, p99 {load.p99_ms:.1f} ms, {load.errors} errors", not load.errors)
    node.stop()
    target = Postgres(stack).create()
    seconds, _ = timed(lambda: command(Enlace(stack, target.url), "restore", file))
    digest = "select count(*), sum(hashtext(l::text)::bigint) from links l"
    report("restore", f"{seconds:.0f} s", target.sql(digest) == postgres.sql(digest))

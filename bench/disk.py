"""Ten million links on a Postgres whose memory is smaller than its tables."""

import contextlib
import os
import threading
import time
from collections.abc import Iterator
from pathlib import Path

from first_visits import EvenMix, held
from load import creations, pgbench, report
from operations import command
from releases import PREVIOUS_RELEASE, migrate_beside, released
from scale import code, fill, lists, timed
from speed import fixed_redirect
from stack import Enlace, Http, Postgres, Stack

LINKS = int(os.environ.get("BENCH_LINKS", 10_000_000))
BUFFERS = "1GB"


@contextlib.contextmanager
def without_system_cache(postgres: Postgres) -> Iterator[None]:
    """Has the system forget the tables' pages each second, which leaves Postgres its own buffers and little else."""
    done = threading.Event()

    def evict() -> None:
        while not done.wait(1):
            for path in Path(postgres.data, "base").glob("*/[0-9]*"):
                with contextlib.suppress(FileNotFoundError):
                    if path.stat().st_size > 8 << 20:
                        with path.open("rb") as file:
                            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)

    evictor = threading.Thread(target=evict)
    evictor.start()
    try:
        yield
    finally:
        done.set()
        evictor.join()


def bytes_read(postgres: Postgres) -> int:
    """From the disk itself, by all of its processes."""
    total = 0
    for pid in postgres.pids():
        with contextlib.suppress(OSError):
            total += int(Path(f"/proc/{pid}/io").read_text().split("read_bytes:")[1].split()[0])
    return total


def loaded(stack: Stack) -> Postgres:
    postgres: Postgres = Postgres(stack).create()
    released(stack, postgres.url, PREVIOUS_RELEASE).start().stop()
    fill(postgres, LINKS, teams=False)
    return postgres


def first_visits(stack: Stack, node: Enlace, postgres: Postgres) -> None:
    mix, http = EvenMix(LINKS), Http(node.port)
    mix.run(node.port, 40)
    read, done = bytes_read(postgres), mix.done
    held("first visits", node, postgres, fixed_redirect(stack), mix, 120, None)
    report("  read from the disk", f"{(bytes_read(postgres) - read) / (mix.done - done) / 1024:.0f} KB a visit")
    alone = sorted(1000 * timed(lambda: http.send("HEAD", "/" + code(1 + n * 4_999_999 % LINKS)))[0] for n in range(1000))
    report("  one at a time", f"median {alone[500]:.2f} ms, p99 {alone[990]:.2f} ms")


def sizes(postgres: Postgres) -> None:
    links, search, reports, rows = map(int, postgres.sql(
        "select pg_total_relation_size('links') + pg_total_relation_size('click_totals'),"
        " pg_relation_size('links_by_text') + pg_relation_size('links_by_more_text'),"
        " pg_total_relation_size('click_rollups'), (select count(*) from click_rollups)").split("|"))
    report("size", f"{links / 1e9:.1f} GB beside {BUFFERS} of buffers:"
                   f" {links / LINKS:.0f} bytes a link ({search / LINKS:.0f} for search), {reports / rows:.0f} a row for reports")


def disk(stack: Stack) -> None:
    postgres = loaded(stack)
    postgres.sql(f"alter system set shared_buffers = '{BUFFERS}'")
    postgres.stop()
    with without_system_cache(postgres.start()):
        node = migrate_beside(stack, postgres)
        first_visits(stack, node, postgres)
        sizes(postgres)
        lists(node, LINKS, "2020-09-13T12:36:34Z", None)
        creations(node.port, 50)
        ours = creations(node.port, 20)
        report("creations", f"{ours.rate:,.0f}/s, {ours.rate / pgbench(postgres, 5):.2f} of pgbench, p99 {ours.p99_ms:.0f} ms, {ours.errors} errors",
               not ours.errors)
        time.sleep(2)  # For the requests that wrk left behind.
        file = stack.folder / "enlace.backup"
        seconds, _ = timed(lambda: command(node, "backup", file))
        report("backup", f"{seconds:.0f} s, {file.stat().st_size / 1e6:.0f} MB")

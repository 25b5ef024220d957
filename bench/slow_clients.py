"""Clients that hold connections and memory. docs/contributing/drills.md has the bounds."""

import contextlib
import json
import resource
import socket
import threading
import time
from collections import Counter
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from typing import Optional

import open_loop
from load import make_links, report
from slow_stores import AUTHORIZED, URL
from stack import ADMIN_KEY, WITH_WARM_UP, Enlace, Http, Postgres, Stack, until

Request = tuple[str, str, Optional[str]]

SECONDS = 10
FLOOD_MS = 5000
KEY = f"Authorization: Bearer {ADMIN_KEY}\r\n"
POST = "POST /urls HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\n{}Content-Length: 60000\r\n\r\n"
HALF_A_HEADER = "GET /a HTTP/1.1\r\nHost: localhost\r\nUser-Agent: Mozil"


def largest_link(number: int) -> dict[str, object]:
    return {"long_url": f"{URL}{number}/".ljust(8000, "x"), "title": "t" * 200, "tags": [f"{tag}".ljust(50, "g") for tag in range(20)]}


@contextlib.contextmanager
def holding(port: int, count: int, text: str) -> Iterator[None]:
    """Opens connections in the background that send the text and then neither send nor read."""
    held: list[socket.socket] = []

    def connect() -> None:
        for _ in range(count):
            held.append(socket.socket())
            held[-1].setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            held[-1].settimeout(10)
            held[-1].connect(("127.0.0.1", port))
            with contextlib.suppress(OSError):  # The server may drop it at once.
                held[-1].sendall(text.encode())

    opener = threading.Thread(target=connect)
    opener.start()
    try:
        yield
    finally:
        opener.join()
        for connection in held:
            connection.close()
    assert len(held) == count


def hot_visits(port: int, codes: list[str]) -> tuple[str, float, float]:
    """The figures as text, the p99 and the worst. It runs in a process of its own, so that the slow clients cannot delay it."""
    visits = open_loop.visits(codes, 500)
    open_loop.run(port, SECONDS, visits)
    return str(visits), visits.percentile(0.99), visits.percentile(1)


def beside(node: Enlace, hot: list[str], name: str, count: int, text: str, bound_ms: float = 100) -> None:
    """The visits begin with the first of the connections, and the takedown comes halfway."""
    victim = make_links(node, 1)[0]
    with ProcessPoolExecutor(1) as pool:
        visitors = pool.submit(hot_visits, node.port, hot)
        with holding(node.port, count, text):
            time.sleep(SECONDS / 2)
            began = time.monotonic()
            status = Http(node.port, 10).send("PATCH", "/urls/" + victim, '{"disabled": true}', AUTHORIZED).status
            gone, took = Http(node.port, 10).send("GET", "/" + victim).status, 1000 * (time.monotonic() - began)
            still_open = node.metric("enlace_connections_open")
            visits, p99, _ = visitors.result()
    report(name, f"{visits}; takedown {status} in {took:.0f} ms; {still_open:,.0f} open", p99 < bound_ms and (status, gone) == (200, 410))
    until(lambda: node.metric("enlace_connections_open") < 10 and node.metric("enlace_request_memory_bytes") == 0)


def started(stack: Stack) -> tuple[Enlace, list[str]]:
    """A warm node with a thousand of the largest links as its oldest."""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    node = Enlace(stack, Postgres(stack).create().url, **WITH_WARM_UP).start()
    assert node.api("POST", "/api/batch", [largest_link(n) for n in range(1000)])["created"] == 1000
    hot = make_links(node, 100)
    open_loop.run(node.port, SECONDS, open_loop.visits(hot, 4000), open_loop.creations(ADMIN_KEY, 100))
    return node, hot


def slow_clients(stack: Stack) -> None:
    node, hot = started(stack)
    visit = f"GET /{hot[0]} HTTP/1.1\r\nHost: localhost\r\n\r\n"
    beside(node, hot, "10,000 idle connections", 10_000, visit)
    beside(node, hot, "16,000, past the limit", 16_000, visit)
    beside(node, hot, "5,000 half-sent headers", 5000, HALF_A_HEADER)
    beside(node, hot, "2,000 stalled bodies, no key", 2000, POST.format("") + "{")
    beside(node, hot, "2,000 stalled bodies, a key", 2000, POST.format(KEY) + "{")
    beside(node, hot, "200 unread pages of 9 MB", 200, f"GET /urls?sort=oldest&limit=1000 HTTP/1.1\r\nHost: localhost\r\n{KEY}\r\n")
    beside(node, hot, "200 unread exports", 200, f"GET /api/exports HTTP/1.1\r\nHost: localhost\r\n{KEY}\r\n")
    # These arrive as fast as loopback carries them and fill both cores, so visits need only be answered.
    beside(node, hot, "5,000 half-sent headers of 60 KB", 5000, HALF_A_HEADER.ljust(60_000, "a"), FLOOD_MS)
    beside(node, hot, "2,000 bodies stalled after 59 KB", 2000, POST.format(KEY) + " " * 59_000, FLOOD_MS)
    beside(node, hot, "13,000 with 97 short headers each", 13_000, POST.format("".join(f"x{n}:{n}\r\n" for n in range(97))) + "{", FLOOD_MS)


def memory(stack: Stack) -> None:
    """Each client repeats its request until it is served, as Retry-After says."""
    node, hot = started(stack)
    edited = node.api("POST", "/urls", largest_link(0))["short_code"]
    for number in range(1, 1000):
        node.api("PATCH", "/urls/" + edited, {"long_url": largest_link(number)["long_url"]})
    batch = ("POST", "/api/batch", json.dumps([largest_link(n) for n in range(1000)]).ljust(10 << 20))
    page = ("GET", "/urls?sort=oldest&limit=1000", None)
    history = ("GET", f"/urls/{edited}/history", None)
    export = ("GET", "/api/exports", None)
    upload = ("POST", "/api/imports", "".join(f"{largest_link(n)['long_url']}\n" for n in range(5000)))
    mixes: dict[str, list[Request]] = {
        "4 batches of 10 MB": [batch] * 4,
        "12 pages of the largest links": [page] * 12,
        "12 histories of 16 MB": [history] * 12,
        "40 of those, exports and imports": [batch, page, history, export, upload] * 8,
    }
    for name, requests in mixes.items():
        statuses: Counter[int] = Counter()

        def ask(request: Request) -> None:
            for _ in range(180):
                status = Http(node.port, 60).send(*request, AUTHORIZED).status
                statuses[status] += 1
                if status != 429:
                    return
                time.sleep(1)

        with ProcessPoolExecutor(1) as apart, ThreadPoolExecutor(len(requests)) as pool:
            visitors = apart.submit(hot_visits, node.port, hot)
            list(pool.map(ask, requests))
            visits, _, worst = visitors.result()
        report(name, f"{statuses[200]} served, {statuses[429]} told to wait, {sum(statuses.values()) - statuses[200] - statuses[429]} failed; {visits}",
               statuses[200] == len(requests) and worst < float("inf"))
    node.stop()
    run_out(stack, node)


def run_out(stack: Stack, full: Enlace) -> None:
    """With the bound lifted, the same pages do not fit."""
    node = Enlace(stack, full.settings["SPRING_DATASOURCE_URL"], ENLACE_SERVER_REQUEST_MEMORY="10GB").start()
    with holding(node.port, 60, f"GET /urls?sort=oldest&limit=1000 HTTP/1.1\r\nHost: localhost\r\n{KEY}\r\n"):
        with contextlib.suppress(TimeoutError):
            until(lambda: node.process.poll() is not None, 60)
    report("out of memory", f"exit status {node.process.poll()}", node.process.poll() == 3 and "run out of memory" in (node.folder / "log").read_text())

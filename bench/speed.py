"""Redirects against nginx, creations against pgbench, and the delay of a takedown."""

import os
import random
import time
from statistics import median

from load import codes_file, creations, interrupt, make_links, pgbench, report, steady_visits, visits
from stack import Enlace, Http, Nginx, Postgres, Redis, until

SECONDS = int(os.environ.get("BENCH_SECONDS", 10))
ROUNDS = int(os.environ.get("BENCH_ROUNDS", 3))
WARM_UP = 30


def fixed_redirect(stack):
    nginx = Nginx(stack)
    return nginx.serve(
        f"keepalive_requests 100000000; server {{ listen 127.0.0.1:{nginx.port};"
        " return 302 https://example.com/articles/1?utm_source=newsletter&utm_medium=email; }"
    )


def against_nginx(name, node, nginx, codes, target=None):
    """Alternates the two servers, because the machine's speed drifts; reports the median round."""
    rounds = []
    for _ in range(ROUNDS):
        rounds.append((visits(nginx.port, codes, SECONDS), visits(node.port, codes, SECONDS)))
        until(lambda: node.metric("enlace_clicks_pending") == 0)
    ratios = [ours.rate / theirs.rate for theirs, ours in rounds]
    p99 = median(ours.p99_ms for _, ours in rounds)
    errors = sum(ours.errors for _, ours in rounds)
    report(
        name,
        f"{median(ours.rate for _, ours in rounds):,.0f}/s, nginx {median(theirs.rate for theirs, _ in rounds):,.0f}/s,"
        f" ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}), p99 {p99:.1f} ms, {errors} errors",
        target and median(ratios) >= target and p99 < 10 and errors == 0,
    )
    return sum(ours.requests for _, ours in rounds)


def redirects(stack):
    postgres, redis, nginx = Postgres(stack).create(), Redis(stack).start(), fixed_redirect(stack)
    node = Enlace(stack, postgres.url, redis).start()
    codes = make_links(node, 10_000)
    zipf, viral = codes_file(stack, "zipf", codes), codes_file(stack, "viral", codes[:1])
    # In several runs, because closing connections sends compiled code back to the interpreter once.
    received = sum(visits(node.port, zipf, WARM_UP).requests for _ in range(3))
    received += against_nginx("10,000 links, Zipf", node, nginx, zipf, 0.40)
    received += against_nginx("one viral link", node, nginx, viral, 0.40)
    # wrk leaves up to one answer on each connection unread when it stops.
    served, stored = node.metric("enlace_redirects_total", "redirected"), int(postgres.sql("select sum(clicks) from click_totals"))
    report("clicks", f"{received:,} received, {served:,.0f} served, {stored:,} stored", received <= served == stored)


def tiers(stack):
    postgres, redis, nginx = Postgres(stack).create(), Redis(stack).start(), fixed_redirect(stack)
    zipf = None
    for name, cache in (("served from Redis", redis), ("served from Postgres", None)):
        node = Enlace(stack, postgres.url, cache, ENLACE_CACHE_MEMORY="0").start()
        zipf = zipf or codes_file(stack, "zipf", make_links(node, 10_000))
        visits(node.port, zipf, WARM_UP)
        against_nginx(name, node, nginx, zipf)
        node.stop()


def creation(stack):
    postgres = Postgres(stack).create()
    node = Enlace(stack, postgres.url, Redis(stack).start()).start()
    creations(node.port, 2 * WARM_UP)
    rounds = [(pgbench(postgres, SECONDS), creations(node.port, SECONDS)) for _ in range(ROUNDS)]
    ratios = [ours.rate / theirs for theirs, ours in rounds]
    errors = sum(ours.errors for _, ours in rounds)
    report(
        "durable creations",
        f"{median(ours.rate for _, ours in rounds):,.0f}/s, pgbench {median(theirs for theirs, _ in rounds):,.0f}/s,"
        f" ratio {median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f}), {errors} errors",
        median(ratios) >= 0.20 and errors == 0,
    )


def takedown(stack):
    """From the answer of one node to the first 410 of another, which is under load."""
    postgres, redis = Postgres(stack).create(), Redis(stack).start()
    editor, other = (Enlace(stack, postgres.url, redis).start() for _ in range(2))
    codes = make_links(editor, 1000)
    wrk = steady_visits(other.port, codes_file(stack, "zipf", codes))
    stack.callback(wrk.kill)
    http, delays = Http(other.port), []
    for code in codes[:200]:
        assert http.send("GET", "/" + code).status == 302
        time.sleep(random.uniform(0, 0.2))  # Anywhere between two heartbeats.
        editor.api("PATCH", "/urls/" + code, {"disabled": True})
        began = time.monotonic()
        while http.send("GET", "/" + code).status != 410 and time.monotonic() - began < 10:
            time.sleep(0.002)
        delays.append(1000 * (time.monotonic() - began))
    report("200 takedowns", f"median {median(delays):.0f} ms, worst {max(delays):.0f} ms, under {interrupt(wrk).rate:,.0f} visits/s", max(delays) < 1000)

"""Redirects against nginx, and creations against pgbench."""

import os
from statistics import median

from load import codes_file, creations, make_links, pgbench, report, visits
from stack import Enlace, Nginx, Postgres, Redis, until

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
    received = visits(node.port, zipf, WARM_UP).requests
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

"""Redirects against nginx, creations against pgbench, and the delay of a takedown."""

import os
import random
import time
from statistics import median

import open_loop
from load import codes_file, creations, finish, interrupt, make_links, pgbench, report, start_wrk, steady_visits, visits
from stack import ADMIN_KEY, Enlace, Http, Nginx, Postgres, Redis

SECONDS = int(os.environ.get("BENCH_SECONDS", 10))
ROUNDS = int(os.environ.get("BENCH_ROUNDS", 5))
WARM_UP = 30


def fixed_redirect(stack):
    nginx = Nginx(stack)
    return nginx.serve(
        f"keepalive_requests 100000000; server {{ listen 127.0.0.1:{nginx.port};"
        " return 302 https://example.com/articles/1?utm_source=newsletter&utm_medium=email; }"
    )


def measured(server, codes):
    """One round, with the server's processor time for each redirect in microseconds. That includes writing its last clicks."""
    before = server.cpu_seconds()
    load = visits(server.port, codes, SECONDS)
    time.sleep(1.5)
    return load, 1e6 * (server.cpu_seconds() - before) / load.requests


def ours_measured(node, postgres, codes):
    """Adds the bytes allocated, and returns once Postgres is at rest, so that nginx gets an idle machine."""
    before = node.metric("jvm_gc_memory_allocated_bytes_total")
    load, cpu = measured(node, codes)
    allocated = node.metric("jvm_gc_memory_allocated_bytes_total") - before
    node.settle(postgres)
    return load, cpu, allocated


def spread(values):
    return f"{median(values):.2f} ({min(values):.2f} to {max(values):.2f})"


def against_nginx(name, node, postgres, nginx, codes, targets=False):
    """Alternates the two servers, because the machine's speed drifts; reports medians of the rounds."""
    theirs, their_cpu, ours, our_cpu, allocated = zip(*((*measured(nginx, codes), *ours_measured(node, postgres, codes)) for _ in range(ROUNDS)))
    requests, errors = sum(load.requests for load in ours), sum(load.errors for load in ours)
    rates, p99s = ([getattr(a, figure) / getattr(b, figure) for a, b in zip(ours, theirs)] for figure in ("rate", "p99_ms"))
    cpus = [a / b for a, b in zip(our_cpu, their_cpu)]
    report(name, f"{median(load.rate for load in ours):,.0f}/s, {spread(rates)} of nginx, {errors} errors", (median(rates) >= 0.70 and not errors) if targets else None)
    report("  processor time", f"{median(our_cpu):.1f} us, {spread(cpus)} times nginx's", median(cpus) <= 1.7 if targets else None)
    report("  p99", f"{median(load.p99_ms for load in ours):.1f} ms, {spread(p99s)} times nginx's", median(p99s) <= 2 if targets else None)
    report("  allocated", f"{sum(allocated) / requests:,.0f} bytes")
    return requests


def beside_a_flood(node, codes):
    """The flood has as many connections as the visits, and never repeats a code within a round."""
    rounds = []
    for _ in range(ROUNDS + 1):
        alone = visits(node.port, codes, SECONDS)
        flood = start_wrk(node.port, "unknown.lua", SECONDS, 64)
        rounds.append((alone, visits(node.port, codes, SECONDS), finish(flood)))
    ratios = [flooded.rate / alone.rate for alone, flooded, _ in rounds[1:]]
    report("beside a flood of unknown codes", f"{spread(ratios)} of the rate alone, {median(flood.rate for *_, flood in rounds):,.0f} unknown/s",
           median(ratios) >= 0.5 and not any(flooded.errors for _, flooded, _ in rounds))
    return sum(alone.requests + flooded.requests for alone, flooded, _ in rounds)


def redirects(stack):
    postgres, redis, nginx = Postgres(stack).create(), Redis(stack).start(), fixed_redirect(stack)
    node = Enlace(stack, postgres.url, redis).start()
    codes = make_links(node, 10_000)
    zipf, viral = codes_file(stack, "zipf", codes), codes_file(stack, "viral", codes[:1])
    # In several runs, because closing connections sends compiled code back to the interpreter once.
    received = sum(visits(node.port, zipf, WARM_UP).requests for _ in range(3))
    node.settle(postgres)
    received += against_nginx("10,000 links, Zipf", node, postgres, nginx, zipf, True)
    received += against_nginx("one viral link", node, postgres, nginx, viral, True)
    received += beside_a_flood(node, zipf)
    node.settle(postgres)
    # wrk leaves up to one answer on each connection unread when it stops.
    served, stored = node.metric("enlace_redirects_total", "redirected"), int(postgres.sql("select sum(clicks) from click_totals"))
    report("clicks", f"{received:,} received, {served:,.0f} served, {stored:,} stored", received <= served == stored)


def routing(stack):
    """One link with five rules and a split against one plain link, on the same node."""
    node = Enlace(stack, Postgres(stack).create().url, Redis(stack).start()).start()
    conditions = [{"query": {"beta": None}}, {"network": ["10.0.0.0/8", "2001:db8::/32"]}, {"language": ["de", "fr"]},
                  {"system": ["ios"]}, {"system": ["android"], "device": ["mobile"]}]
    routed = node.api("POST", "/urls", {
        "long_url": "https://example.com/",
        "rules": [{"when": when, "long_url": f"https://example.com/rules/{n}?utm_source=newsletter&utm_medium=email"} for n, when in enumerate(conditions)],
        "split": [{"long_url": f"https://example.com/variants/{n}?utm_source=newsletter&utm_medium=email"} for n in range(2)]})
    files = codes_file(stack, "plain", make_links(node, 1)), codes_file(stack, "routed", [routed["short_code"]])
    for codes in files * 2:
        visits(node.port, codes, WARM_UP // 2)
    rounds = [[measured(node, codes) for codes in files] for _ in range(ROUNDS)]
    ratios = [ours.rate / plain.rate for (plain, _), (ours, _) in rounds]
    report("five rules and a split", f"{spread(ratios)} of a plain link's rate, {median(ours - plain for (_, plain), (_, ours) in rounds):.1f} us more",
           median(ratios) >= 0.85 and not any(ours.errors for _, (ours, _) in rounds))


def creation(stack):
    postgres = Postgres(stack).create()
    node = Enlace(stack, postgres.url, Redis(stack).start()).start()
    for _ in range(3):
        creations(node.port, WARM_UP)
    rounds = [(pgbench(postgres, SECONDS), creations(node.port, SECONDS)) for _ in range(ROUNDS)]
    ratios = [ours.rate / theirs for theirs, ours in rounds]
    errors = sum(ours.errors for _, ours in rounds)
    report(
        "durable creations",
        f"{median(ours.rate for _, ours in rounds):,.0f}/s, pgbench {median(theirs for theirs, _ in rounds):,.0f}/s,"
        f" ratio {spread(ratios)}, {errors} errors",
        median(ratios) >= 0.35 and errors == 0,
    )


def steady(stack):
    """The load that Enlace is sized for, from a generator that does not wait for answers, on a node that has had it for a minute."""
    node = Enlace(stack, Postgres(stack).create().url, Redis(stack).start()).start()
    codes = codes_file(stack, "zipf", make_links(node, 10_000)).read_text().split()
    for _ in range(2):
        redirects, links = open_loop.visits(codes, 4000), open_loop.creations(ADMIN_KEY, 100)
        open_loop.run(node.port, 60, redirects, links)
    report("open loop", f"redirects {redirects}; creations {links}", max(redirects.percentile(1), links.percentile(1)) < float("inf"))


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

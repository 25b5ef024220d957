"""Millions of links and clicks: import, export, lists, analytics and growth."""

import base64
import os
import random
import string
import threading
import time
from statistics import median

from load import codes_file, creations, finish, interrupt, make_links, report, start_wrk, steady_visits, visits
from stack import ADMIN_KEY, Enlace, Http, Postgres, Redis, run

WORDS = "spring summer launch pricing guide report event offer careers press menu tickets webinar survey recipe manual".split()
# These links alone have a word and a tag of their own, far from either end of the list.
CAMPAIGN = range(400_000, 430_000)
DIGITS = string.digits + string.ascii_lowercase + string.ascii_uppercase


def timed(action):
    began = time.monotonic()
    result = action()
    return time.monotonic() - began, result


def latency(node, path, key=ADMIN_KEY):
    """The median of nine answers in milliseconds, after three that warm up."""
    http = Http(node.port)
    headers = {"Authorization": f"Bearer {key}"}
    tries = [timed(lambda: http.send("GET", path, headers=headers)) for _ in range(12)]
    assert all(answer.status == 200 for _, answer in tries), (path, tries[-1][1].body)
    return 1000 * median(seconds for seconds, _ in tries[3:])


def curl(node, path, *arguments):
    return run("curl", "-sS", "--fail-with-body", "-H", f"Authorization: Bearer {ADMIN_KEY}", *arguments, f"http://127.0.0.1:{node.port}{path}")


def write_rows(file, first, count):
    draw = random.Random(first)
    with open(file, "w") as out:
        out.write("short_code,long_url,title,tags,created_at,clicks\n")
        for n in range(first, first + count):
            one, two = draw.choices(WORDS, k=2)
            two = "jubilee" if n in CAMPAIGN else two
            created = time.strftime("%FT%TZ", time.gmtime(1_600_000_000 + 60 * n))
            out.write(f"{code(n)},https://example.com/{one}/{n}?utm_source={two},{one} {two},{two},{created},{int(draw.paretovariate(1))}\n")
    return file


def code(n):
    """The counter's nth code."""
    return "".join(DIGITS[(62**6 + n) // 62**place % 62] for place in range(6, -1, -1))


def import_file(node, file, count):
    seconds, answer = timed(lambda: curl(node, "/api/imports", "-X", "POST", "-T", file))
    assert f'"created":{count},' in answer, answer[:500]
    return seconds


def lists(node, size, oldest, target, key=ADMIN_KEY):
    """Times the first and the last page, and every kind of filter."""
    last = base64.urlsafe_b64encode(f"NEWEST {oldest} 99".encode()).decode().rstrip("=")
    queries = ["", f"cursor={last}", "sort=oldest", "sort=clicks", "tag=press", "tag=none", "tag=press&sort=clicks", "q=pricing", "q=777777", "q=nothing",
               "tag=jubilee", "q=jubilee", "tag=none&sort=clicks", "q=pricing+menu&sort=clicks",
               "status=active", "status=disabled", "status=disabled&sort=clicks", "status=expired", "status=used_up", "domain=go.example", "to=2021-01-01"]
    times = {query: latency(node, "/urls?" + query, key) for query in queries}
    slowest = max(times, key=times.get)
    report(f"lists at {size:,}" + ("" if key == ADMIN_KEY else ", in ten teams"), f"first page {times['']:.0f} ms, last {times[queries[1]]:.0f} ms, slowest {times[slowest]:.0f} ms ({slowest})", target and times[slowest] < target)


def warm_creations(node):
    """The rate at 16 connections. It doubles during the first minute, as the JIT compiler works."""
    creations(node.port, 60)
    return median(creations(node.port, 10).rate for _ in range(3))


def transfer(stack):
    postgres = Postgres(stack).create()
    node = Enlace(stack, postgres.url, Redis(stack).start(), ENLACE_CODES_STRATEGY="counter").start()
    single = warm_creations(node)
    report("creations, one at a time", f"{creations(node.port, 10, 1).rate:,.0f}/s")
    time.sleep(2)  # For the requests that wrk left behind.
    postgres.sql("truncate links, link_history, click_totals")
    samples, done = [], threading.Event()

    def watch():
        while not done.wait(1):
            samples.append((node.metric("enlace_import_links_total", "created"), time.monotonic()))

    threading.Thread(target=watch, daemon=True).start()
    seconds = import_file(node, write_rows(stack.folder / "in.csv", 1, 1_000_000), 1_000_000)
    done.set()
    samples = [sample for sample in samples if sample[0]]
    halves = [(b[0] - a[0]) / (b[1] - a[1]) for a, b in ((samples[0], samples[len(samples) // 2]), (samples[len(samples) // 2], samples[-1]))]
    report("import of 1,000,000", f"{seconds:.0f} s, {1e6 / seconds:,.0f}/s (halves {halves[0]:,.0f} and {halves[1]:,.0f}), {1e6 / seconds / single:.1f} times {single:,.0f} creations/s", 1e6 / seconds >= 5 * single)
    postgres.sql("vacuum analyze")
    lists(node, 1_000_000, "2020-09-13T14:05:40Z", 100)
    out = stack.folder / "out"
    for form, header in (("csv", 1), ("jsonl", 0)):
        seconds, _ = timed(lambda: curl(node, f"/api/exports?format={form}", "-o", out))
        lines = sum(1 for _ in open(out)) - header
        report(f"export as {form}", f"{lines:,} links in {seconds:.0f} s", lines == 1_000_000)
    seconds, _ = timed(lambda: make_links(node, 2000))
    report("2,000 creations past those codes", f"{seconds:.1f} s")
    zipf = codes_file(stack, "zipf", [code(n) for n in range(1, 10_001)])
    visits(node.port, zipf, 15)
    more = write_rows(stack.folder / "more.csv", 50_000_000, 200_000)
    for name, work in (("import", lambda: import_file(node, more, 200_000)), ("export", lambda: curl(node, "/api/exports", "-o", out))):
        wrk = steady_visits(node.port, zipf)
        stack.callback(wrk.kill)
        work()
        load = interrupt(wrk)
        report(f"redirects during an {name}", f"{load.rate:,.0f}/s, p99 {load.p99_ms:.1f} ms, {load.errors} errors", load.p99_ms < 50 and not load.errors)


def analytics(stack):
    """One link's rollups as two years of traffic leave them, with every breakdown full."""
    postgres = Postgres(stack).create()
    node = Enlace(stack, postgres.url).start()
    link = make_links(node, 1)[0]
    postgres.sql("""
        insert into click_rollups
        select 1, starts_at, minutes, bot, minutes * 50, 0, (
          select json_object_agg(kind, (select json_object_agg(kind || n || '.example', minutes) from generate_series(1, names) n))
          from (values ('referrers', 50), ('countries', 50), ('browsers', 25), ('systems', 10), ('devices', 4)) kinds (kind, names)),
          (select json_agg(json_build_array(n, 750, 0)) from generate_series(0, minutes / 15 - 1) n where minutes > 15)
        from (values (15, 7, 0), (60, 35, 7), (1440, 730, 35)) ages (minutes, oldest, newest), unnest('{t,f}'::boolean[]) bot, date_trunc('day', now(), 'UTC') today,
          generate_series(today - oldest * interval '24h', today - newest * interval '24h' - interval '1s', minutes * interval '1m') starts_at;
        analyze""")
    path = f"/urls/{link}/analytics?tz=Europe/Madrid&from={time.strftime('%F', time.gmtime(time.time() - 731 * 86400))}"
    for _ in range(3):
        milliseconds = latency(node, path)
    report("analytics over two years, by day", f"{node.api('GET', path)['clicks']:,} clicks in {milliseconds:.0f} ms", milliseconds < 100)


class Codes:
    """The first codes of the counter, in a fixed shuffle, so that the popular ones lie apart."""

    def __init__(self, count):
        self.count = count

    def __len__(self):
        return self.count

    def __getitem__(self, rank):
        return code(1 + rank * 7_368_787 % self.count)


def fill(postgres, count, teams=True, expired=0):
    """Loads links in SQL and builds the indexes afterwards, which is far quicker than the API. The last `expired` of them have expired."""
    indexes = postgres.sql("select indexname, indexdef from pg_indexes where tablename = 'links' and indexname !~ '_(pkey|key)$'").splitlines()
    digits = " || ".join(f"substr('{DIGITS}', 1 + n / {62**place} % 62, 1)" for place in range(4, -1, -1))
    word = f"('{{{','.join(WORDS)}}}'::text[])[1 + n / {{}} % {len(WORDS)}]"
    one, two = word.replace("{}", "1"), word.replace("{}", "17")
    team = f", case when n <= {count // 4} then 1 when n % 1000 < 100 then 2 + n % 100 end" if teams else ""
    postgres.sql(f"""
        set maintenance_work_mem = '1GB'; drop index {", ".join(index.split("|")[0] for index in indexes)};
        insert into links (domain_id, code, owner, long_url, host, title, tags, fingerprint, expires_at, created_at{", team_id" if teams else ""})
        select 1, '10' || {digits}, 'admin', 'https://example.com/' || {one} || '/' || n || '?utm_source=' || {two}, 'example.com', {one} || ' ' || {two},
          array[{two}], md5(n::text)::uuid, case when n > {count - expired} then to_timestamp(1700000000 + n) end, to_timestamp(1600000000 + n * 6){team} from generate_series(1, {count}) n;
        {"; ".join(index.split("|")[1] for index in indexes)}; select setval('code_counter', {count + 1})""")
    postgres.sql("vacuum analyze")
    postgres.sql("checkpoint")


def member(node):
    """The key of an editor in ten of the teams that fill() gives links to. The first has the oldest quarter of them all."""
    key = node.api("POST", "/api/keys", {"name": "member", "role": "editor"})["key"]
    for number in range(10):
        node.api("POST", "/api/teams", {"name": f"team{number}"})
        node.api("PUT", f"/api/teams/team{number}/members/member")
    return key


def growth(stack):
    for size in map(int, os.environ.get("BENCH_SIZES", "1000000").split()):
        postgres, redis = Postgres(stack).create(), Redis(stack).start()
        Enlace(stack, postgres.url).start().stop()
        fill(postgres, size)
        start, node = timed(Enlace(stack, postgres.url, redis).start)
        total, text = (int(postgres.sql(f"select {sizes}")) / size for sizes in ("pg_total_relation_size('links') + pg_total_relation_size('click_totals')", "pg_relation_size('links_by_text')"))
        codes, http = Codes(size), Http(node.port)
        finish(steady_visits(node.port, codes_file(stack, "warm", codes), 40))
        cold = sorted(1000 * timed(lambda: http.send("GET", "/" + codes[size - 1 - n]))[0] for n in range(2000))
        report(f"{size:,} links", f"{total:.0f} bytes each ({text:.0f} for search), start {start:.1f} s, cold lookup {cold[1000]:.2f} ms (p99 {cold[1980]:.2f})")
        lists(node, size, "2020-09-13T12:36:34Z", None)
        lists(node, size, "2020-09-13T12:36:34Z", None, member(node))
        report(f"creations at {size:,}", f"{warm_creations(node):,.0f}/s")
        report("a common word, behind those", f"{latency(node, '/urls?q=pricing'):,.0f} ms")
        for name in ("settling", "steady"):
            readers = steady_visits(node.port, codes_file(stack, name, codes, 300_000), 60)
            writers = start_wrk(node.port, "creations.lua", 60, 8, ADMIN_KEY, pause_ms=72)
            reads, writes = finish(readers), finish(writers)
            if name == "settling":
                report("the first minute of the mix", f"{reads.rate:,.0f} redirects/s, p99 {reads.p99_ms:.1f} ms")
        run("jcmd", node.process.pid, "GC.run")
        heap = node.metric("jvm_memory_used_bytes", "heap") / 2**20
        report(f"steady mix at {size:,}", f"{reads.rate:,.0f} redirects/s, p99 {reads.p99_ms:.1f} ms; {writes.rate:.0f} creations/s, p99 {writes.p99_ms:.1f} ms; live heap {heap:.0f} MB",
               reads.p99_ms < 20 and reads.rate >= 4000 and writes.rate >= 100 and not reads.errors + writes.errors)
        node.stop()
        postgres.stop()

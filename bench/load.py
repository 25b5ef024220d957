"""Runs wrk and pgbench, and reports figures against their targets."""

import json
import os
import random
import re
import signal
import subprocess
import sys
from dataclasses import dataclass

from stack import ADMIN_KEY, ROOT, Http, Stack, need, run


@dataclass
class Load:
    requests: int
    rate: float
    p99_ms: float
    errors: int


def start_wrk(port, script, seconds, connections, *arguments, pause_ms=0):
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "10s", "-s", script, f"http://127.0.0.1:{port}", "--", *arguments]
    return subprocess.Popen([str(part) for part in command], cwd=ROOT / "bench", env=os.environ | {"PAUSE_MS": str(pause_ms)}, stdout=subprocess.PIPE, text=True)


def finish(wrk):
    return Load(**json.loads(wrk.communicate()[0].splitlines()[-1]))


def visits(port, codes_file, seconds):
    return finish(start_wrk(port, "visits.lua", seconds, 64, codes_file))


def steady_visits(port, codes_file, seconds=1800):
    """Starts a little over 4,000 visits a second."""
    return start_wrk(port, "visits.lua", seconds, 64, codes_file, pause_ms=13)


def interrupt(wrk):
    wrk.send_signal(signal.SIGINT)
    return finish(wrk)


def creations(port, seconds, connections=16):
    return finish(start_wrk(port, "creations.lua", seconds, connections, ADMIN_KEY))


def pgbench(postgres, seconds):
    postgres.sql("create table if not exists plain (id bigint generated always as identity primary key, url text)")
    script = postgres.folder / "insert.sql"
    script.write_text("insert into plain (url) values ('https://example.com/articles/' || random());\n")
    output = run("pgbench", *postgres.login, "-n", "-M", "prepared", "-c16", "-j1", f"-T{seconds}", "-f", script, "postgres")
    return float(re.search(r"tps = ([\d.]+)", output)[1])


def make_links(node, count):
    http = Http(node.port)
    urls = (f"https://example.com/articles/{n}?utm_source=newsletter&utm_medium=email" for n in range(count))
    return [http.api("POST", "/urls", {"long_url": url})["short_code"] for url in urls]


def codes_file(stack, name, codes, count=200_000):
    """Writes visits to the codes in a Zipf mix (s = 1). The name seeds the choice."""
    draw = random.Random(name)
    ranks = (int(0.5 * (2 * len(codes) + 1) ** draw.random() + 0.5) for _ in range(count))
    file = stack.folder / name
    file.write_text("".join(codes[min(rank, len(codes)) - 1] + "\n" for rank in ranks))
    return file


missed = []


def report(name, figures, met=None):
    """Prints one row. `met` is None where there is no target."""
    print(f"{name:<34} {figures}{'' if met is None else '  ok' if met else '  MISSED'}", flush=True)
    if met is False:
        missed.append(name)


def main(usage, folder, parts, **packages):
    """Runs the parts that the command line names, or all."""
    parts = {part.__name__: part for part in parts}
    if set(sys.argv[1:]) - set(parts):
        sys.exit(f"{usage}Parts: {', '.join(parts)}")
    need(nginx="nginx-light", initdb="postgresql", redis_server="redis-server", **packages)
    for name in sys.argv[1:] or parts:
        with Stack(folder) as stack:
            parts[name](stack)
    sys.exit(1 if missed else 0)

"""Runs wrk and pgbench, and reports figures against their targets."""

import json
import re
import subprocess
from dataclasses import dataclass

from stack import ADMIN_KEY, ROOT, Http, run


@dataclass
class Load:
    requests: int
    rate: float
    p99_ms: float
    errors: int


def start_wrk(port, script, seconds, connections, *arguments):
    command = ["wrk", "-t1", f"-c{connections}", f"-d{seconds}s", "--timeout", "10s", "-s", script, f"http://127.0.0.1:{port}", "--", *arguments]
    return subprocess.Popen([str(part) for part in command], cwd=ROOT / "bench", stdout=subprocess.PIPE, text=True)


def finish(wrk):
    return Load(**json.loads(wrk.communicate()[0].splitlines()[-1]))


def visits(port, codes_file, seconds):
    return finish(start_wrk(port, "visits.lua", seconds, 64, codes_file))


def creations(port, seconds):
    return finish(start_wrk(port, "creations.lua", seconds, 16, ADMIN_KEY))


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


def codes_file(stack, name, codes):
    file = stack.folder / name
    file.write_text("".join(code + "\n" for code in codes))
    return file


missed = []


def report(name, figures, met=None):
    """Prints one row. `met` is None where there is no target."""
    print(f"{name:<34} {figures}{'' if met is None else '  ok' if met else '  MISSED'}", flush=True)
    if met is False:
        missed.append(name)

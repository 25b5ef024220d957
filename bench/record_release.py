#!/usr/bin/env python3
"""Records what a released jar stores and answers, for ReleasedDataTest.

Usage: bench/record_release.py JAR FOLDER. docs/architecture.md says when to run it.
"""

import json
import re
import sys
import time
from pathlib import Path
from typing import Any, Optional

from cluster import Kafka
from stack import Enlace, Http, Postgres, Stack, need, run, until

ADMIN_KEY = "the-admin-key-of-the-tests"
URL = "https://example.com/"
FIREFOX = "Mozilla/5.0 (X11; Linux x86_64; rv:130.0) Gecko/20100101 Firefox/130.0"
IMPORTED = f"url,alias,title,clicks,created\n{URL}coded,imported,Coded,12,2020-02-03\n{URL}no-code,,No code,3,2020-02-04\n"
LINKS: dict[str, dict[str, Any]] = {
    "wiki": {},
    "Wiki": {"title": "Capital, \"quoted\" =é", "tags": ["docs", "a, b"]},
    "año": {"long_url": "https://bücher.example/ü?a={b}#c", "forward_query": True},
    "forever": {"permanent": True},
    "later": {"starts_at": "2990-01-01T00:00:00.123456Z", "expires_at": "2991-01-01T00:00:00Z"},
    "brief": {"ttl_seconds": 86400},
    "over": {"expires_at": "2001-01-01T00:00:00Z"},
    "once": {"max_clicks": 1},
    "thrice": {"max_clicks": 3},
    "edited": {"title": "Before", "ttl_seconds": 60},
    "paused": {},
    "banned": {},
    "removed": {},
    "blocked": {"long_url": "https://cdn.bad.example/"},
}


class Recorder:
    """Sends requests to the released node, and keeps those whose answers later releases must repeat."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.exchanges: list[dict[str, Any]] = []

    def send(self, method: str, path: str, body: Any = None, key: Optional[str] = ADMIN_KEY, **headers: str) -> dict[str, Any]:
        sent = {name.replace("_", "-"): value for name, value in headers.items()}
        if key:
            sent["Authorization"] = f"Bearer {key}"
        text = "" if body is None else body if isinstance(body, str) else json.dumps(body)
        answer = Http(self.port).send(method, path, text.encode(), {"Content-Type": "application/json", **sent})
        assert answer.status < 500, (path, answer.body)
        is_json = bool(answer.body) and answer.getheader("Content-Type", "").endswith(("/json", "+json"))
        return {
            "method": method, "path": path, "headers": sent, "body": text, "status": answer.status,
            "location": answer.getheader("Location"), "etag": answer.getheader("ETag"),
            "answer": json.loads(answer.body) if is_json else answer.body.decode(),
        }

    def do(self, method: str, path: str, body: Any = None, key: Optional[str] = ADMIN_KEY, **headers: str) -> Any:
        exchange = self.send(method, path, body, key, **headers)
        assert exchange["status"] < 400, exchange
        return exchange["answer"]

    def keep(self, method: str, path: str, body: Any = None, key: Optional[str] = ADMIN_KEY, **headers: str) -> None:
        self.exchanges.append(self.send(method, path, body, key, **headers))

    def click(self, code: str, agent: str = FIREFOX) -> None:
        self.do("GET", "/" + code, key=None, User_Agent=agent, Referer="https://news.example/story")

    def sign_in(self, key: str) -> str:
        """The cookie of a console session."""
        page = Http(self.port).send("GET", "/console/sign-in")
        token = re.findall(r'name="csrf" content="([^"]+)', page.body.decode())[0]
        headers = {"Cookie": page.getheader("Set-Cookie").split(";")[0], "X-XSRF-TOKEN": token, "Content-Type": "application/x-www-form-urlencoded"}
        return str(Http(self.port).send("POST", "/console/sign-in", f"key={key}", headers).getheader("Set-Cookie").split(";")[0])


def populate(http: Recorder, postgres: Postgres) -> dict[str, Any]:
    """Stores one of everything. Returns the keys."""
    roles = {"team": "editor", "auditor": "viewer", "boss": "admin", "leaver": "editor", "lapsed": "viewer"}
    keys = {
        name: http.do("POST", "/api/keys", {"name": name, "role": role, "expires_at": "2001-01-01T00:00:00Z" if name == "lapsed" else None})
        for name, role in roles.items()
    }
    team = keys["team"]["key"]
    http.do("DELETE", f"/api/keys/{keys['leaver']['id']}")
    http.do("POST", "/api/domains", {"host": "b.example", "root_url": URL + "home", "not_found_url": URL + "lost"})
    for alias, settings in LINKS.items():
        http.do("POST", "/urls", {"long_url": URL + alias, "custom_alias": alias, **settings}, team)
    http.do("POST", "/urls", {"long_url": URL + "other-wiki", "custom_alias": "wiki", "domain": "b.example"})
    http.do("POST", "/urls", {"long_url": URL + "ownerless"}, None)
    http.do("PATCH", "/urls/edited", {"long_url": URL + "moved", "title": None, "tags": ["docs"], "expires_at": None, "reason": "Moved"}, team)
    http.do("PATCH", "/urls/paused", {"disabled": True}, team)
    http.do("PATCH", "/urls/banned", {"disabled": True, "reason": "Phishing"})
    http.do("DELETE", "/urls/removed?reason=Obsolete", key=team)
    http.do("POST", "/api/blocked-hosts", {"host": "bad.example", "reason": "Malware"})
    http.do("POST", "/api/imports", IMPORTED, team)
    for code in ("wiki", "wiki", "Wiki", "once", "thrice"):
        http.click(code)
    http.click("wiki", "Googlebot/2.1 (+http://www.google.com/bot.html)")
    until(lambda: http.do("GET", "/api/analytics")["clicks"] == 6)
    # The same clicks in the past, which the node then folds into hours and days.
    postgres.sql("""
        insert into click_rollups select link_id, starts_at - age, minutes, bot, clicks, unclassified, breakdowns
        from click_rollups, unnest('{240h,1200h}'::interval[]) age""")
    until(lambda: postgres.sql("select count(distinct minutes) from click_rollups") == "3")
    return {name: key["key"] for name, key in keys.items()}


def keep_answers(http: Recorder, keys: dict[str, Any]) -> None:
    team = keys["team"]
    every_setting = {"title": "T", "tags": ["b", "a"], "starts_at": "2020-01-01T00:00:00Z", "ttl_seconds": 86400, "max_clicks": 9, "forward_query": True}
    repeated: list[tuple[str, Any, dict[str, str]]] = [
        ("/urls", {"long_url": URL + "retried", **every_setting}, {"Idempotency_Key": "order-1"}),
        ("/urls", {"permanent": True, "long_url": URL + "retried", "custom_alias": "retried", "domain": "b.example", "reuse": False},
         {"Idempotency_Key": "order-2"}),
        ("/api/batch", [{"long_url": URL + "batched", "expires_at": "2990-01-01T00:00:00+01:00", "title": None}], {"Idempotency_Key": "order-3"}),
        ("/urls", {"long_url": URL + "reused", "reuse": True}, {}),
        ("/urls", {"long_url": URL + "reused", "reuse": True, **every_setting}, {}),
    ]
    for path, body, headers in repeated:
        http.do("POST", path, body, team, **headers)
        http.keep("POST", path, body, team, **headers)
    http.keep("POST", "/urls", {"long_url": URL + "different"}, team, Idempotency_Key="order-1")
    for key in keys.values():
        http.keep("GET", "/urls?limit=3", key=key)
    since = time.strftime("%F", time.gmtime(time.time() - 60 * 86400))
    for link in http.do("GET", "/urls")["items"] + http.do("GET", "/urls?status=deleted")["items"]:
        code = link["short_url"].rsplit("/", 1)[1]
        http.keep("HEAD", f"/{code}?ref=1", key=None, Host=link["domain"])
        for part in ("", "/history", "/stats"):
            http.keep("GET", f"/urls/{code}{part}?domain={link['domain']}")
    statuses = (f"status={status}" for status in ("active", "scheduled", "expired", "used_up", "disabled", "deleted"))
    cursor = http.do("GET", "/urls?limit=18")["next_cursor"]
    for query in ("sort=clicks", "tag=docs", "q=wiki", "domain=b.example", "owner=admin", "cursor=" + cursor, *statuses):
        http.keep("GET", "/urls?" + query)
    for path in ("/", "/nothing"):
        http.keep("HEAD", path, key=None, Host="b.example")
    for path in (f"/urls/wiki/analytics?from={since}&audience=all", f"/api/analytics?from={since}&interval=month&tag=docs", "/api/analytics?interval=hour",
                 "/api/domains", "/api/blocked-hosts", "/api/imports", "/api/imports/1", "/api/keys"):
        http.keep("GET", path)


def record(jar: Path, folder: Path, stack: Stack) -> None:
    postgres, kafka = Postgres(stack).create(), Kafka(stack).start()
    node = Enlace(stack, postgres.url, ENLACE_ADMIN_KEY=ADMIN_KEY, ENLACE_ACCESS_ANONYMOUS="true",
                  SPRING_KAFKA_BOOTSTRAP_SERVERS=f"127.0.0.1:{kafka.port}", SPRING_KAFKA_PRODUCER_COMPRESSION_TYPE="none")
    node.jar = jar
    http = Recorder(node.start().port)
    keys = populate(http, postgres)
    session = http.sign_in(keys["team"])
    keep_answers(http, keys)
    folder.mkdir(parents=True, exist_ok=True)
    for form in ("csv", "jsonl"):
        (folder / f"export.{form}").write_bytes(http.do("GET", f"/api/exports?format={form}").encode())
    (folder / "imported.csv").write_text(IMPORTED)
    dump = run("pg_dump", *postgres.login, "--no-owner", "--inserts", "postgres")
    (folder / "dump.sql").write_text("".join(line for line in dump.splitlines(True) if line.strip() and not line.startswith(("--", "\\"))))
    head = {"at": time.strftime("%FT%TZ", time.gmtime(time.time() + 1)), "keys": keys, "session": session}
    (folder / "state.json").write_text(json.dumps(head, indent=1) + "\n")
    (folder / "answers.jsonl").write_text("".join(json.dumps(exchange, ensure_ascii=False) + "\n" for exchange in http.exchanges))
    # A click that the dump does not hold. Uncompressed, the broker's log has its message as text.
    http.click("forever")
    until(lambda: http.do("GET", "/urls/forever/analytics")["clicks"] == 1)
    log = b"".join(file.read_bytes() for file in kafka.folder.glob("data/enlace.clicks-*/*.log")).decode(errors="replace")
    (folder / "kafka-message.json").write_text(json.dumps(json.JSONDecoder().raw_decode(log[log.rindex('{"version":'):])[0], separators=(",", ":")) + "\n")


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    need(initdb="postgresql")
    with Stack("release") as scratch:
        record(Path(sys.argv[1]).resolve(), Path(sys.argv[2]), scratch)

"""Runs the files in ops/ that put Enlace on a machine: the proxies, the service and the health check."""

import os
import re
import shutil
import socket
import ssl
import subprocess
import threading
import time
from http.client import HTTPResponse
from pathlib import Path
from typing import Any

from load import report
from stack import ADMIN_KEY, ROOT, Enlace, Http, Nginx, Postgres, Server, Stack, free_port, until

KEY = {"Authorization": f"Bearer {ADMIN_KEY}"}


def behind_nginx(stack: Stack, node: Enlace, postgres: Postgres) -> None:
    """Beside a default site such as Debian's, and under a base path."""
    nginx = Nginx(stack)
    text = (ROOT / "ops/nginx.conf").read_text().replace("listen 80;", f"listen 127.0.0.1:{nginx.port}; access_log access.log;")
    nginx.serve(f"server {{ listen 127.0.0.1:{nginx.port} default_server; server_name _; return 404; }}" + re.sub(":808[12] ", f":{node.port} ", text))
    http = Http(nginx.port)
    statuses = [http.send("GET", path, headers={"Host": host, **KEY}).status for host, path in (
        ("go.example", "/go/menu"), ("other.example", "/menu"), ("go.example", "/go/actuator/prometheus"))]
    report("nginx: two domains, and metrics", str(statuses), statuses == [302, 302, 404])

    # Each step of the import waits a little for this lock, so that the whole outlasts nginx's usual patience.
    done = threading.Event()

    def hinder() -> None:
        while not done.wait(0.05):
            postgres.sql("begin; lock table links in share mode; select pg_sleep(1); commit")

    threading.Thread(target=hinder, daemon=True).start()
    rows = "".join(f"https://example.com/{n}/{'x' * 500}\n" for n in range(22_000))
    began = time.monotonic()
    status = http.send("POST", "/go/api/imports", rows, KEY).status
    seconds = time.monotonic() - began
    done.set()
    report("nginx: an import under /go", f"{len(rows) / 1e6:.0f} MB in {seconds:.0f} s: {status}", status == 200 and seconds > 5)

    status = http.send("GET", f"/go/yourls-api.php?action=version&signature={ADMIN_KEY}").status
    nginx.stop()
    logs = (nginx.folder / "access.log").read_text() + (nginx.folder / "log").read_text()
    report("nginx: a key in a query", "is in no log", status == 200 and "/go/menu" in logs and ADMIN_KEY not in logs)


class Caddy(Server):
    def command(self) -> list[Any]:
        self.settings = {"XDG_DATA_HOME": str(self.folder), "XDG_CONFIG_HOME": str(self.folder)}
        return ["caddy", "run", "--config", "Caddyfile"]

    def visit(self, host: str, path: str) -> int:
        """The status over a connection whose certificate has been verified, or 0 if there is none."""
        trust = ssl.create_default_context(cafile=self.folder / "caddy/pki/authorities/local/root.crt")
        try:
            with trust.wrap_socket(socket.create_connection(("127.0.0.1", self.port), 20), server_hostname=host) as secure:
                secure.sendall(f"GET {path} HTTP/1.1\r\nHost: {host}\r\nAuthorization: Bearer {ADMIN_KEY}\r\n\r\n".encode())
                answer = HTTPResponse(secure)
                answer.begin()
                return answer.status
        except ssl.SSLError:
            return 0


def behind_caddy(stack: Stack, node: Enlace) -> None:
    """With Caddy's own issuer in place of a public one. It stops the node."""
    if not shutil.which("caddy"):
        report("Caddy", "skipped: caddy is not on PATH")
        return
    caddy = Caddy(stack)
    local = f"local_certs\nskip_install_trust\nadmin off\ndefault_bind 127.0.0.1\nhttp_port {free_port()}\nhttps_port {caddy.port}\non_demand_tls"
    (caddy.folder / "Caddyfile").write_text((ROOT / "ops/Caddyfile").read_text().replace(":8080", f":{node.port}").replace("on_demand_tls", local))
    caddy.start()
    statuses = [caddy.visit(*visit) for visit in (
        ("go.example", "/go/menu"), ("other.example", "/menu"), ("go.example", "/go/actuator/prometheus"), ("later.example", "/menu"))]
    node.api("POST", "/api/domains", {"host": "later.example"})
    statuses.append(caddy.visit("later.example", "/menu"))
    node.stop()
    statuses.append(caddy.visit("go.example", f"/go/yourls-api.php?signature={ADMIN_KEY}"))
    caddy.stop()
    report("Caddy: only registered domains", str(statuses), statuses == [302, 302, 404, 0, 404, 502] and ADMIN_KEY not in (caddy.folder / "log").read_text())


class Service(Enlace):
    """The unit's own command."""

    unit = dict(re.findall(r"^(\w+)=(.*)", (ROOT / "ops/enlace.service").read_text(), re.MULTILINE))

    def command(self) -> list[Any]:
        return list(self.unit["ExecStart"].replace("/opt/enlace/enlace.jar", str(self.jar)).split())


def as_a_service(stack: Stack) -> None:
    if shutil.which("systemd-analyze"):
        checked = subprocess.run(["systemd-analyze", "verify", ROOT / "ops/enlace.service"], capture_output=True, text=True, check=False)
        report("systemd-analyze verify", checked.stderr.strip() or "no complaint", not checked.returncode and not checked.stderr)
    management = free_port()
    node = Service(stack, "", MANAGEMENT_SERVER_PORT=str(management), MANAGEMENT_SERVER_ADDRESS="127.0.0.1")

    def healthy() -> bool:
        return subprocess.run([ROOT / "ops/healthcheck"], env=os.environ | node.settings, capture_output=True, check=False).returncode == 0

    before = healthy()
    node.start(wait=False)
    report("the image's health check", "follows MANAGEMENT_SERVER_PORT", until(healthy) and not before)
    node.stop()
    stopped = not Path(node.folder, "data/postgres/postmaster.pid").exists()
    status = node.process and node.process.returncode
    report("the service's command", f"ends with {status}", stopped and str(status) == node.unit["SuccessExitStatus"])


def hosting(stack: Stack) -> None:
    postgres = Postgres(stack).create()
    node = Enlace(stack, postgres.url, ENLACE_BASE_URL="https://go.example/go", ENLACE_TRUSTED_PROXIES="127.0.0.1").start()
    node.api("POST", "/api/domains", {"host": "other.example"})
    for domain in ("go.example", "other.example"):
        node.api("POST", "/urls", {"long_url": "https://example.com/", "custom_alias": "menu", "domain": domain})
    behind_nginx(stack, node, postgres)
    behind_caddy(stack, node)
    node.stop()
    as_a_service(stack)

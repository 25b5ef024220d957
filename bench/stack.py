"""Starts real programs on loopback for the benchmarks, and stops exactly those again."""

import contextlib
import glob
import http.client
import json
import os
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
ADMIN_KEY = "benchmark-admin-key-0123456789"
# A node has its default warm-up only where its first seconds are measured.
WITH_WARM_UP = {"ENLACE_SERVER_WARM_UP": "15s"}
os.environ["PATH"] = os.pathsep.join(
    [*os.environ.get("POSTGRES_BIN", "").split(), *sorted(glob.glob("/usr/lib/postgresql/*/bin"), reverse=True), os.environ["PATH"], "/usr/sbin"]
)
# Postgres and PgBouncer refuse to run as root.
UNPRIVILEGED = ["unshare", "--user"] if os.geteuid() == 0 else []


def need(**packages):
    """Installs the Debian package of each program that is missing."""
    missing = [package for program, package in packages.items() if not shutil.which(program.replace("_", "-")) and not shutil.which(program)]
    if missing:
        subprocess.run([ROOT / "scripts/install", *missing], check=True)
        os.execv(sys.executable, [sys.executable, *sys.argv])
    if not (ROOT / "target/enlace.jar").exists():
        subprocess.run([ROOT / "mvnw", "-B", "-q", "-DskipTests", "package"], check=True)


def run(*command, **options):
    done = subprocess.run([str(part) for part in command], capture_output=True, text=True, check=False, **options)
    if done.returncode:
        raise RuntimeError(f"{command[0]} failed: {done.stdout}{done.stderr}")
    return done.stdout


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def until(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        with contextlib.suppress(OSError, RuntimeError, http.client.HTTPException):
            if result := condition():
                return result
        time.sleep(0.05)
    raise TimeoutError(f"gave up after {seconds} s")


class Stack(contextlib.ExitStack):
    """A scratch folder, and the servers that end with it."""

    def __init__(self, name):
        super().__init__()
        self.folder = ROOT / "target" / name
        shutil.rmtree(self.folder, ignore_errors=True)
        self.folder.mkdir(parents=True)
        signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))


class Server:
    """One program that listens on a loopback port. Subclasses give its command."""

    stop_signal = signal.SIGTERM
    settings = {}

    def __init__(self, stack, port=None):
        self.port = port or free_port()
        self.folder = stack.folder / f"{type(self).__name__.lower()}-{self.port}"
        self.folder.mkdir(exist_ok=True)
        self.process = None
        stack.callback(self.stop)

    def start(self, wait=True):
        with open(self.folder / "log", "a") as log:
            self.process = subprocess.Popen(
                [str(part) for part in self.command()],
                cwd=self.folder, env=os.environ | self.settings, stdout=log, stderr=log, start_new_session=True,
            )
        return self.wait() if wait else self

    def wait(self, seconds=120):
        until(lambda: self.process.poll() is not None or self.is_ready(), seconds)
        if self.process.poll() is not None:
            raise RuntimeError((self.folder / "log").read_text()[-3000:])
        return self

    def is_ready(self):
        socket.create_connection(("127.0.0.1", self.port)).close()
        return True

    def pids(self):
        """The server's and its children's."""
        pid, children = self.process.pid, []
        for path in glob.glob(f"/proc/{pid}/task/*/children"):
            with contextlib.suppress(OSError):
                children += map(int, Path(path).read_text().split())
        return [pid, *children]

    def cpu_seconds(self):
        """User and system time so far, with that of the children that have ended."""
        ticks = 0
        for pid in self.pids():
            with contextlib.suppress(OSError):
                ticks += sum(map(int, Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[11:15]))
        return ticks / os.sysconf("SC_CLK_TCK")

    def signal(self, number):
        for target in self.pids():
            with contextlib.suppress(ProcessLookupError):
                os.kill(target, number)

    def kill(self):
        self.signal(signal.SIGKILL)
        self.process.wait()

    def stop(self):
        if self.process and self.process.poll() is None:
            self.signal(signal.SIGCONT)
            self.process.send_signal(self.stop_signal)
            try:
                self.process.wait(60)
            except subprocess.TimeoutExpired:
                self.kill()


class Postgres(Server):
    """The installed Postgres, with its default settings."""

    stop_signal = signal.SIGINT

    def __init__(self, stack):
        super().__init__(stack)
        self.data = self.folder / "data"
        self.login = ["-h", "127.0.0.1", "-p", self.port, "-U", "enlace"]
        self.url = f"jdbc:postgresql://127.0.0.1:{self.port}/postgres"

    def create(self):
        run(*UNPRIVILEGED, "initdb", "-D", self.data, "-U", "enlace", "-A", "trust", "-E", "UTF8", "--locale=C.UTF-8")
        return self.start()

    def command(self):
        return [*UNPRIVILEGED, "postgres", "-D", self.data, "-p", self.port, "-h", "127.0.0.1", "-k", ""]

    def is_ready(self):
        return self.sql("select 1")

    def sql(self, statement):
        return run("psql", *self.login, "-XAtq", "-v", "ON_ERROR_STOP=1", "-c", statement, "postgres").strip()


class Redis(Server):
    def command(self):
        return ["redis-server", "--port", self.port, "--bind", "127.0.0.1", "--save", ""]

    def keys(self):
        return int(run("redis-cli", "-p", self.port, "dbsize"))


class Nginx(Server):
    def serve(self, http_block):
        temporary = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        user = "user root;" if os.geteuid() == 0 else ""
        (self.folder / "nginx.conf").write_text(
            f"{user} daemon off; pid pid; error_log stderr; worker_processes auto; events {{}}"
            f" http {{ access_log off; {temporary} {http_block} }}"
        )
        return self.start()

    def command(self):
        return ["nginx", "-p", self.folder, "-e", "stderr", "-c", "nginx.conf"]


class Http:
    """One keep-alive connection that never follows a redirect."""

    def __init__(self, port, timeout=600):
        self.connection = http.client.HTTPConnection("127.0.0.1", port, timeout=timeout)

    def send(self, method, path, body=None, headers=None):
        try:
            self.connection.request(method, path, body, headers or {})
            response = self.connection.getresponse()
            response.body = response.read()
            return response
        except (OSError, http.client.HTTPException):
            self.connection.close()
            raise

    def api(self, method, path, body=None):
        headers = {"Authorization": f"Bearer {ADMIN_KEY}", "Content-Type": "application/json"}
        response = self.send(method, path, body and json.dumps(body), headers)
        if response.status >= 300:
            raise RuntimeError(f"{method} {path}: {response.status} {response.body}")
        return json.loads(response.body) if "json" in response.getheader("Content-Type", "") else response.body


class Enlace(Server):
    """The packaged jar, as in production: with a base URL, so that the API needs a key."""

    jar = ROOT / "target/enlace.jar"

    def __init__(self, stack, postgres_url, redis=None, **settings):
        super().__init__(stack)
        self.settings = {
            "SERVER_PORT": str(self.port),
            "SERVER_ADDRESS": "127.0.0.1",
            "ENLACE_BASE_URL": "https://go.example",
            "ENLACE_ADMIN_KEY": ADMIN_KEY,
            "ENLACE_SERVER_WARM_UP": "0",
            "SPRING_DATASOURCE_URL": postgres_url,
            "SPRING_DATASOURCE_USERNAME": "enlace",
            **({"SPRING_DATA_REDIS_URL": f"redis://127.0.0.1:{redis.port}"} if redis else {}),
            **settings,
        }

    def command(self):
        java = Path(os.environ["JAVA_HOME"], "bin/java") if "JAVA_HOME" in os.environ else "java"
        return [java, "-Xmx256m", *shlex.split(os.environ.get("JAVA_OPTS", "")), "-jar", self.jar]

    def is_ready(self):
        return Http(self.port, 5).send("GET", "/actuator/health/readiness").status == 200

    def api(self, method, path, body=None):
        return Http(self.port).api(method, path, body)

    def settle(self, postgres):
        """Waits until every click is in its total and its rollup. The first release has no inbox."""
        inbox = postgres.sql("select to_regclass('click_inbox')")
        for _ in range(600):
            time.sleep(1)
            if not self.metric("enlace_clicks_pending") + self.metric("enlace_click_details_pending") and not (inbox and postgres.sql("select 1 from click_inbox limit 1")):
                return
        raise TimeoutError("the clicks were not merged")

    def metric(self, name, *labels):
        lines = self.api("GET", "/actuator/prometheus").decode().splitlines()
        chosen = [line for line in lines if line.startswith((name + "{", name + " ")) and all(f'"{label}"' in line for label in labels)]
        if not chosen:
            raise LookupError(f"no metric {name} {labels}")
        return sum(float(line.rsplit(" ", 1)[1]) for line in chosen)

"""The servers that only the drills need."""

import signal

from stack import ROOT, UNPRIVILEGED, Nginx, Postgres, Server, free_port, run


class Standby(Postgres):
    def follow(self, primary):
        """Becomes the primary's synchronous standby."""
        run(*UNPRIVILEGED, "pg_basebackup", *primary.login, "-D", self.data, "-R", "-c", "fast")
        self.start()
        primary.sql("alter system set synchronous_standby_names = '*'")
        primary.sql("select pg_reload_conf()")
        return self


class PgBouncer(Server):
    def __init__(self, stack, postgres):
        super().__init__(stack)
        self.url = f"jdbc:postgresql://127.0.0.1:{self.port}/postgres?prepareThreshold=0"
        (self.folder / "users").write_text('"enlace" ""\n')
        (self.folder / "pgbouncer.ini").write_text(
            f"[databases]\npostgres = host=127.0.0.1 port={postgres.port}\n[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {self.port}\n"
            "unix_socket_dir =\nauth_type = trust\nauth_file = users\npool_mode = transaction\ndefault_pool_size = 10\n"
            "server_round_robin = 1\nignore_startup_parameters = extra_float_digits\n"
        )

    def command(self):
        return [*UNPRIVILEGED, "pgbouncer", "pgbouncer.ini"]


class Kafka(Server):
    """The broker from the Maven artefacts that the tests use."""

    stop_signal = signal.SIGKILL

    def __init__(self, stack):
        super().__init__(stack)
        paths = self.folder / "classpath"
        run(ROOT / "mvnw", "-B", "-q", "dependency:build-classpath", f"-Dmdep.outputFile={paths}", cwd=ROOT)
        self.java = ["java", "-XX:TieredStopAtLevel=1", "-Xmx384m", "-cp", paths.read_text()]
        settings = (ROOT / "src/test/resources/kafka.properties").read_text()
        (self.folder / "broker.properties").write_text(settings.replace("BROKER_PORT", str(self.port)).replace("CONTROLLER_PORT", str(free_port())))
        (self.folder / "logback.xml").write_text("<configuration><root level='off'/></configuration>")
        run(*self.java, "kafka.tools.StorageTool", "format", "-t", "ZW5sYWNlLXRlc3RzLTAwMQ", "-c", "broker.properties", cwd=self.folder)

    def command(self):
        return [*self.java, "-Dlogback.configurationFile=logback.xml", "kafka.Kafka", "broker.properties"]


class Prometheus(Server):
    def scrape(self, node, key):
        (self.folder / "prometheus.yml").write_text(
            f"global: {{scrape_interval: 1s, evaluation_interval: 1s}}\nrule_files: ['{ROOT / 'ops/alerts.yml'}']\n"
            f"scrape_configs: [{{job_name: enlace, metrics_path: /actuator/prometheus, authorization: {{credentials: {key}}},"
            f" static_configs: [{{targets: ['127.0.0.1:{node.port}']}}]}}]\n"
        )
        return self.start()

    def command(self):
        return ["prometheus", "--config.file=prometheus.yml", "--storage.tsdb.path=data", f"--web.listen-address=127.0.0.1:{self.port}"]


def front(stack, first, second):
    """nginx with the configuration that operators are given."""
    nginx = Nginx(stack)
    text = (ROOT / "ops/nginx.conf").read_text().replace("listen 80;", f"listen 127.0.0.1:{nginx.port};")
    return nginx.serve(text.replace(":8081 ", f":{first.port} ").replace(":8082 ", f":{second.port} "))

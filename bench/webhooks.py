"""What a webhook costs the creation of links."""

import time
from statistics import median

from load import creations, report
from speed import ROUNDS, SECONDS, WARM_UP, spread
from stack import Enlace, Nginx, Postgres, Stack, until


def webhooks(stack: Stack) -> None:
    """Alternates rounds with the webhook on and off. Its receiver is nginx, on the same cores."""
    postgres, receiver = Postgres(stack).create(), Nginx(stack)
    receiver.serve(f"keepalive_requests 100000000; server {{ listen 127.0.0.1:{receiver.port}; return 204; }}")
    node = Enlace(stack, postgres.url, ENLACE_WEBHOOKS_ALLOW_PRIVATE="true").start()
    path = f"/api/webhooks/{node.api('POST', '/api/webhooks', {'url': f'http://127.0.0.1:{receiver.port}/'})['id']}"

    def measure(seconds: int, on: bool) -> tuple[float, int, float]:
        """The rate, the events that were waiting at the end, and the seconds until none was."""
        node.api("PATCH", path, {"disabled": not on})
        load = creations(node.port, seconds)
        assert not load.errors
        ended, waiting = time.monotonic(), node.api("GET", path)["waiting"]
        until(lambda: not node.api("GET", path)["waiting"])
        drained = time.monotonic() - ended
        until(lambda: int(postgres.sql("select count(*) from webhook_messages")) <= 1000)
        return load.rate, waiting, drained

    for on in (True, False, True):
        measure(WARM_UP, on)
    rounds = [(measure(SECONDS, False), measure(SECONDS, True)) for _ in range(ROUNDS)]
    ratios = [on[0] / off[0] for off, on in rounds]
    report("creations with a webhook", f"{median(on[0] for _, on in rounds):,.0f}/s, {spread(ratios)} of the rate without", median(ratios) >= 0.8)
    report("  events left at the end", f"{median(on[1] for _, on in rounds):,.0f}, delivered in {median(on[2] for _, on in rounds):.1f} s more")

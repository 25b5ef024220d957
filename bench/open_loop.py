"""Sends requests at fixed rates whatever the answers do, so that a stall shows in every request that it delays."""

import itertools
import selectors
import socket
import time
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field

MOST_CONNECTIONS = 2000
LAST_ANSWERS_SECONDS = 10


@dataclass
class Stream:
    """One kind of request. `times` gets each right answer's milliseconds since its request was due."""

    requests: Iterator[bytes]
    rate: int
    status: int
    sent: int = 0
    times: list[float] = field(default_factory=list)

    def percentile(self, share: float) -> float:
        """A request without the right answer counts as infinitely slow."""
        place = min(int(share * self.sent), self.sent - 1)
        return sorted(self.times)[place] if place < len(self.times) else float("inf")

    def __str__(self) -> str:
        return (f"{self.rate:,}/s, median {self.percentile(0.5):.1f} ms, p99 {self.percentile(0.99):.1f} ms,"
                f" worst {self.percentile(1):.0f} ms, {self.sent - len(self.times)} failed")


@dataclass
class Exchange:
    stream: Stream
    due: float
    answer: bytes = b""

    def is_whole(self) -> bool:
        head, blank, body = self.answer.partition(b"\r\n\r\n")
        _, named, rest = head.lower().partition(b"content-length: ")
        return bool(blank) and (len(body) >= int(rest.split(b"\r")[0]) if named else body.endswith(b"0\r\n\r\n"))


def visits(codes: list[str], rate: int) -> Stream:
    agent = "Mozilla/5.0 (X11; Linux x86_64; rv:109.0) Gecko/20100101 Firefox/128.0"
    return Stream(itertools.cycle([f"GET /{code} HTTP/1.1\r\nHost: localhost\r\nUser-Agent: {agent}\r\n\r\n".encode() for code in codes]), rate, 302)


def creations(key: str, rate: int) -> Stream:
    bodies = (f'{{"long_url": "https://example.com/new/{n}"}}' for n in itertools.count())
    head = f"POST /urls HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer {key}\r\nContent-Type: application/json\r\n"
    return Stream((f"{head}Content-Length: {len(body)}\r\n\r\n{body}".encode() for body in bodies), rate, 201)


def run(port: int, seconds: float, *streams: Stream) -> None:
    """A request that finds every connection busy opens another."""
    free: deque[socket.socket] = deque()
    busy: dict[socket.socket, Exchange] = {}
    with selectors.DefaultSelector() as ready:

        def send(stream: Stream, due: float) -> None:
            if not free and len(busy) < MOST_CONNECTIONS:
                free.append(socket.create_connection(("127.0.0.1", port)))
                ready.register(free[-1], selectors.EVENT_READ, free[-1])
            if free:
                connection = free.pop()
                busy[connection] = Exchange(stream, due)
                connection.sendall(next(stream.requests))

        def receive(connection: socket.socket) -> None:
            try:
                data = connection.recv(65536)
            except OSError:
                data = b""
            if not data:
                ready.unregister(connection)
                connection.close()
                if not busy.pop(connection, None):
                    free.remove(connection)
                return
            exchange = busy[connection]
            exchange.answer += data
            if exchange.is_whole():
                free.append(connection)
                del busy[connection]
                if int(exchange.answer[9:12]) == exchange.stream.status:
                    exchange.stream.times.append(1000 * (time.monotonic() - exchange.due))

        began = time.monotonic()
        while (elapsed := time.monotonic() - began) < seconds or (busy and elapsed < seconds + LAST_ANSWERS_SECONDS):
            for stream in streams:
                while stream.sent < min(elapsed, seconds) * stream.rate:
                    send(stream, began + stream.sent / stream.rate)
                    stream.sent += 1
            for key, _ in ready.select(0.001):
                receive(key.data)
    for connection in [*free, *busy]:
        connection.close()

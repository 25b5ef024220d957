"""Steady creations, edits and visits, and the verdict on every answer that they got."""

import contextlib
import http.client
import random
import threading
import time
import uuid
from collections import namedtuple
from dataclasses import dataclass

from stack import Http, until

GONE = "gone"
Visit = namedtuple("Visit", "code began ended status location")
Verdict = namedtuple("Verdict", "visits lost wrong false_404 hot_failed delay clicks_lost clicks_extra")
FAILURES = (OSError, RuntimeError, http.client.HTTPException)


@dataclass
class State:
    """What a link was asked to do. Without an acknowledgement it may or may not have happened."""

    answer: str
    sent: float
    acknowledged: float = None
    twice: bool = False


def new_url():
    return f"https://example.com/{uuid.uuid4()}"


class Traffic:
    """One drill's links and the record of what was asked and answered."""

    def __init__(self, port):
        self.port, self.states, self.codes, self.visits, self.changed = port, {}, [], [], []
        self.stopping = threading.Event()
        http = Http(port)
        self.hot = [self.create(http) for _ in range(10)]
        self.editable = [self.create(http) for _ in range(20)]
        for code in self.hot * 4:
            self.visit(http, code)
        jobs = [(self.create_and_visit, 0.1), (self.edit, 0.15), (self.visit_any, 0.02), *[(self.visit_changed, 0.02)] * 2, *[(self.visit_hot, 0.02)] * 4]
        self.threads = [threading.Thread(target=self.repeat, args=job, daemon=True) for job in jobs]
        for thread in self.threads:
            thread.start()

    def repeat(self, job, pause):
        http = Http(self.port, 20)
        while not self.stopping.wait(pause):
            with contextlib.suppress(*FAILURES):
                job(http)

    def create(self, http):
        state = State(new_url(), time.monotonic())
        code = http.api("POST", "/urls", {"long_url": state.answer})["short_code"]
        state.acknowledged = time.monotonic()
        # A code that is given out twice shows as a lost link.
        self.states.setdefault(code, [state])
        self.codes.append(code)
        self.states[code][0].twice = self.states[code][0] is not state
        return code

    def create_and_visit(self, http):
        self.visit(http, self.create(http))

    def edit(self, http):
        code = random.choice(self.editable)
        state = State(random.choice([GONE, new_url()]), time.monotonic())
        self.states[code].append(state)
        try:
            http.api("PATCH", "/urls/" + code, {"disabled": True} if state.answer == GONE else {"disabled": False, "long_url": state.answer})
        except FAILURES:
            # It may still be applied, at any time, so nothing later could be told from it.
            self.editable.remove(code)
            self.editable.append(self.codes[-1])
            raise
        state.acknowledged = time.monotonic()
        self.changed.append(code)

    def visit(self, http, code):
        began, status, location = time.monotonic(), 0, None
        with contextlib.suppress(*FAILURES):
            response = http.send("GET", "/" + code)
            status, location = response.status, response.getheader("Location")
        self.visits.append(Visit(code, began, time.monotonic(), status, location))

    def visit_hot(self, http):
        self.visit(http, random.choice(self.hot))

    def visit_any(self, http):
        self.visit(http, random.choice(self.codes))

    def visit_changed(self, http):
        self.visit(http, random.choice(self.changed[-3:] or self.editable))

    def staleness(self, visit):
        """Seconds since the answer was outdated, or None if the link was never meant to give it."""
        states, answer = self.states[visit.code], GONE if visit.status == 410 else visit.location
        matches = [i for i, state in enumerate(states) if state.answer == answer and state.sent <= visit.ended]
        if not matches:
            return None
        return max([0, *(visit.began - later.acknowledged for later in states[matches[-1] + 1 :] if later.acknowledged)])

    def is_kept(self, http, code):
        states = self.states[code]
        try:
            link = http.api("GET", "/urls/" + code)
        except RuntimeError as refusal:
            if ": 404 " not in str(refusal):
                raise
            return False
        last = max(i for i, state in enumerate(states) if state.acknowledged)
        return not states[0].twice and (GONE if link["disabled"] else link["long_url"]) in [state.answer for state in states[last:]]

    def verdict(self):
        self.stopping.set()
        for thread in self.threads:
            thread.join()
        http = Http(self.port)
        lost = sum(not until(lambda: [self.is_kept(http, code)])[0] for code in self.states)
        ages = [self.staleness(visit) for visit in self.visits if visit.status in (302, 410)]
        hot = [visit for visit in self.visits if visit.code in self.hot]
        served = sum(visit.status == 302 for visit in hot)

        def stored():
            return sum(http.api("GET", f"/urls/{code}/stats")["clicks"] for code in self.hot)

        with contextlib.suppress(TimeoutError):
            until(lambda: stored() >= served, 25)
        time.sleep(2)
        surplus = stored() - served
        return Verdict(
            len(self.visits), lost, ages.count(None), sum(visit.status == 404 for visit in self.visits), len(hot) - served,
            max(age or 0 for age in ages), max(0, -surplus), max(0, surplus),
        )

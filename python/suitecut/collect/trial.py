"""Runs some tests in a forked process, within limits, and tells how each ended."""

import gc
import json
import os
import select
from collections.abc import Callable, Iterator
from typing import Any, NoReturn

import pytest

from . import processes
from .channel import Channel
from .instrumenting import Event
from .job import Job, as_line, name_of
from .outcomes import outcome_of
from .stopwatch import processor_seconds, wall_seconds

# For compiling the mutant, which no test is to blame for.
_SECONDS_TO_START = 120.0


class Trials:
    def __init__(self, job: Job, events: list[Event]) -> None:
        self.is_ready = False
        self.uncollected: list[str] = []
        self.reports: list[pytest.TestReport] = []
        self._known = dict.fromkeys(job.tests)
        self._events = events
        self._items: dict[str, list[pytest.Item]] = {}
        self._own_children: set[int] = set()

    def get_ready(self, session: pytest.Session, channel: Channel) -> None:
        self._session, self._channel, self.is_ready = session, channel, True
        for item in session.items:
            self._items.setdefault(name_of(item), []).append(item)
        self._working = os.getcwd()
        self._events.clear()
        processes.adopt_orphans()
        self._own_children = processes.children()
        gc.freeze()

    def run(self, request: dict[str, Any], switch_on: Callable[[], bool]) -> list[dict[str, Any]] | None:
        """A step for each test, up to the one that ended the run. `None` if the mutant could not be switched on."""
        reading, writing = os.pipe()
        if not (pid := processes.fork()):
            os.close(reading)
            self._be_the_trial(request, switch_on, writing)
        os.close(writing)
        limits = [_SECONDS_TO_START, *(test["wall_seconds"] for test in request["tests"])]
        heard = list(_messages(reading, limits))
        is_out_of_time = processes.end(pid) or heard[-1:] == [None]
        os.close(reading)
        processes.end_children(but=self._own_children)
        if heard[:1] != [True]:
            return None
        steps = [step for step in heard[1:] if step]
        is_stopped = request["stops_at_failure"] and steps and steps[-1]["ending"] == "failed"
        if len(steps) < len(request["tests"]) and not is_stopped:
            steps.append({"ending": "hung" if is_out_of_time else "crashed"})
        return steps

    def _be_the_trial(self, request: dict[str, Any], switch_on: Callable[[], bool], pipe: int) -> NoReturn:
        try:
            self._channel.close()
            # The last trial may have removed this folder, which has been made again since.
            os.chdir(self._working)
            # The session sees the end of the pipe only if no process that a test forks has it too.
            nowhere = os.open(os.devnull, os.O_WRONLY)
            os.register_at_fork(after_in_child=lambda: os.dup2(nowhere, pipe, inheritable=False))
            with open(pipe, "wb") as out:
                is_on = switch_on()
                for message in self._steps(request) if is_on else ():
                    out.write(as_line(message))
                    out.flush()
                # After a failure, so that no fixture leaves a server or a lock behind.
                self._session._setupstate.teardown_exact(None)
        finally:
            os._exit(0)

    def _steps(self, request: dict[str, Any]) -> Iterator[object]:
        tests = request["tests"]
        lists = [self._items.get(test["name"]) or self._renamed(test["name"]) for test in tests]
        yield True
        for position, (test, items) in enumerate(zip(tests, lists, strict=True)):
            following = next((each[0] for each in lists[position + 1 :] if each), None)
            processes.allow(test["processor_seconds"])
            wall, processor = wall_seconds(), processor_seconds()
            ending = self._ending(test["name"], items, following)
            seconds = max(wall_seconds() - wall, processor_seconds() - processor)
            yield {"ending": ending, "seconds": seconds, "events": self._events}
            self._events.clear()
            if ending == "failed" and request["stops_at_failure"]:
                return

    def _renamed(self, name: str) -> list[pytest.Item]:
        """A mutant at import may change the parameters of a test, and so its id."""
        start = name.partition("[")[0] + "["
        old, new = ([other for other in names if other.startswith(start)] for names in (self._known, self._items))
        if name in old and len(old) == len(new) and new[old.index(name)] not in self._known:
            return self._items[new[old.index(name)]]
        # Where several cases are gone, nothing tells which of them a new one stands for.
        is_only = [other for other in old if other not in self._items] == [name]
        return [item for other in new if is_only and other not in self._known for item in self._items[other]]

    def _ending(self, name: str, items: list[pytest.Item], following: pytest.Item | None) -> str:
        if not items:
            scopes = tuple(scope + mark for scope in self.uncollected for mark in ("::", "/"))
            return "failed" if name.startswith(scopes) or {"", "."} & set(self.uncollected) else "not-run"
        self.reports.clear()
        for item, after in zip(items, [*items[1:], following], strict=True):
            item.config.hook.pytest_runtest_protocol(item=item, nextitem=after)
        outcome = outcome_of(self.reports)
        return outcome if outcome in ("passed", "failed") else "not-run"


def _messages(pipe: int, limits: list[float]) -> Iterator[Any]:
    """Up to the end of the pipe. The last is `None` if the next took too long."""
    count, unread = 0, bytearray()
    waiting = select.poll()
    waiting.register(pipe, select.POLLIN)
    while waiting.poll(1000 * limits[min(count, len(limits) - 1)]):
        if not (more := os.read(pipe, 1 << 16)):
            return
        *lines, unread = (unread + more).split(b"\n")
        count += len(lines)
        yield from map(json.loads, lines)
    yield None

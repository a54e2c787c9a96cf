"""Time that is a test's own, and time that is not."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

# Libraries that freeze time replace the functions wherever a module has them under a name.
_CLOCKS = (time.perf_counter, time.process_time, time.time)


def wall_seconds() -> float:
    return _CLOCKS[0]()


def processor_seconds() -> float:
    return _CLOCKS[1]()


def calendar_seconds() -> float:
    return _CLOCKS[2]()


class Stopwatch:
    def __init__(self) -> None:
        # What measuring itself has taken.
        self.overhead = 0.0
        self._set_aside = 0.0

    def now(self) -> float:
        """It stands still during what is set aside."""
        return wall_seconds() - self._set_aside

    @contextmanager
    def aside(self, account: Callable[[float], None] | None = None) -> Iterator[None]:
        """With no account, the time is overhead."""
        start = self.now()
        try:
            yield
        finally:
            seconds = self.now() - start
            self._set_aside += seconds
            if account:
                account(seconds)
            else:
                self.overhead += seconds

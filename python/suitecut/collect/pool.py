"""Forks a worker for each run, a few at a time, and makes sure that each one ends."""

import os
import select
import shutil
import signal
import sys
import time
import traceback
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import NoReturn

from .job import Job

# What a worker sends: one letter when it has its tests, and one for each of them.
READY, NEEDS_IMPORT, PASSED, FAILED, ABSENT = "r", "i", "p", "f", "a"
# What the pool notes for the step at which a worker ended without a word.
HUNG, CRASHED = "h", "c"
POLL_SECONDS = 0.1
INTERRUPTED = 130


@dataclass
class Run:
    # Its position in the job. `None` runs the tests as they are.
    mutant: int | None
    tests: list[int]
    stops_at_failure: bool
    # What getting ready and then each test took with no mutant.
    seconds: list[float]
    # Set by the pool: the folder or file of tests that the worker was loading last.
    scope: str = ""


# Asks for runs, and gets the letters of each.
Trial = Generator[Run, str, None]


@dataclass
class Assignment:
    """What a worker is given."""

    run: Run
    pipe: int
    folder: str

    @property
    def scope_file(self) -> Path:
        return Path(self.folder, ".scope")


@dataclass
class _Worker:
    trial: Trial
    assignment: Assignment
    pid: int
    letters: str = ""
    heard_at: float = field(default_factory=time.monotonic)

    def is_late(self) -> bool:
        seconds = self.assignment.run.seconds
        return time.monotonic() - self.heard_at > wall_limit(seconds[min(len(self.letters), len(seconds) - 1)])


def cpu_limit(seconds: float) -> float:
    return 0.2 + 5 * seconds


def wall_limit(seconds: float) -> float:
    """Far looser, so that a busy machine does not kill a mutant."""
    return 5 + 15 * seconds


def serve(job: Job, trials: Iterator[Trial | None]) -> Assignment:
    """Returns only in a worker. This process exits when the trials are over."""
    handlers = {each: signal.signal(each, signal.default_int_handler) for each in (signal.SIGINT, signal.SIGTERM)}
    workers: dict[int, _Worker] = {}
    code = 1
    try:
        if assignment := _loop(job, trials, workers):
            for number, handler in handlers.items():
                signal.signal(number, handler or signal.SIG_DFL)
            return assignment
        code = 0
    except KeyboardInterrupt:
        code = INTERRUPTED
    except Exception:  # noqa: BLE001
        job.report({"fault": traceback.format_exc().strip().splitlines()[-1]})
    _exit(workers, code)


def _exit(workers: dict[int, _Worker], code: int) -> NoReturn:
    for each in signal.SIGINT, signal.SIGTERM:
        signal.signal(each, signal.SIG_IGN)
    for worker in workers.values():
        _end(worker)
    # pytest would go on to write its reports, of a run that never was.
    os._exit(code)


def _loop(job: Job, trials: Iterator[Trial | None], workers: dict[int, _Worker]) -> Assignment | None:
    answered: list[tuple[Trial, str | None]] = []
    while True:
        while len(workers) < job.workers:
            trial, letters = answered.pop() if answered else (next(trials, None), None)
            if trial is None:
                break
            with suppress(StopIteration):
                if assignment := _fork(job, trial, next(trial) if letters is None else trial.send(letters), workers):
                    return assignment
        if not workers:
            return None
        # This raises once the program has been killed.
        os.kill(job.program, 0)
        readable = select.select(list(workers), [], [], POLL_SECONDS)[0]
        for pipe, worker in list(workers.items()):
            if (outcome := _listen(worker, pipe in readable)) is not None:
                del workers[pipe]
                answered.append((worker.trial, outcome))


def _fork(job: Job, trial: Trial, run: Run, workers: dict[int, _Worker]) -> Assignment | None:
    reading, writing = os.pipe()
    sys.stdout.flush()
    sys.stderr.flush()
    pid = os.fork()
    folder = os.path.join(job.folder, str(pid or os.getpid()))
    # On both sides, since either may come first.
    with suppress(OSError):
        os.setpgid(pid, 0)
    if pid == 0:
        for pipe in [reading, *workers]:
            os.close(pipe)
        return Assignment(run, writing, folder)
    os.close(writing)
    workers[reading] = _Worker(trial, Assignment(run, reading, folder), pid)
    return None


def _listen(worker: _Worker, is_readable: bool) -> str | None:
    """All its letters once it is over. The last is `HUNG` or `CRASHED`, and beyond the run if it was whole."""
    if is_readable and (letters := os.read(worker.assignment.pipe, 1 << 16)):
        worker.letters += letters.decode("ascii", "replace")
        worker.heard_at = time.monotonic()
        return None
    if not is_readable and not worker.is_late():
        return None
    status = _end(worker)
    is_out_of_time = not is_readable or (os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGPROF)
    return worker.letters + (HUNG if is_out_of_time else CRASHED)


def _end(worker: _Worker) -> int:
    with suppress(OSError):
        os.killpg(worker.pid, signal.SIGKILL)
    with suppress(OSError):
        os.kill(worker.pid, signal.SIGKILL)
    status = os.waitpid(worker.pid, 0)[1]
    os.close(worker.assignment.pipe)
    with suppress(OSError):
        worker.assignment.run.scope = os.fsdecode(worker.assignment.scope_file.read_bytes())
    shutil.rmtree(worker.assignment.folder, ignore_errors=True)
    return status

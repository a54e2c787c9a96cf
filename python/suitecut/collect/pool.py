"""Forks a worker for each run, a few at a time, and makes sure that each one ends."""

import os
import pickle
import select
import shutil
import signal
import sys
import time
import traceback
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path
from typing import NoReturn

from .job import Job

# What a worker sends: one letter when it has its tests, and one for each of them.
READY, NEEDS_IMPORT, PASSED, FAILED, ABSENT = "r", "i", "p", "f", "a"
# What the pool notes for the step at which a worker ended without a word.
HUNG, CRASHED = "h", "c"
# A cold worker has collected at some cost, so it forks each run, and then waits for its mutant's next one.
WAITING = "w"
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
    # Carries the further runs of a cold worker.
    orders: int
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


def ran_out_of_time(status: int) -> bool:
    return os.WIFSIGNALED(status) and os.WTERMSIG(status) == signal.SIGPROF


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
    begun: list[tuple[Trial, Run]] = []
    while True:
        while len(workers) < job.workers and (due := _next_run(begun, trials)):
            if assignment := _fork(job, *due, workers):
                return assignment
        if not workers:
            return None
        # This raises once the program has been killed.
        os.kill(job.program, 0)
        readable = select.select(list(workers), [], [], POLL_SECONDS)[0]
        for pipe, worker in list(workers.items()):
            if run := _attend(worker, pipe in readable, workers):
                begun.append((worker.trial, run))


def _next_run(begun: list[tuple[Trial, Run]], trials: Iterator[Trial | None]) -> tuple[Trial, Run] | None:
    while not begun and (trial := next(trials, None)):
        begun += [(trial, run) for run in islice(trial, 1)]
    return begun.pop() if begun else None


def _attend(worker: _Worker, is_readable: bool, workers: dict[int, _Worker]) -> Run | None:
    """Ends the worker if it is done or late. Returns its trial's next run, if that needs a new worker."""
    if is_readable and _hear(worker):
        return _reuse(worker, workers) if worker.letters.endswith(WAITING) else None
    if not is_readable and not worker.is_late():
        return None
    is_out_of_time = ran_out_of_time(_end(workers.pop(worker.assignment.pipe))) or not is_readable
    return _answer(worker, HUNG if is_out_of_time else CRASHED)


def _reuse(worker: _Worker, workers: dict[int, _Worker]) -> Run | None:
    """Gives a waiting worker its trial's next run. If it cannot take that, ends it and returns the run."""
    run = _answer(worker, CRASHED)
    if run and run.mutant == worker.assignment.run.mutant and _order(worker, run):
        return None
    _end(workers.pop(worker.assignment.pipe))
    return run


def _fork(job: Job, trial: Trial, run: Run, workers: dict[int, _Worker]) -> Assignment | None:
    reading, writing = os.pipe()
    orders, ordering = os.pipe()
    sys.stdout.flush()
    sys.stderr.flush()
    pid = os.fork()
    folder = os.path.join(job.folder, str(pid or os.getpid()))
    # On both sides, since either may come first.
    with suppress(OSError):
        os.setpgid(pid, 0)
    if pid == 0:
        for pipe in [reading, ordering, *workers, *(each.assignment.orders for each in workers.values())]:
            os.close(pipe)
        return Assignment(run, writing, orders, folder)
    os.close(writing)
    os.close(orders)
    workers[reading] = _Worker(trial, Assignment(run, reading, ordering, folder), pid)
    return None


def _hear(worker: _Worker) -> bool:
    """False at the end of its pipe."""
    letters = os.read(worker.assignment.pipe, 1 << 16)
    worker.letters += letters.decode("ascii", "replace")
    worker.heard_at = time.monotonic()
    return bool(letters)


def _answer(worker: _Worker, last: str) -> Run | None:
    """Gives a trial its letters, for its next run. The `last` lies beyond a run that was whole."""
    try:
        return worker.trial.send(worker.letters.removesuffix(WAITING) + last)
    except StopIteration:
        return None


def _order(worker: _Worker, run: Run) -> bool:
    worker.assignment.run, worker.letters = run, ""
    try:
        with open(worker.assignment.orders, "wb", closefd=False) as orders:
            pickle.dump(run, orders)
    except BrokenPipeError:
        return False
    return True


def _end(worker: _Worker) -> int:
    with suppress(OSError):
        os.killpg(worker.pid, signal.SIGKILL)
    with suppress(OSError):
        os.kill(worker.pid, signal.SIGKILL)
    status = os.waitpid(worker.pid, 0)[1]
    os.close(worker.assignment.pipe)
    os.close(worker.assignment.orders)
    with suppress(OSError):
        worker.assignment.run.scope = os.fsdecode(worker.assignment.scope_file.read_bytes())
    shutil.rmtree(worker.assignment.folder, ignore_errors=True)
    return status

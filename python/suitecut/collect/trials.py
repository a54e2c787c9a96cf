"""Which tests run on which mutant, and what their failures prove."""

import time
from collections.abc import Generator, Iterator

from .job import Job
from .pool import ABSENT, CRASHED, FAILED, HUNG, NEEDS_IMPORT, PASSED, READY, Run, Trial

_FATES = {FAILED: "killed", HUNG: "timed-out", CRASHED: "crashed"}
# For getting ready, until that has been timed.
_LONGEST_START = 600.0


class Trials:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._start_seconds = _LONGEST_START
        # A test that has killed joins the kept ones, so that kills gather on few tests.
        self._kept = {test for test, facts in enumerate(job.tests) if facts["is_kept"]}
        self._by_time = sorted(range(len(job.tests)), key=lambda test: job.tests[test]["seconds"])
        self._is_sound = False

    def _run(self, mutant: int | None, tests: list[int], stops_at_failure: bool = True) -> Run:
        seconds = [self._start_seconds, *(self._job.tests[test]["seconds"] for test in tests)]
        return Run(mutant, tests, stops_at_failure, seconds)

    def each_test_alone(self) -> Iterator[Trial]:
        def alone(test: int) -> Trial:
            letters = yield self._run(None, [test])
            self._job.report({"alone": {"name": self._job.tests[test]["name"], "passed": letters[1:2] == PASSED}})

        return map(alone, range(len(self._job.tests)))

    def each_mutant(self) -> Iterator[Trial | None]:
        """`None` while the others have to wait for the control."""
        yield self._control()
        while not self._is_sound:
            yield None
        yield from map(self._confirm, range(len(self._job.mutants)))

    def _control(self) -> Trial:
        """If no worker could pass a test, every mutant would look killed."""
        start = time.monotonic()
        letters = yield self._run(None, self._by_time[:1])
        if not letters.startswith(READY + PASSED):
            raise RuntimeError(f"{self._job.tests[self._by_time[0]]['name']} does not pass in a worker with no mutant")
        self._start_seconds, self._is_sound = time.monotonic() - start + 0.5, True

    def _confirm(self, mutant: int) -> Trial:
        mask = bin(int(self._job.mutants[mutant]["tests"], 16))[:1:-1].ljust(len(self._by_time), "0")
        tests = sorted((test for test in self._by_time if mask[test] == "1"), key=lambda test: test not in self._kept)
        killers: dict[int, str] = {}
        unnamed = None
        while tests and (self._job.all_killers or not killers):
            letters = yield self._run(mutant, tests, not self._job.all_killers)
            if letters[0] == NEEDS_IMPORT:
                return
            if letters[0] != READY:
                # The import itself fails or hangs, whichever test is asked for.
                killers = dict.fromkeys(tests if self._job.all_killers else tests[:1], letters[0])
                break
            answers = letters[1 : len(tests) + 1]
            for position, letter in enumerate(answers):
                if letter in (PASSED, ABSENT):
                    continue
                if self._job.all_killers:
                    killers[tests[position]] = letter
                    continue
                is_own, is_real = yield from self._blame(mutant, tests[: position + 1], letter)
                if is_own:
                    killers[tests[position]] = letter
                unnamed = letter if is_real else unnamed
                answers = answers[: position + 1]
                break
            tests = tests[len(answers) :]
        self._kept.update(() if self._job.all_killers else killers)
        fate = FAILED if FAILED in killers.values() else next(iter(killers.values()), unnamed)
        verdict = {
            "label": self._job.mutants[mutant]["label"],
            "fate": _FATES.get(fate or "", "survived"),
            "killers": [self._job.tests[test]["name"] for test in killers],
        }
        self._job.report({"verdict": verdict})

    def _blame(self, mutant: int, tests: list[int], letter: str) -> Generator[Run, str, tuple[bool, bool]]:
        """Whether the last test kills alone, as it must in a reduced suite; and whether the mutant is the cause."""
        if len(tests) == 1 or (yield self._run(mutant, tests[-1:]))[1:2] not in (PASSED, ABSENT):
            return True, True
        letters = yield self._run(None, tests)
        return False, letter == FAILED and set(letters[1 : len(tests) + 1]) == {PASSED}

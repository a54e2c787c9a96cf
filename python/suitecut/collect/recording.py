"""The pytest hooks that record each test's hits, outcome and duration."""

import os
import sys
from collections.abc import Generator
from contextlib import ExitStack
from typing import Any

import pytest

from .caches import Caches
from .job import Job, name_of
from .measuring import Measuring
from .sites import Hits

_OUTCOMES = ["passed", "skipped", "failed"]


class Recording:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._measuring = Measuring(job.sources)
        self._measuring.events += [{"early": name} for name in self._measuring.importer.forget_earlier_imports()]
        self._measuring.importer.install()
        self._caches = Caches(self._measuring.importer)
        # What the fixtures that outlive a test hit while they were set up.
        self._fixtures: dict[pytest.FixtureDef[Any], Hits] = {}
        self._users: dict[pytest.FixtureDef[Any], list[str]] = {}
        self._teardowns: dict[pytest.FixtureDef[Any], ExitStack] = {}
        self._reports: list[pytest.TestReport] = []
        self._test = Hits()

    def _report(self, *events: dict[str, Any]) -> None:
        self._job.report(*self._measuring.events, *events)
        self._measuring.events.clear()

    def pytest_sessionstart(self, session: pytest.Session) -> None:
        if not hasattr(session.config, "workerinput"):
            self._report({"session": os.getpid()})

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._report({"uncollected": report.nodeid})

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        self._measuring.settle()
        self._report(
            {"collected": [name_of(item) for item in session.items]}, {"import": _encoded(self._measuring.at_import)}
        )
        self._caches.before_test()

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: "pytest.FixtureDef[Any]") -> Generator[None, object, object]:
        if fixturedef.scope == "function":
            return (yield)
        self._fixtures[fixturedef] = hits = Hits()
        try:
            with self._measuring.charging(hits):
                return (yield)
        finally:
            self._test.add(hits)
            # The last finaliser to be added is the first to run.
            fixturedef.addfinalizer(lambda: self._begin_teardown(fixturedef))

    def _begin_teardown(self, fixture: "pytest.FixtureDef[Any]") -> None:
        """It runs after whichever test comes last, but only for the fixture's users."""
        hits, users = Hits(), self._users.pop(fixture, [])
        self._teardowns[fixture] = teardown = ExitStack()
        teardown.callback(lambda: self._measuring.events.append({"shared": {"tests": users, "hits": _encoded(hits)}}))
        teardown.enter_context(self._measuring.charging(hits))

    def pytest_fixture_post_finalizer(self, fixturedef: "pytest.FixtureDef[Any]") -> None:
        if teardown := self._teardowns.pop(fixturedef, None):
            teardown.close()

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_teardown(self, item: pytest.Item) -> Generator[None, None, None]:
        # The request also knows the fixtures that the test asked for as it ran.
        used = getattr(getattr(item, "_request", None), "fixturenames", ())
        for fixture, hits in self._fixtures.items():
            if fixture.argname in used and fixture.cached_result is not None:
                self._test.add(hits)
                self._users.setdefault(fixture, []).append(name_of(item))
        return (yield)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        # pytest-xdist's controller hears of every test, but only a crash is news there.
        if not hasattr(report, "node"):
            self._reports.append(report)
        elif report.when not in ("setup", "call", "teardown"):
            self._report({"test": {"name": name_of(report), "outcome": "failed"}})

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self._test, self._reports = Hits(), []
        self._measuring.late_import = late_import = Hits()
        self._caches.before_test()
        with self._measuring.charging(self._test):
            result = yield
        outcomes = [report.outcome for report in self._reports if report.outcome in _OUTCOMES]
        test = {
            "name": name_of(item),
            "outcome": max(outcomes, key=_OUTCOMES.index, default="skipped"),
            "seconds": sum(report.duration for report in self._reports),
            "has_subprocess": self._test.has_subprocess,
            "is_cached": self._caches.have_served(),
            "hits": _encoded(self._test),
            "late_import": _encoded(late_import),
        }
        self._report({"test": test})
        return result

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        imported = [name for name in self._job.sources if name in self._measuring.importer.imported]
        if not session.config.pluginmanager.has_plugin("dsession"):
            self._measuring.add_unimported()
            files = {str(session.config.inipath), *(str(item.path) for item in session.items)}
            fingerprint = f"{sys.version} {self._measuring.fingerprint(session.config.rootpath, files)}"
            self._report({"end": {"imported": imported, "fingerprint": fingerprint}})


def _encoded(hits: Hits) -> dict[str, tuple[str, str]]:
    return {file: (f"{mask:x}", f"{hits.sure[file]:x}") for file, mask in hits.hit.items()}

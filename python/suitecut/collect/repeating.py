"""The pytest hooks for any run after the user's own, which must leave that run's reports as they are."""

from collections.abc import Generator

import pytest

from .job import Job, name_of

_REPORTS = ["xmlpath", "htmlpath", "report_log", "json_report", "allure_report_dir", "log_file"]
# Off goes too what would spread the tests, stop early or for a person, share a folder or only cost time.
_OPTIONS: dict[str, object] = {
    **dict.fromkeys([*_REPORTS, "numprocesses", "basetemp"]),
    **dict.fromkeys(["distload", "usepdb", "trace", "stepwise", "lf", "failedfirst", "showlocals"], False),
    "dist": "no",
    "tx": [],
    "tbstyle": "no",
    "maxfail": 0,
}


class Repeating:
    def __init__(self, job: Job) -> None:
        self._job = job

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_load_initial_conftests(self, early_config: pytest.Config) -> Generator[None, None, None]:
        early_config.known_args_namespace.cov_source = []
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> Generator[None, object, object]:
        vars(config.option).update(_OPTIONS)
        return (yield)

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None, None, None]:
        yield
        if self._job.mode == "select":
            order = {name: position for position, name in enumerate(self._job.tests)}
            items[:] = sorted((item for item in items if name_of(item) in order), key=lambda it: order[name_of(it)])

"""What collection saw, which tells a test that is gone from one that this run did not look for."""

import os
from collections.abc import Generator, Iterable

import pytest

from suitecut import node_id


class Census:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        # Hooks may yet rename an item, so its id is read last.
        self._items: list[pytest.Item] = []
        self._found: set[str] = set()
        self._opened: set[str] = set()
        self._failed: set[str] = set()

    # Innermost, so as to see a file's tests before `--last-failed` filters them.
    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_make_collect_report(
        self, collector: pytest.Collector
    ) -> Generator[None, pytest.CollectReport, pytest.CollectReport]:
        report = yield
        # `--last-failed` passes other files off as empty.
        is_known = report.passed and (report.result or not self._config.getoption("lf", False))
        (self._opened if is_known else self._failed).add(collector.nodeid)
        for node in report.result:
            if isinstance(node, pytest.Item):
                self._items.append(node)
            elif "::" in node.nodeid:
                self._found.add(node.nodeid)
        return report

    def missing(self, listed: Iterable[str]) -> tuple[list[str], list[str]]:
        """The ids that match no test, and those that lie where this run did not look."""
        present = {node_id.plain(item.nodeid) for item in self._items}
        unseen = tuple(f"{scope}::" for scope in self._failed | (self._found - self._opened))
        stale: list[str] = []
        elsewhere: list[str] = []
        for name in listed:
            if name in present:
                continue
            file = node_id.file(name)
            if file in self._opened:
                is_stale = not name.startswith(unseen)
            else:
                is_stale = not os.path.exists(self._config.rootpath / file)
            (stale if is_stale else elsewhere).append(name)
        return stale, elsewhere

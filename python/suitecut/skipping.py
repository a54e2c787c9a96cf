"""Leaves uncollected the test files in which `suitecut select` chose nothing, and which cannot have gained a test."""

from __future__ import annotations

import json
from pathlib import Path

import pytest

from suitecut import digests, node_id


def idle_files(drop_file: Path, names: list[str], config: pytest.Config) -> list[str]:
    """By the file beside the list, unless the list or the project has changed since."""
    try:
        note = json.loads(Path(f"{drop_file}.idle.json").read_bytes())
        root, idle = config.rootpath / note["root"], note["idle_files"]
        is_current = all(digests.of_path(str(root / path)) == digest for path, digest in note["digests"].items())
        listed = set(names)
        files = [file for file, tests in idle.items() if all(f"{file}::{test}" in listed for test in tests)]
    # It only saves time.
    except (OSError, ValueError, LookupError, TypeError, AttributeError):
        return []
    return files if is_current and not any("::" in argument for argument in config.args) else []


class Skipping:
    def __init__(self, files: list[str], names: list[str]) -> None:
        self._files = set(files)
        self._names = names
        self.skipped: set[str] = set()

    @pytest.hookimpl(tryfirst=True)
    def pytest_make_collect_report(self, collector: pytest.Collector) -> pytest.CollectReport | None:
        # Another kind of collector, such as that of doctests, may find tests that were not measured.
        if type(collector) is not pytest.Module or collector.nodeid not in self._files:
            return None
        self.skipped.add(collector.nodeid)
        return pytest.CollectReport(collector.nodeid, "passed", None, [])

    def tests(self) -> list[str]:
        return [name for name in self._names if node_id.file(name) in self.skipped]

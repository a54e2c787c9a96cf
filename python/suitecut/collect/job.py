"""What the program asks of this run of pytest, and the way to answer."""

import json
import os
from dataclasses import dataclass
from typing import Any

import pytest

from .. import node_id

VARIABLE = "SUITECUT_JOB"


@dataclass
class Job:
    # `record`, `isolate`, `warm` or `cold`; see `src/collect/job.rs`.
    mode: str
    sources: list[str]
    # For scratch files.
    folder: str
    # The file that takes the events.
    events: str
    # The variables that were changed to load this plugin, as they were before.
    environment: dict[str, str | None]
    program: int
    workers: int
    memory_bytes: int
    all_killers: bool
    # Each with `name`, `seconds` and `is_kept`.
    tests: list[dict[str, Any]]
    # Each with `label`, `file`, `path`, and the hexadecimal mask of the `tests` that may infect it.
    mutants: list[dict[str, str]]

    @staticmethod
    def from_environment() -> "Job | None":
        if VARIABLE not in os.environ:
            return None
        with open(os.environ[VARIABLE], encoding="utf-8") as file:
            return Job(**json.load(file))

    def restore_environment(self) -> None:
        """So that a pytest which a test starts is not measured as well."""
        for name, value in self.environment.items():
            if value is None:
                os.environ.pop(name, None)
            else:
                os.environ[name] = value

    def report(self, *events: dict[str, Any]) -> None:
        """In one write, since other processes append to the same file."""
        lines = "".join(json.dumps(event, ensure_ascii=False) + "\n" for event in events)
        with open(self.events, "ab", buffering=0) as file:
            file.write(lines.encode(errors="replace"))


def name_of(test: pytest.Item | pytest.TestReport) -> str:
    return node_id.plain(test.nodeid)

"""What pytest's reports of one test come to."""

from collections.abc import Iterable

import pytest

# The later counts. The program knows them by these names.
_OUTCOMES = ["passed", "skipped", "expected-failure", "flaky", "failed"]


def outcome_of(reports: Iterable[pytest.TestReport]) -> str:
    return max(map(_outcome, reports), key=_OUTCOMES.index, default="skipped")


def _outcome(report: pytest.TestReport) -> str:
    # Plugins that try a test again report the earlier tries under another word.
    if report.outcome not in _OUTCOMES:
        return "flaky"
    is_subtest = hasattr(report, "context")
    if report.failed or (report.skipped and is_subtest):
        return "failed" if report.failed else "passed"
    return "expected-failure" if hasattr(report, "wasxfail") else report.outcome

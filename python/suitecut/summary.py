"""What a run with `--suitecut-drop` says at its end."""

from collections.abc import Iterator
from typing import TypedDict

import pytest

MOST_EXAMPLES = 5


class Tally(TypedDict):
    """Plain data, since pytest-xdist's workers send it."""

    dropped: int
    uncollected_files: int
    # For any reason, `-k` and `-m` too.
    deselected: list[str]
    stale: list[str]
    elsewhere: int


def counts(tally: Tally, origin: str) -> str:
    line = f"suitecut: dropped {_counted(tally['dropped'], 'test')} {origin}"
    if tally["uncollected_files"]:
        line += f", and left {_counted(tally['uncollected_files'], 'file')} uncollected"
    return f"{line}; {tally['elsewhere']:,} more not collected in this run" if tally["elsewhere"] else line


def warnings(tally: Tally, listed: int, config: pytest.Config) -> Iterator[str]:
    stale = tally["stale"]
    if not stale:
        return
    yield f"suitecut: no test has {_counted(len(stale), 'listed id')}; measure and reduce again to renew the list"
    shown = stale if config.getoption("verbose") > 0 else stale[:MOST_EXAMPLES]
    for name in shown:
        yield f"  {name if name.isprintable() else repr(name)}"
    if len(shown) < len(stale):
        yield f"  and {len(stale) - len(shown):,} more, which -v shows"
    if len(stale) == listed:
        yield f"suitecut: nothing matched; ids are relative to pytest's rootdir, here {config.rootpath}"
        # pytest finds its rootdir before it knows a plugin's options, and so takes FILE for a test path.
        if "--suitecut-drop" in config.invocation_params.args:
            yield "  write --suitecut-drop=FILE, since without the = the folder of FILE can move the rootdir"


def _counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"

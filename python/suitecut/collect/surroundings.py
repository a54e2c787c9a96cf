"""Notes two inputs for which Python raises no audit event: variables, and that a file is missing."""

import functools
import os
import sys
from collections.abc import Callable
from pathlib import Path
from types import FrameType
from typing import Any

# Stands for every variable.
ALL = "*"
# These go through the whole environment to hand it on, to put it back or to find a proxy.
_COPIERS = ("_pytest", "unittest.mock", "mock", "subprocess", "execnet", "xdist", "multiprocessing", "urllib.request")
_AGENTS = ("os", "collections.abc", "_collections_abc", __name__)


def watch_variables(is_wanted: Callable[[str], bool], on_read: Callable[[str], None]) -> None:
    environ: Any = type(os.environ)
    get, iterate = environ.__getitem__, environ.__iter__

    def note(name: str | bytes) -> None:
        frame = sys._getframe()
        while frame.f_back and frame.f_globals.get("__name__") in _AGENTS:
            frame = frame.f_back
        module = f"{frame.f_globals.get('__name__')}."
        if not module.startswith(tuple(f"{each}." for each in _COPIERS)):
            on_read(os.fsdecode(name))

    def getting(mapping: Any, name: Any) -> Any:
        if isinstance(name, str | bytes) and is_wanted(os.fsdecode(name)):
            note(name)
        return get(mapping, name)

    def iterating(mapping: Any) -> Any:
        if is_wanted(ALL):
            note(ALL)
        return iterate(mapping)

    environ.__getitem__, environ.__iter__ = getting, iterating


def watch_existence(note: Callable[[Any, FrameType], None]) -> None:
    """`note` gets each path that was looked for in vain, and who looked."""

    def noting(test: Callable[..., bool]) -> Callable[..., bool]:
        @functools.wraps(test)
        def noted(*arguments: Any, **keywords: Any) -> bool:
            found = test(*arguments, **keywords)
            if arguments and not found:
                note(arguments[0], sys._getframe(1))
            return found

        # A pickle finds it by this.
        noted.__module__ = test.__module__.replace("genericpath", os.path.__name__)
        return noted

    for owner, names in (os.path, ("exists", "isfile", "isdir")), (Path, ("exists", "is_file", "is_dir")):
        for name in names:
            setattr(owner, name, noting(getattr(owner, name)))

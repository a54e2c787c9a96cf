"""Notes the libraries that a run loads, and which of them a worker may load ahead of time."""

import os
import sys
import types
from collections.abc import Iterator
from itertools import pairwise

from . import surroundings
from .importer import Importer, is_installed
from .loading import stack

# An import name, the file that it led to, and its kind of loader.
Library = tuple[str, str, str]


class Libraries:
    def __init__(self, importer: Importer) -> None:
        self._importer = importer
        self._early: list[Library] | None = None
        # Each variable that the project has set while it loaded, with the libraries from before.
        self._before_setting: dict[str, list[Library]] = {}
        # For those of them that were read, whether a library did so as it loaded.
        self._is_read_on_import: dict[str, bool] = {}
        # What tests and libraries imported later. A mutant may change what the source imports.
        self._late: set[str] = set()
        sys.addaudithook(self._audit)
        surroundings.watch_variables(lambda name: name in self._before_setting, self._note_read)

    def _audit(self, event: str, arguments: tuple[str, ...]) -> None:
        if event == "os.putenv" and self._early is None and os.fsdecode(arguments[0]) not in self._before_setting:
            loaded = {origin.path for origin in self._importer.loaded.values()}
            if any(frame.f_code.co_filename in loaded for frame in stack(sys._getframe())):
                self._before_setting[os.fsdecode(arguments[0])] = list(_loaded(self._importer))
        elif event == "import" and self._early is not None and not self._is_source_importing(sys._getframe()):
            self._late.add(arguments[0])

    def _is_source_importing(self, innermost: types.FrameType) -> bool:
        return any(
            self._importer.source_of(str(caller.f_globals.get("__name__")))
            and (callee is innermost or "importlib" in callee.f_code.co_filename)
            for callee, caller in pairwise(stack(innermost))
        )

    def _note_read(self, name: str) -> None:
        is_on_import = self._early is None and any(map(is_loading_library, stack(sys._getframe())))
        self._is_read_on_import[name] = self._is_read_on_import.get(name, False) or is_on_import

    def end_early_part(self) -> None:
        self._early = list(_loaded(self._importer))

    def as_json(self) -> dict[str, list[Library]]:
        # A variable that no Python code reads is there for C code, which may read it as it loads.
        cuts = (before for name, before in self._before_setting.items() if self._is_read_on_import.get(name, True))
        early, loaded = min([self._early or [], *cuts], key=len), list(_loaded(self._importer))
        late = [each for each in loaded if each[0] in self._late or top(each[0]) in ("_pytest", "hypothesis")]
        return {"early": early, "late": late, "compilers": [each for each in loaded if each[0] == "numba"]}


def is_loading_library(frame: types.FrameType) -> bool:
    code = frame.f_code
    return (
        code.co_name == "<module>"
        and f"-packages{os.sep}" in code.co_filename
        and frame.f_globals.get("__name__") != "__main__"
    )


def _loaded(importer: Importer) -> Iterator[Library]:
    """In the order in which they were loaded."""
    not_libraries = {top(name) for name in [*importer.sources, __name__, "__main__"]}
    for name in list(sys.modules):
        if (
            top(name) not in not_libraries
            and (library := library_of(name))
            and is_installed(library[1], importer.root or "")
        ):
            yield library


def library_of(name: str) -> Library | None:
    module = sys.modules.get(name)
    names = vars(module) if type(module) is types.ModuleType else {}
    if getattr(names.get("__spec__"), "name", None) == name and isinstance(file := names.get("__file__"), str):
        # A conftest may ask pytest to rewrite a library, which has to come before its import.
        return name, file, type(names.get("__loader__")).__name__
    return None


def top(name: str) -> str:
    return name.partition(".")[0]

"""Imports the measured modules from code that the caller makes. No bytecode cache is read or written."""

import sys
import types
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from typing import Any


class Importer:
    def __init__(self, sources: Sequence[str]) -> None:
        self.sources = sources
        # Each takes a module's file name in labels, such as `package/module.py`.
        self.is_wanted: Callable[[str], bool] = lambda _: True
        self.code: Callable[[str, str], types.CodeType]
        self.executing: Callable[[], AbstractContextManager[Any]] = nullcontext
        self.before_import: Callable[[], None] = lambda: None
        self.imported: dict[str, ModuleSpec] = {}

    def source_of(self, name: str) -> str | None:
        return next((each for each in self.sources if name == each or name.startswith(each + ".")), None)

    def install(self) -> None:
        if self not in sys.meta_path:
            sys.meta_path.insert(0, self)

    def forget_earlier_imports(self) -> list[str]:
        """pytest or a plugin may have imported the source itself, before it could be instrumented."""
        earlier = [name for name in sys.modules if self.source_of(name)]
        for name in earlier:
            del sys.modules[name]
        return earlier

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: types.ModuleType | None = None
    ) -> ModuleSpec | None:
        source = self.source_of(name)
        if source is None or _is_test(name.removeprefix(source)):
            return None
        self.before_import()
        # pytest's own finder claims a package that is a plugin, to rewrite its assertions.
        others = [
            each for each in sys.meta_path if each is not self and not type(each).__module__.startswith("_pytest")
        ]
        specs = (each.find_spec(name, path, target) for each in others if hasattr(each, "find_spec"))
        spec = next(filter(None, specs), None)
        if spec is None:
            return None
        self.imported[name] = spec
        file = name.replace(".", "/") + ("/__init__.py" if spec.submodule_search_locations is not None else ".py")
        if type(spec.loader) is not SourceFileLoader or not self.is_wanted(file):
            return None
        spec.loader = _Loader(name, spec.loader.path, file, self)
        return spec

    def all_files(self) -> Iterator[tuple[str, str]]:
        """The label and the path of each module in the imported packages, whether or not it was imported."""
        for source in self.sources:
            spec = self.imported.get(source)
            for folder in (spec and spec.submodule_search_locations) or []:
                for path in sorted(Path(folder).rglob("*.py")):
                    parts = path.relative_to(folder).with_suffix("").parts
                    if all(map(str.isidentifier, parts)) and not _is_test(".".join(parts)):
                        yield "/".join([*source.split("."), *parts]) + ".py", str(path)


def _is_test(name_in_source: str) -> bool:
    parts = name_in_source.split(".")
    return "tests" in parts or parts[-1] == "conftest" or parts[-1].startswith("test_") or parts[-1].endswith("_test")


class _Loader(SourceFileLoader):
    def __init__(self, name: str, path: str, file: str, importer: Importer) -> None:
        super().__init__(name, path)
        self._file = file
        self._importer = importer

    def get_code(self, fullname: str) -> types.CodeType:
        return self._importer.code(self._file, self.path)

    def exec_module(self, module: types.ModuleType) -> None:
        # pytest leaves this frame out of its tracebacks.
        __tracebackhide__ = True
        with self._importer.executing():
            super().exec_module(module)

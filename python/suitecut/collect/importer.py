"""Imports the measured modules from code that the caller makes. No bytecode cache is read or written."""

import sys
import types
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from fnmatch import fnmatch
from importlib.machinery import ModuleSpec, SourceFileLoader
from pathlib import Path
from typing import Any

# pytest's `python_files`, once it has read its configuration.
test_files = ["test_*.py", "*_test.py"]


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
        # `--import-mode=importlib` looks for a package in its own folder.
        if path and len(path) == 1 and _is_own_folder(Path(next(iter(path))), name):
            path = [str(Path(next(iter(path))).parent)]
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

    def bypassed(self) -> Iterator[str]:
        """The modules of the source that something else has loaded."""
        for name, module in list(sys.modules.items()):
            source = self.source_of(name)
            facts = {} if source is None or _is_test(name.removeprefix(source)) else getattr(module, "__dict__", {})
            is_own = facts.get("__name__") == name and str(facts.get("__file__")).endswith(".py")
            if is_own and name not in self.imported:
                yield name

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
    *folders, last = name_in_source.split(".")
    is_test_file = any(fnmatch(f"{last}.py", pattern) for pattern in ["conftest.py", "tests.py", *test_files])
    return bool(last) and (is_test_file or "tests" in folders)


def _is_own_folder(folder: Path, name: str) -> bool:
    parent, _, last = name.rpartition(".")
    is_parents = str(folder) in getattr(sys.modules.get(parent), "__path__", ())
    return folder.name == last and not is_parents and (folder / "__init__.py").is_file()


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

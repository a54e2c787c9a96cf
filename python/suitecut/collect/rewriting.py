"""Brings the modules whose assertions pytest rewrites to an importer, since pytest loads those by itself."""

import ast
import types
from pathlib import Path
from typing import Any

from _pytest.assertion import rewrite

from .importer import Importer
from .syntax import compiled, quietly, read


def include_rewritten_modules(importer: Importer) -> None:
    execute, read_pyc = rewrite.AssertionRewritingHook.exec_module, rewrite._read_pyc
    # The module that pytest is about to load from a path, and its configuration.
    loading: dict[Path, tuple[str, Any]] = {}

    def exec_module(hook: rewrite.AssertionRewritingHook, module: types.ModuleType) -> None:
        __tracebackhide__ = True
        loading[Path(getattr(module.__spec__, "origin", ""))] = module.__name__, hook.config
        execute(hook, module)

    def code_for(path: Path, *arguments: Any) -> types.CodeType | None:
        name, config = loading.pop(path, ("", None))

        def with_rewriting(tree: ast.Module) -> types.CodeType:
            rewrite.rewrite_asserts(tree, read(str(path)), str(path), config)
            return compiled(tree, str(path))

        origin = importer.origin(name, str(path))
        # The source's assertions would be explained in terms of its probes.
        if origin and not origin.is_source:
            origin = origin._replace(compile=quietly(with_rewriting))
        return importer.offer(origin) or read_pyc(path, *arguments)

    rewrite.AssertionRewritingHook.exec_module = exec_module  # type: ignore[assignment]
    rewrite._read_pyc = code_for  # type: ignore[assignment]
    importer.enclose(rewrite.AssertionRewritingHook)

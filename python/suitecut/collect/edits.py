"""Switches a mutant on: in a module's syntax tree, or in the functions of a process that has imported it."""

import ast
import gc
import os
import types
from collections import defaultdict
from collections.abc import Collection
from typing import Any

from .headroom import headroom
from .mutants import changed
from .statements import instrument
from .syntax import compiled, nested, parse


class Mutable:
    """One module's mutants, by their positions among its requirements."""

    def __init__(self, path: str) -> None:
        self._tree = parse(path)
        self._changes = instrument(self._tree, path)[1].changes

    @headroom()
    def tree(self, position: int) -> ast.Module:
        tree: ast.Module = _edited(self._tree, *self._edit(position))
        return tree

    def _edit(self, position: int) -> tuple[Any, ast.AST]:
        edit = self._changes[position].edit
        assert edit, "a branch is no mutant"
        return edit

    @headroom()
    def switch_on(self, position: int, holders: list[Any]) -> bool:
        """Gives the module's live functions the mutant's code. False if only a new import can do that."""
        node, replacement = self._edit(position)
        body, lines = _around(self._tree.body, node.lineno)
        affected = [each for each in holders if _code_of(each).co_firstlineno in lines]
        if not affected:
            return True
        futures = [each for each in self._tree.body if getattr(each, "module", None) == "__future__"]
        tree = _edited(changed(self._tree, body=futures + body), node, replacement)
        codes: defaultdict[tuple[str, int], list[types.CodeType]] = defaultdict(list)
        for code in nested(compiled(tree, _code_of(affected[0]).co_filename)):
            codes[code.co_name, code.co_firstlineno].append(code)
        for holder in affected:
            old = _code_of(holder)
            new = codes[old.co_name, old.co_firstlineno]
            if type(holder) is not types.FunctionType or len(new) != 1 or new[0].co_freevars != old.co_freevars:
                return False
            holder.__code__ = new[0]
        return True


def live_holders(paths: Collection[str]) -> dict[str, list[Any]]:
    """For each of these real paths, the functions and the suspended generators that have code from it."""
    kinds = (types.FunctionType, types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType)
    by_name = defaultdict(list)
    for each in gc.get_objects():
        if any(type(each) is kind for kind in kinds):
            by_name[_code_of(each).co_filename].append(each)
    holders: dict[str, list[Any]] = {path: [] for path in paths}
    for name, some in by_name.items():
        holders.get(os.path.realpath(name), []).extend(some)
    return holders


def _code_of(holder: Any) -> types.CodeType:
    names = ("__code__", "gi_code", "cr_code", "ag_code")
    code: types.CodeType = next(getattr(holder, name) for name in names if hasattr(holder, name))
    return code


def _lines(node: ast.stmt) -> range:
    start = min(each.lineno for each in [node, *getattr(node, "decorator_list", [])])
    return range(start, (node.end_lineno or start) + 1)


def _around(body: list[ast.stmt], line: int) -> tuple[list[ast.stmt], range]:
    """The statements at a line and their extent, without the other members of any class."""
    node = next(each for each in body if line in _lines(each))
    if isinstance(node, ast.ClassDef) and any(line in _lines(each) for each in node.body):
        members, lines = _around(node.body, line)
        return [changed(node, body=members)], lines
    lines = _lines(node)
    return [each for each in body if _lines(each).start in lines or _lines(each).stop - 1 in lines], lines


def _edited(tree: Any, node: Any, replacement: ast.AST) -> Any:
    if tree is node:
        return replacement
    if isinstance(tree, list):
        return [_edited(each, node, replacement) for each in tree]
    if not isinstance(tree, ast.AST) or not tree._fields:
        return tree
    if isinstance(tree, ast.stmt) and node.lineno not in _lines(tree):
        return tree
    return changed(tree, **{name: _edited(child, node, replacement) for name, child in ast.iter_fields(tree)})

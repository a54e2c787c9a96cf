"""Switches a mutant on: in a module's syntax tree, or in the functions of a process that has imported it."""

import ast
import gc
import os
import types
from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import Any

from .catalog import Change
from .headroom import headroom
from .mutants import changed
from .shapes import first_line
from .statements import instrument
from .syntax import compiled, nested, parse

# A node, and what replaces it.
Edit = tuple[Any, ast.AST]
# A function, and the code that it is to get.
Swap = tuple[types.FunctionType, types.CodeType]
# These put something around their node, the first outermost, and so leave room for another edit of it.
_WRAPPERS = ["return", "condition", "negation"]
# Unlike `id`, it raises no audit event, and unlike `hash`, no metaclass has a say.
_identity = object.__hash__


class Mutable:
    """One module's mutants. Each is one or more positions among its requirements, all in one function."""

    def __init__(self, path: str) -> None:
        self.plain = parse(path)
        self._changes = instrument(self.plain, path)[1].changes

    @headroom()
    def tree(self, positions: Sequence[int]) -> ast.Module:
        tree: ast.Module = _edited(self.plain, self._edits(positions))
        return tree

    def _edits(self, positions: Sequence[int]) -> list[Edit]:
        def depth(change: Change) -> int:
            kind = change.operator.partition(" ")[0]
            return [*_WRAPPERS, kind].index(kind)

        edits: list[Edit] = []
        for change in sorted((self._changes[position] for position in positions), key=depth):
            assert change.edit, "a branch is no mutant"
            node, replacement = change.edit
            if edits and edits[-1][0] is node and _is_relinked(*edits[-1]):
                replacement = _with_both_links(*edits.pop(), replacement)
            edits.append((node, replacement))
        return edits

    @headroom()
    def swaps(self, positions: Sequence[int], holders: list[Any]) -> list[Swap] | None:
        """What gives the module's live functions the mutant's code. `None` if only a new import can do that."""
        edits = self._edits(positions)
        body, lines = _around(self.plain.body, edits[0][0].lineno)
        affected = [each for each in holders if _code_of(each).co_firstlineno in lines]
        if not affected:
            return []
        futures = [each for each in self.plain.body if getattr(each, "module", None) == "__future__"]
        tree = _edited(changed(self.plain, body=futures + body), edits)
        codes: defaultdict[tuple[str, int], list[types.CodeType]] = defaultdict(list)
        for code in nested(compiled(tree, _code_of(affected[0]).co_filename)):
            codes[code.co_name, code.co_firstlineno].append(code)
        swaps = []
        for holder in affected:
            old = _code_of(holder)
            new = codes[old.co_name, old.co_firstlineno]
            if type(holder) is not types.FunctionType or len(new) != 1 or new[0].co_freevars != old.co_freevars:
                return None
            swaps.append((holder, new[0]))
        return swaps


def swap(swaps: list[Swap]) -> list[Swap]:
    """Returns what undoes it."""
    back = [(function, function.__code__) for function, _ in swaps]
    for function, code in swaps:
        function.__code__ = code
    return back


def live_holders(paths: Collection[str]) -> dict[str, list[Any]]:
    """For each of these real paths, the functions and the suspended generators that have code from it."""
    kinds = set(
        map(_identity, (types.FunctionType, types.GeneratorType, types.CoroutineType, types.AsyncGeneratorType))
    )
    by_name = defaultdict(list)
    for each in gc.get_objects():
        if _identity(type(each)) in kinds:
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
    start = first_line(node)
    return range(start, (node.end_lineno or start) + 1)


def _around(body: list[ast.stmt], line: int) -> tuple[list[ast.stmt], range]:
    """The statements at a line and their extent, without the other members of any class."""
    node = next(each for each in body if line in _lines(each))
    if isinstance(node, ast.ClassDef) and any(line in _lines(each) for each in node.body):
        members, lines = _around(node.body, line)
        return [changed(node, body=members)], lines
    lines = _lines(node)
    return [each for each in body if _lines(each).start in lines or _lines(each).stop - 1 in lines], lines


def _is_relinked(node: ast.AST, replacement: ast.AST) -> bool:
    return isinstance(node, ast.Compare) and isinstance(replacement, ast.Compare)


def _with_both_links(node: Any, one: Any, other: Any) -> ast.AST:
    links = zip(node.ops, one.ops, other.ops, strict=True)
    both: ast.AST = changed(node, ops=[second if first is original else first for original, first, second in links])
    return both


def _edited(tree: Any, edits: list[Edit]) -> Any:
    for at, (node, replacement) in enumerate(edits):
        if tree is node:
            return _edited(replacement, edits[:at] + edits[at + 1 :])
    if isinstance(tree, list):
        return [_edited(each, edits) for each in tree]
    if not edits or not isinstance(tree, ast.AST) or not tree._fields:
        return tree
    if isinstance(tree, ast.stmt) and not any(node.lineno in _lines(tree) for node, _ in edits):
        return tree
    return changed(tree, **{name: _edited(child, edits) for name, child in ast.iter_fields(tree)})

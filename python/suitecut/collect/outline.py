"""Divides a module into units that keep their identity through comments, formatting and moves.

A unit is a function, a class's header, or any other statement of a module or a class.
"""

import ast
import hashlib
from dataclasses import dataclass, field
from typing import Any

from .headroom import headroom

MODULE = "<module>"
_FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
_NO_SYNTAX = frozenset({"ctx", "kind", "type_comment"})


@dataclass
class Unit:
    node: ast.stmt
    # As Python qualifies it. A statement has the name of its class, or `MODULE`.
    name: str
    # The names that it binds or may change, and all that it mentions.
    defines: set[str] = field(default_factory=set)
    uses: set[str] = field(default_factory=set)
    # Its syntax, with only the name of each unit within it.
    words: list[str] = field(default_factory=list)

    @property
    def is_function(self) -> bool:
        return isinstance(self.node, _FUNCTIONS)

    @property
    def first_line(self) -> int:
        return min(each.lineno for each in [self.node, *getattr(self.node, "decorator_list", [])])

    def as_json(self) -> dict[str, Any]:
        text = "\0".join(self.words).encode(errors="backslashreplace")
        return {
            "name": self.name,
            "fingerprint": hashlib.blake2b(text, digest_size=8).hexdigest(),
            "is_function": self.is_function,
            "defines": sorted(self.defines),
            "uses": sorted(self.uses),
        }


@headroom()
def outline(tree: ast.Module) -> list[Unit]:
    """In the order of the source."""
    outliner = _Outliner()
    outliner.members(tree.body, "")
    return outliner.units


class _Outliner:
    def __init__(self) -> None:
        self.units: list[Unit] = []

    def members(self, body: list[ast.stmt], prefix: str) -> None:
        for node in body:
            if isinstance(node, (*_FUNCTIONS, ast.ClassDef)):
                self._definition(node, prefix)
            elif not _is_text(node):
                self.units.append(unit := Unit(node, prefix.removesuffix(".") or MODULE))
                self._spell(node, unit, prefix)
                unit.defines = _changed_names(node)

    def _definition(self, node: ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef, prefix: str) -> None:
        self.units.append(unit := Unit(node, prefix + node.name, {node.name}))
        # Python calls such a method for whoever uses the class.
        if prefix and node.name.startswith("__") and node.name.endswith("__"):
            unit.defines.add(prefix.split(".")[-2])
        if isinstance(node, ast.ClassDef):
            self._fields(node, unit, prefix, skipped="body")
            self.members(node.body, f"{unit.name}.")
        else:
            self._fields(node, unit, f"{unit.name}.<locals>.")

    def _spell(self, node: Any, unit: Unit, prefix: str) -> None:
        kind = type(node)
        if kind is ast.Name:
            unit.words.append(node.id)
            unit.uses.add(node.id)
        elif kind is ast.Constant:
            # Python refuses to write a huge number in decimal.
            unit.words.append(hex(node.value) if type(node.value) is int else ascii(node.value))
            if type(node.value) is str and node.value.replace(".", "_").isidentifier():
                unit.uses.update(node.value.split("."))
        elif kind is str:
            unit.words.append(node)
            unit.uses.update(node.split("."))
        elif kind is ast.ClassDef or kind in _FUNCTIONS:
            unit.words.append(f"def {node.name}")
            self._definition(node, prefix)
        elif not isinstance(node, ast.AST):
            unit.words.append(repr(node))
        elif not _is_text(node):
            self._fields(node, unit, prefix)

    def _fields(self, node: ast.AST, unit: Unit, prefix: str, skipped: str = "") -> None:
        """An empty field adds nothing, so that a version of Python with a new one agrees."""
        unit.words.append(f"({type(node).__name__}")
        for name in node._fields:
            value = getattr(node, name, None)
            if value and name not in _NO_SYNTAX and name != skipped:
                unit.words.append(f"{name}=")
                for each in value if type(value) is list else (value,):
                    self._spell(each, unit, prefix)
        unit.words.append(")")


def _is_text(node: ast.AST) -> bool:
    """A docstring, or a string that serves as a comment."""
    return type(node) is ast.Expr and type(node.value) is ast.Constant and type(node.value.value) is str


def _changed_names(statement: ast.stmt) -> set[str]:
    names, nodes = set(), list[ast.AST]([statement])
    while nodes:
        match node := nodes.pop():
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.ClassDef():
                names.add(node.name)
            case ast.alias():
                names.add(node.asname or node.name.partition(".")[0])
            case ast.Name() | ast.Attribute() | ast.Subscript() if not isinstance(node.ctx, ast.Load):
                names.update(_path(node))
            case ast.Expr(value=ast.Call(func=ast.Attribute(value=owner))):
                names.update(_path(owner))
            case ast.Assign() | ast.AnnAssign() | ast.AugAssign():
                nodes += node.targets if isinstance(node, ast.Assign) else [node.target]
            case _:
                nodes += ast.iter_child_nodes(node)
    return names


def _path(node: ast.expr) -> list[str]:
    """`a` and `b` for `a.b[c]`."""
    match node:
        case ast.Name():
            return [node.id]
        case ast.Attribute():
            return [*_path(node.value), node.attr]
        case ast.Subscript():
            return _path(node.value)
    return []

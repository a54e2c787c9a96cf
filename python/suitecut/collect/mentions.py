"""The names that a piece of syntax binds, uses and writes to. `docs/selecting.md` gives their notation."""

import ast
import sys
from collections.abc import Iterator, Mapping

_LOGGING = frozenset({"debug", "info", "warn", "warning", "error", "exception", "critical", "log"})
# These change their owner, and their result is often used too.
_MUTATORS = frozenset({"setdefault", "pop"})
_REFLECTION = frozenset({"globals", "locals", "vars", "eval", "exec"})


class Mentions:
    def __init__(self) -> None:
        self.bound: set[str] = set()
        self.names: set[str] = set()
        self.attributes: set[str] = set()
        self.globals: set[str] = set()
        # The first and last name of each `a.b.c` that is handed on as it is.
        self.values: set[tuple[str, str]] = set()
        self.starred: set[str] = set()
        self.mutated: list[list[str]] = []
        self.has_bare_call = False

    def note_text(self, text: str) -> None:
        """It may name a fixture, or what `getattr` or a mock looks up."""
        parts = text.replace(":", ".").split(".")
        if len(text) < 200 and all(map(str.isidentifier, parts)):
            self.names.update(parts)
            self.attributes.update(parts)

    def note_import(self, module: str | None, alias: ast.alias) -> None:
        parts = module.split(".") if module else []
        self.attributes.update(parts, alias.name.split("."))
        self.bound.add(bound_by(alias))
        if alias.name == "*":
            self.starred.update(parts[-1:])

    def note_call(self, call: ast.Call, is_discarded: bool) -> None:
        function = call.func
        if not isinstance(function, ast.Attribute):
            self.has_bare_call |= is_discarded
        elif function.attr in _MUTATORS or is_discarded and function.attr not in _LOGGING:
            owner = path(function.value)
            self.mutated += [owner] if owner else []
            self.has_bare_call |= is_discarded and not owner

    def uses(self, imported: Mapping[str, str]) -> set[str]:
        """`imported` has the original name of each that an import binds."""
        whole = {imported[last] if first == last else last for first, last in self.values if first in imported}
        own = {"*"} if self.names & _REFLECTION else set()
        return self.names | {f".{it}" for it in self.attributes} | {f"*{it}" for it in whole | self.starred} | own

    def writes(self, is_function: bool) -> Iterator[str]:
        local = self.bound - self.globals if is_function else set()
        yield from self.globals & self.bound
        for root, *attributes in self.mutated:
            if root not in local:
                yield root
            # An instance is known by the name that its callers have for it.
            if root != "self":
                yield from (f".{name}" for name in attributes[:1] if not name.startswith("__"))


def bound_by(alias: ast.alias) -> str:
    return alias.asname or alias.name.partition(".")[0]


def is_of_python(node: ast.Import | ast.ImportFrom, alias: ast.alias) -> bool:
    module = alias.name if isinstance(node, ast.Import) else "" if node.level else node.module or ""
    return module.partition(".")[0] in sys.stdlib_module_names and module != "__future__"


def path(node: ast.expr) -> list[str]:
    """`a` and `b` for `a.b[c]`, and nothing unless it starts with a name."""
    match node:
        case ast.Name():
            return [node.id]
        case ast.Attribute():
            return (start := path(node.value)) and [*start, node.attr]
        case ast.Subscript():
            return path(node.value)
    return []

"""The names that a piece of syntax binds, uses and writes to. `docs/selecting.md` gives their notation."""

import ast
import re
import sys
from collections.abc import Iterator, Mapping

_LOGGING = frozenset({"debug", "info", "warn", "warning", "error", "exception", "critical", "log"})
# These change their owner, and their result is often used too.
_MUTATORS = frozenset({"setdefault", "pop"})
# Of `str.format`, or of a template.
_FIELD = re.compile(r"\{ ?([\w.]+)")
_REFLECTION = frozenset({"globals", "locals", "vars", "eval", "exec"})


class Mentions:
    def __init__(self) -> None:
        self.bound: set[str] = set()
        self.names: set[str] = set()
        self.attributes: set[str] = set()
        self.modules: set[str] = set()
        self.globals: set[str] = set()
        # The first and last name of each `a.b.c` that is handed on as it is.
        self.values: set[tuple[str, str]] = set()
        self.starred: set[str] = set()
        self.mutated: list[list[str]] = []
        self.loaded_attributes: set[str] = set()
        self.has_unknown_effect = self.has_choice = False

    def note_text(self, text: str) -> None:
        """It may name a fixture, or what `getattr` or a mock looks up."""
        parts = text.replace(":", ".").split(".")
        if len(text) < 200 and all(map(str.isidentifier, parts)):
            self.names.update(parts)
            self.attributes.update(parts)
            self.loaded_attributes.update(parts)
        elif "{" in text:
            self.attributes.update(name for field in _FIELD.findall(text) for name in field.split(".")[1:] if name)

    def note_import(self, module: str | None, alias: ast.alias, is_from: bool) -> None:
        parts = module.split(".") if module else []
        self.modules.update(parts if is_from else alias.name.split("."))
        self.attributes.update([alias.name] if is_from and alias.name != "*" else [])
        self.bound.add(bound_by(alias))
        if alias.name == "*":
            self.starred.update(parts[-1:])

    def note_change(self, target: ast.expr) -> None:
        self.mutated += filter(None, [names := path(target)])
        self.has_unknown_effect |= not names

    def note_call(self, call: ast.Call, is_discarded: bool) -> None:
        function = call.func
        if isinstance(function, ast.Attribute):
            if function.attr in _MUTATORS and path(function) or is_discarded and function.attr not in _LOGGING:
                self.note_change(function.value)
        elif is_discarded:
            self.has_unknown_effect = True
            # It is called for what it does, as a rule to its first argument.
            self.mutated += ([each.id] for each in call.args[:1] if isinstance(each, ast.Name))

    def stores(self) -> Iterator[str]:
        """The attributes that it may fill once, and read from then on."""
        changed = {name for _, *attributes in self.mutated for name in attributes[:1]}
        return (f"={name}" for name in changed & self.loaded_attributes if self.has_choice)

    def uses(self, imported: Mapping[str, str]) -> set[str]:
        """`imported` has the original name of each that an import binds."""
        whole = {imported[last] if first == last else last for first, last in self.values if first in imported}
        wildcard = {"*"} if self.names & _REFLECTION else set()
        marked = (".", self.attributes), ("/", self.modules), ("*", whole | self.starred)
        return self.names | wildcard | {mark + name for mark, names in marked for name in names}

    def writes(self, is_function: bool) -> Iterator[str]:
        local = self.bound - self.globals if is_function else set()
        yield from self.globals & self.bound
        for root, *attributes in self.mutated:
            if root not in local:
                yield root
            # An instance is known by the name that its callers have for it.
            if root == "cls" or root not in local and root not in sys.stdlib_module_names:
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

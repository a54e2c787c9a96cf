"""A module's requirements: each branch, and each mutant with its edit."""

import ast
from collections.abc import Sequence
from typing import NamedTuple

from . import sites

# The mask of every requirement of a site.
ALL = -1


class Change(NamedTuple):
    line: int
    column: int
    operator: str
    text: str
    # The node of the original tree, and what replaces it. A branch has neither.
    edit: tuple[ast.AST, ast.AST] | None = None
    # Its position in the module's outline.
    unit: int = 0


class Catalog:
    def __init__(self, file: str) -> None:
        self.file = file
        self.changes: list[Change] = []
        # That of the code at hand.
        self.unit = 0
        # Whether the code at hand is the condition of an `assert`, or of an `if` that only raises.
        self.is_contract = False

    def site(self, changes: Sequence[Change], sure: int = 0) -> int:
        """Registers a site, and returns its key. `sure` masks what reaching it infects for certain."""
        site = sites.Site(self.file, len(self.changes), len(changes))
        site.sure = site.on_reach = sure & site.all
        for change in changes:
            tag = " (contract)" if self.is_contract and change.edit else ""
            self.changes.append(Change(*change[:2], change.operator + tag, change.text, change.edit, self.unit))
        return sites.add(site)

"""What keeps a unit's fingerprint and what changes it, and the lines that pragmas take out."""

import ast

import pytest
from suitecut.collect.outline import outline
from suitecut.collect.pragmas import Pragmas

SOURCE = """
import os as system
LIMIT = 10
class Cart(Base):
    rate = 2
    @cached
    def total(self, extra=0):
        def inner(): return LIMIT
        return inner() + extra
"""


def fingerprints(source):
    return {(unit.name, unit.as_json()["fingerprint"]) for unit in outline(ast.parse(source))}


@pytest.mark.parametrize(
    ("old", "new", "changed"),
    [
        ("inner() + extra", "(\n inner()  # sum\n + extra)", set()),
        ("    rate", "    'Holds items.'\n\n    rate", set()),
        ("import os as system\nLIMIT = 10", "LIMIT = 0xA\nimport os as system", set()),
        ("10", "10.0", {"<module>"}),
        ("Base", "Other", {"Cart"}),
        ("rate = 2", "rate = 3", {"Cart"}),
        ("extra=0", "extra=1", {"Cart.total"}),
        ("@cached", "@traced", {"Cart.total"}),
        ("inner() + extra", "extra + inner()", {"Cart.total"}),
        ("return LIMIT", "return 'LIMIT'", {"Cart.total.<locals>.inner"}),
    ],
)
def test_an_edit_changes_only_the_unit_whose_syntax_it_changes(old, new, changed):
    assert {name for name, _ in fingerprints(SOURCE.replace(old, new)) - fingerprints(SOURCE)} == changed


@pytest.mark.parametrize(
    ("source", "wanted"),
    [
        ("import a.b as c", {"defines": "c", "uses": "/a /b", "is_opaque": True}),
        ("import os", {"defines": "os", "uses": "/os"}),
        ("from .a import *", {"defines": "*", "uses": "*a /a", "is_opaque": True}),
        ("if x:\n    e, f.g = [y for y in z]", {"defines": "e", "uses": ".g f x y z", "writes": ".g f"}),
        ("m.append(n)", {"uses": ".append m n", "writes": "m"}),
        ("setup('a.b')", {"uses": ".a .b a b setup", "is_opaque": True}),
        ("import p as q\nuse(q)", {"uses": "*p q use", "writes": "q", "is_opaque": True}),
        ("@app.route\ndef f(): pass", {"defines": "f", "uses": ".route app", "writes": "app", "is_opaque": True}),
        (
            "def f(a: T = D):\n    global g\n    g = a.b = h[a] = 1",
            {"defines": "f", "uses": "D", "body_uses": ".b :T a h", "body_writes": "g h"},
        ),
    ],
)
def test_a_unit_tells_what_it_binds_uses_and_writes_to(source, wanted):
    facts = outline(ast.parse(source))[-1].as_json()
    assert {
        key: facts[key] for key in facts.keys() - {"name", "kind", "fingerprint", "header", "hints", "parent"}
    } == wanted


def marked(source, kind):
    """Also the lines that the source itself marks with `!`."""
    wanted = {number for number, line in enumerate(source.splitlines(), 1) if line.endswith("!")}
    return getattr(Pragmas(source.encode()), kind), wanted


@pytest.mark.parametrize(
    "source",
    [
        "a = 1\nb = [  # pragma: no cover !\n  2]  #!\nc = '# pragma: no cover'\n",
        "if a:\n    b\nelse:  # PRAGMA: NO COVER !\n    if c:  #!\n        d  #!\ne\n",
        "a\n@b  #!\n@c  # pragma: nocover !\ndef d():  #!\n    e  #!\nf\n",
    ],
)
def test_no_cover_takes_a_statement_with_its_block(source):
    found, wanted = marked(source, "no_cover")
    assert found == wanted


@pytest.mark.parametrize(
    "source",
    [
        "if a:  # pragma: no mutate !\n    b\n",
        "def a():  # noqa # pragma: no mutate !\n    b  #!\nc\n",
        "if a:  # pragma: no mutate block !\n    b  #!\nc\n",
        "a\n# pragma: no mutate start !\nb  #!\n# pragma: no mutate end !\nc\n",
    ],
)
def test_no_mutate_takes_its_line_a_definition_or_what_it_names(source):
    found, wanted = marked(source, "no_mutate")
    assert found == wanted

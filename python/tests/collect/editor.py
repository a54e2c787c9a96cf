"""Makes the change that a label names in a generated program's text. It shares nothing with the instrumenter."""

import re

LABEL = re.compile(r"[^:]+:(\d+):(\d+) (\w+)(?: \(contract\))?: (.*)")


def edited(source, label):
    line, column, kind, change = LABEL.fullmatch(label).groups()
    start = sum(map(len, source.splitlines(keepends=True)[: int(line) - 1])) + int(column) - 1
    if kind == "condition":
        ending = {"forced True": ") or True", "forced False": ") and False"}[change]
        return _wrapped(source, start, "(", ending)
    if kind == "return":
        return _wrapped(source, start, "[(", "), None][1]")
    old, new = change.split(" -> ")
    if kind not in ("constant", "negation"):
        # The place of an operator is the end of its left operand.
        start = re.compile(r"[\s)]*").match(source, start).end()
    assert source.startswith(old, start), label
    places = [start]
    if kind == "logical":
        places = [at for at in _at_this_depth(source, start) if source.startswith(f" {old} ", at - 1)]
    for at in reversed(places):
        source = source[:at] + new + source[at + len(old) :]
    return source


def _wrapped(source, start, opening, closing):
    end = list(_at_this_depth(source, start))[-1]
    return source[:start] + opening + source[start:end] + closing + source[end:]


def _at_this_depth(source, start):
    """Up to the bracket that closes around `start`, or else to the end of the statement."""
    depth = 0
    for at in range(start, len(source)):
        if depth == 0:
            yield at
            if source[at] in ")]" or (source[at] == "\n" and _is_outside_brackets(source[:at])):
                return
        depth += (source[at] in "([") - (source[at] in ")]")


def _is_outside_brackets(text):
    return text.count("(") == text.count(")")

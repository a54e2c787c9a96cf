"""What instrumented code calls. Each probe gets operands that are already evaluated, and asks a truth once."""

import ast
import builtins
import math
import operator
import threading
from collections.abc import Callable, Iterator
from typing import Any

from ..collect.operators import OPERATORS, ORDERINGS
from ..collect.probes import name_of
from . import gaps

_ORDERS = (ast.Eq, ast.NotEq, *ORDERINGS)
# How each relation is computed, and how its gap is.
RELATIONS: dict[type[ast.AST], tuple[Any, Callable[[Any, Any], float]]] = {
    **{each: (OPERATORS[each].function, gaps.between) for each in _ORDERS},
    ast.Is: (operator.is_, lambda a, b: 0),
    ast.IsNot: (operator.is_not, lambda a, b: 0),
    ast.In: (lambda a, b: a in b, gaps.to_member),
    ast.NotIn: (lambda a, b: a not in b, gaps.to_member),
}
_RELATIONS = list(RELATIONS.values())

# The fewest further operands after which a condition can be false, and true.
Further = tuple[float, float]
# For each operand of a condition: its decision, and what would follow if it were false, and if it were true.
operands: list[tuple[int, Further, Further]] = []

# Three numbers for each decision made. They are the branch (twice the decision, and 1 for true), then how far
# the other branch was: the operands that a short circuit skipped, and the gap.
trace: list[float] = []
# The operands of the conditions that are being evaluated: the decision, what the other truth leads to, the gap.
_seen: list[tuple[int, Further, float]] = []
_chain = threading.local()
_rounds_left = 0.0
_allowance = 0
_is_running = False


class Endless(BaseException):
    """Not an `Exception`, so that few handlers take it. It is raised again at every later decision."""


def begin(most_decisions: int) -> None:
    global _allowance, _is_running, _rounds_left
    trace.clear()
    _seen.clear()
    _allowance, _is_running, _rounds_left = most_decisions, True, 0


def end() -> int:
    """What is left of the allowance, which is negative if it did not suffice."""
    global _is_running
    _is_running = False
    return _allowance


def spend() -> bool:
    """For a loop that makes no decision."""
    global _allowance
    _allowance -= 1
    if _allowance < 0 and _is_running:
        raise Endless
    return True


def took(branch: int, skipped: float = 0, gap: float = 0) -> None:
    global _allowance
    if _is_running:
        _allowance -= 1
        if _allowance < 0:
            raise Endless
        trace.extend((branch, skipped, gap))


def decide_relation(key: int, relation: int, a: Any, b: Any) -> bool:
    """For a condition that is one comparison."""
    function, measure = _RELATIONS[relation]
    outcome = bool(function(a, b))
    took(2 * key + outcome, 0, measure(a, b))
    return outcome


def start() -> int:
    return len(_seen)


def decide(key: int, start: int, outcome: bool) -> bool:
    """The distance is the mean over the operands that could turn the outcome.

    The least would hide the others behind one that no input moves, such as a loop's bound.
    """
    ways, skipped, gap = 0, 0.0, 0.0
    while len(_seen) > start:
        seen_key, further, own_gap = _seen.pop()
        if seen_key == key and further[not outcome] < math.inf:
            ways, skipped, gap = ways + 1, skipped + further[not outcome], gap + own_gap
    took(2 * key + outcome, skipped / (ways or 1), gap / (ways or 1))
    return outcome


def _note(operand: int, outcome: bool, gap: float) -> bool:
    key, if_false, if_true = operands[operand]
    _seen.append((key, if_false if outcome else if_true, gap))
    return outcome


def is_true(operand: int, value: Any) -> bool:
    outcome = bool(value)
    return _note(operand, outcome, gaps.to_falsehood(value) if outcome else 0)


def relates(operand: int, relation: int, a: Any, b: Any) -> bool:
    function, measure = _RELATIONS[relation]
    outcome = bool(function(a, b))
    return _note(operand, outcome, measure(a, b))


def links(operand: int, relation: int, a: Any, b: Any) -> bool:
    """For `a < b` in `a < b < c`. If it holds, the very next call is `linked`."""
    outcome = relates(operand, relation, a, b)
    _chain.middle = b if outcome else None
    return outcome


def linked() -> Any:
    middle, _chain.middle = _chain.middle, None
    return middle


def counted(items: Any) -> Any:
    return _counting(items) if type(items) is range and abs(items.stop - items.start) < gaps.FAR else items


def _counting(items: range) -> Iterator[int]:
    """Leaves the distance to the end for `looped`, which the loop calls next."""
    global _rounds_left
    for item in items:
        _rounds_left = abs(items.stop - item)
        yield item
    _rounds_left = 0 if items else abs(items.stop - items.start)


def looped(branch: int) -> None:
    global _rounds_left
    gap, _rounds_left = _rounds_left, 0
    took(branch, 0, gap)


def missed(key: int, pattern: ast.pattern) -> str:
    """The name of a class for a pattern that notes this one's failure, and fails too. A capture would be a local."""

    class Noting(type):
        def __instancecheck__(cls, subject: Any) -> bool:
            took(2 * key, 0, gaps.to_pattern(subject, pattern))
            return False

    name = f"__suitecut_missed_{key}__"
    setattr(builtins, name, Noting(name, (), {}))
    return name


def publish() -> None:
    """Built-in names leave the namespace of the user's module as it is."""
    probes = [spend, took, decide_relation, start, decide, is_true, relates, links, linked, counted, looped]
    vars(builtins).update({name_of(each): each for each in probes})

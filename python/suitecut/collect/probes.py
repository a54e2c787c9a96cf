"""What instrumented code calls. A probe only looks: the operation itself runs in the user's frame.

Deep in an expression a probe is called even when its site is off, and must then return at once.
"""

import builtins
from collections.abc import Callable
from functools import cache
from typing import Any

from .operators import OPERATORS, Function
from .sites import MOST_VISITS, NOTHING, Alternatives, Site, found, on, sites, touched
from .values import are_comparable, are_same, are_small_numbers, result, truth

on_loaded: list[Callable[[int], None]] = []


def name_of(function: Any) -> str:
    """The name under which instrumented code finds it. No class mangles such a name."""
    return f"__suitecut_{'on' if function is on else function.__name__}__"


@cache
def by_name() -> dict[str, Any]:
    probes = [reach, compare, calculate, augment, chain, enter, leave, first, last, returned, loaded]
    functions = [each.function for each in OPERATORS.values() if each.function]
    return {name_of(each): each for each in [on, *probes, *functions]}


def publish() -> dict[str, Any]:
    """Built-in names leave the namespaces of the user's modules as they are."""
    vars(builtins).update(by_name())
    return by_name()


def reach(key: int) -> None:
    sites[key].pending = 0
    on[key] = False
    touched.add(key)


def loaded(skipped: int) -> None:
    """A statement of a module has ended, or with 1, another's has got as far as this module."""
    if touched:
        for listener in on_loaded:
            listener(skipped)


def _visit(key: int) -> Site:
    site = sites[key]
    site.visits += 1
    if site.visits == 1:
        found(key, site.on_reach)
    elif site.visits > MOST_VISITS:
        reach(key)
    return site


def _compared(key: int, site: Site, function: Function, alternatives: Alternatives, a: Any, b: Any) -> Any:
    outcome = function(a, b)
    for bit, alternative in alternatives:
        if site.pending & bit and alternative(a, b) is not outcome:
            site.sure |= bit
            found(key, bit)
    return outcome


def compare(key: int, a: Any, b: Any) -> tuple[Any, Any]:
    if not on[key]:
        return a, b
    site = _visit(key)
    function, alternatives = site.links[0]
    if function and are_comparable(a, b):
        _compared(key, site, function, alternatives, a, b)
    else:
        reach(key)
    return a, b


def chain(key: int, position: int, operand: Any) -> Any:
    """Sees each operand of `a < b < c` in turn."""
    if not on[key]:
        return operand
    site = sites[key] if position else _visit(key)
    before, site.held = site.held, operand
    function, alternatives = site.links[position - 1]
    # Where recursion or threads interleave two evaluations, one of them finds the other's operand.
    is_known = function and are_comparable(before, operand) if position else before is NOTHING
    # If the next operand raises, this one stays held. So it must be plain throughout, and keep no object alive.
    if not is_known or not are_comparable(operand, operand):
        site.held = NOTHING
        reach(key)
    elif position and function:
        goes_on = _compared(key, site, function, alternatives, before, operand)
        if not goes_on or position == len(site.links):
            site.held = NOTHING
    return operand


def calculate(key: int, a: Any, b: Any) -> tuple[Any, Any]:
    if not on[key]:
        return a, b
    site = _visit(key)
    function, alternatives = site.links[0]
    outcome = result(function, a, b) if function and are_small_numbers(a, b) else None
    if outcome is None:
        reach(key)
        return a, b
    for bit, alternative in alternatives:
        if site.pending & bit and not are_same(outcome, other := result(alternative, a, b)):
            site.sure |= 0 if other is None else bit
            found(key, bit)
    return a, b


def augment(key: int, a: Any, b: Any) -> Any:
    return calculate(key, a, b)[1]


def enter(key: int) -> None:
    """Starts an `and` or an `or` of which only the truth counts."""
    first(key, NOTHING, None)


def leave(key: int, is_infected: bool) -> None:
    """Ends it, after its last operand."""
    site = sites[key]
    is_whole, site.held = site.held is not NOTHING, NOTHING
    if is_infected or not is_whole:
        site.sure |= is_infected
        reach(key)


def first(key: int, goes_on_if: Any, operand: Any) -> Any:
    """Starts an `and` or an `or` whose value counts."""
    if not on[key]:
        return operand
    site = _visit(key)
    # In one step, so that two threads cannot both find it free.
    before, site.held = site.held, operand
    if before is not NOTHING or (goes_on_if is not NOTHING and truth(operand) is not goes_on_if):
        site.held = NOTHING
        reach(key)
    return operand


def last(key: int, operand: Any) -> Any:
    """The mutant would have stopped at the first operand, and returned that."""
    if not on[key]:
        return operand
    held = sites[key].held
    if held is not NOTHING:
        leave(key, not are_same(held, operand))
    else:
        reach(key)
    return operand


def returned(key: int, value: Any) -> Any:
    site = _visit(key)
    if value is not None:
        site.sure = site.all
        reach(key)
    return value

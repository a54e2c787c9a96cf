"""The values on which an alternative may be computed: no code of the user's runs, and the cost is bounded."""

import operator
from typing import Any

from .operators import Function

NUMBERS = frozenset({bool, int, float})
MOST_BITS = 4096
MOST_ITEMS = 16


def are_comparable(a: Any, b: Any) -> bool:
    kind, other = type(a), type(b)
    # A metaclass may define hashing, and so run in a lookup.
    if type(kind) is not type or type(other) is not type:
        return False
    if kind in NUMBERS:
        return other in NUMBERS
    if kind is not other:
        return False
    if kind is tuple or kind is list:
        return len(a) <= MOST_ITEMS and all(map(_are_comparable_items, a, b))
    return kind is str or kind is bytes


def _are_comparable_items(a: Any, b: Any) -> bool:
    return type(a) is not tuple and type(a) is not list and are_comparable(a, b)


def are_small_numbers(a: Any, b: Any) -> bool:
    return _is_small_number(a) and _is_small_number(b)


def _is_small_number(value: Any) -> bool:
    kind = type(value)
    return value.bit_length() <= MOST_BITS if kind is int else kind is float or kind is bool


def result(function: Function, a: Any, b: Any) -> Any:
    """Of two small numbers. `None` if it raises or would be huge."""
    if function is operator.lshift and b > MOST_BITS:
        return None
    if function is operator.pow and isinstance(a, int) and isinstance(b, int) and a.bit_length() * b > MOST_BITS:
        return None
    try:
        return function(a, b)
    except (ArithmeticError, TypeError, ValueError):
        return None


def are_same(a: Any, b: Any) -> bool:
    """Whether one can stand for the other. 1 and 1.0 cannot, nor can 0.0 and -0.0."""
    kind = type(a)
    if a is b or kind is not type(b):
        return a is b
    return repr(a) == repr(b) if kind is float else (kind is int or kind is str) and a == b


def truth(value: Any) -> bool | None:
    """`None` where asking could run the user's code, or holding the value could keep an object alive."""
    kind = type(value)
    return bool(value) if type(kind) is type and kind in _PLAIN_TRUTH else None


_PLAIN_TRUTH = NUMBERS | {type(None), str, bytes}

"""Sets apart the hits of threads that were running before a test began: they may do an earlier test's work."""

import builtins
import functools
import sys
import threading
from collections.abc import Callable
from typing import Any

from . import probes, sites

# Unlike `id`, it raises no audit event.
_identity = object.__hash__
# By identity, since a new thread may get the number of one that has ended.
_strays: dict[int, object] = {}
_running: dict[int, threading.Thread] = vars(threading)["_active"]


def note_running_threads() -> None:
    """Only while there are any do the probes pay for asking which thread they are on."""
    had_some = bool(_strays)
    others = sys._current_frames().keys() - {threading.current_thread().ident}
    _strays.clear()
    # `None` stands for all that were started without `threading`.
    _strays.update((_identity(each), each) for each in [*map(_running.get, others), None] if others)
    if bool(_strays) != had_some:
        vars(builtins).update(probes.by_name() if had_some else probes.by_name() | _ASKING)


def follow_starts() -> None:
    """What such a thread starts, as a timer that sets itself again does, goes on with its work."""
    plain_start = threading.Thread.start

    @functools.wraps(plain_start)
    def start(thread: threading.Thread) -> None:
        if _identity(_running.get(threading.get_ident())) in _strays:
            _strays[_identity(thread)] = thread
        plain_start(thread)

    threading.Thread.start = start  # type: ignore[method-assign,assignment]


def _asking(probe: Callable[..., Any], passed_on: Callable[[tuple[Any, ...]], Any]) -> Callable[..., Any]:
    get_ident = threading.get_ident

    def asking(key: int, *arguments: Any) -> Any:
        if _identity(_running.get(get_ident())) not in _strays:
            return probe(key, *arguments)
        sites.strayed.add(key)
        return passed_on(arguments)

    return asking


_Probes = list[Callable[..., Any]]
_MARKERS: _Probes = [probes.reach, probes.enter, probes.leave]
_OF_TWO_OPERANDS: _Probes = [probes.compare, probes.calculate]
_OF_ONE_OPERAND: _Probes = [probes.augment, probes.chain, probes.first, probes.last, probes.returned]
_ASKING = {
    **{probes.name_of(probe): _asking(probe, lambda _: None) for probe in _MARKERS},
    **{probes.name_of(probe): _asking(probe, lambda operands: operands) for probe in _OF_TWO_OPERANDS},
    **{probes.name_of(probe): _asking(probe, lambda operands: operands[-1]) for probe in _OF_ONE_OPERAND},
}

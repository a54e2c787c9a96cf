"""Sets apart the hits of threads that were running before a test began: they may do an earlier test's work."""

import builtins
import threading
from collections.abc import Callable
from typing import Any

from . import probes, sites

_threads: dict[int | None, threading.Thread] = {}


def note_running_threads() -> None:
    """Only while there are any do the probes pay for asking which thread they are on."""
    had_some = bool(_threads)
    _threads.clear()
    _threads.update((each.ident, each) for each in threading.enumerate() if each.ident != threading.get_ident())
    if bool(_threads) != had_some:
        vars(builtins).update(probes.by_name() if had_some else probes.by_name() | _ASKING)


def _asking(probe: Callable[..., Any], passed_on: Callable[[tuple[Any, ...]], Any]) -> Callable[..., Any]:
    get_ident = threading.get_ident

    def asking(key: int, *arguments: Any) -> Any:
        thread = _threads.get(get_ident())
        # A new thread may get the number of one that has ended.
        if thread is None or not thread.is_alive():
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

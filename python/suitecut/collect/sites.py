"""The state of every instrumented place, and what has been hit since it was last taken."""

from itertools import groupby
from typing import Any, NamedTuple

from .operators import Function

# A site that a test has evaluated this often counts as unknown, so that a hot loop runs at full speed.
MOST_VISITS = 1000
NOTHING: Any = object()

# A mutant's bit, and the function that takes the original's place.
Alternatives = tuple[tuple[int, Function], ...]


class Site:
    """Its requirements are consecutive in its file, so masks start at `first`."""

    __slots__ = ("all", "file", "first", "held", "links", "on_reach", "pending", "sure", "visits")

    def __init__(self, file: str, first: int, count: int) -> None:
        self.file = file
        self.first = first
        self.all = self.pending = (1 << count) - 1
        # Hit by any evaluation.
        self.on_reach = 0
        # Infected for certain whenever it is reached, or at some time in this process.
        self.sure = 0
        # Each operator's own function and its alternatives.
        self.links: list[tuple[Function | None, Alternatives]] = []
        self.visits = 0
        # The last operand of an evaluation that has not ended.
        self.held = NOTHING

    def __getstate__(self) -> tuple[Any, ...]:
        return self.file, self.first, self.all.bit_length(), self.on_reach, self.sure, self.links

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        Site.__init__(self, *state[:3])
        self.on_reach, self.sure, self.links = state[3:]


# Instrumented code tests `on[key]` before it calls a probe, except deep in an expression.
on: list[bool] = []
sites: list[Site] = []
_files: list[str] = []
touched: set[int] = set()
# Those that a thread reached which was running before the test began.
strayed: set[int] = set()


def add(site: Site) -> int:
    sites.append(site)
    on.append(True)
    _files.append(site.file)
    return len(sites) - 1


def replace_all(others: list[Site]) -> None:
    sites[:], on[:], _files[:] = others, [True] * len(others), [site.file for site in others]


# Every check in a test or its helpers marks this one site.
CHECK = add(Site("", 0, 1))


def found(key: int, mask: int) -> None:
    site = sites[key]
    site.pending &= ~mask
    if not site.pending:
        on[key] = False
    # Last, so that a site is armed again even if another thread took it meanwhile.
    touched.add(key)


class Read(NamedTuple):
    """A file or a folder that was read. A place is a file and a line."""

    path: str
    # The statement of a module that was loading, or else the functions that were running.
    statement: tuple[str, int] | None
    functions: tuple[tuple[str, int], ...]
    is_by_library: bool


class Hits:
    """A mask of requirements for each file. Those of `hit` that are not `sure` are unknown."""

    def __init__(self) -> None:
        self.hit: dict[str, int] = {}
        self.sure: dict[str, int] = {}
        self.stray: dict[str, int] = {}
        self.reads: set[Read] = set()
        self.has_subprocess = self.has_checked = False

    def add(self, other: "Hits") -> None:
        for ours, theirs in (self.hit, other.hit), (self.sure, other.sure), (self.stray, other.stray):
            for file, mask in theirs.items():
                ours[file] = ours.get(file, 0) | mask
        self.reads |= other.reads
        self.has_subprocess |= other.has_subprocess
        self.has_checked |= other.has_checked


def take() -> Hits:
    """Also arms the sites again."""
    hits = Hits()
    hit, keys = hits.hit, sorted(touched)
    touched.difference_update(keys)
    # A file's sites are neighbours as a rule, so its masks are seldom looked up.
    for file, keys_of_file in groupby(keys, _files.__getitem__):
        hit_here = sure_here = 0
        for key in keys_of_file:
            site = sites[key]
            # An evaluation that never ended was cut short, where a mutant might have gone on.
            mask = site.all ^ site.pending if site.held is NOTHING else site.all
            hit_here |= mask << site.first
            sure_here |= (mask & site.sure) << site.first
            site.pending = site.all
            site.visits = 0
            site.held = NOTHING
            on[key] = True
        hit[file] = hit.get(file, 0) | hit_here
        hits.sure[file] = hits.sure.get(file, 0) | sure_here
    while strayed:
        site = sites[strayed.pop()]
        hits.stray[site.file] = hits.stray.get(site.file, 0) | site.all << site.first
    hits.has_checked = bool(hit.pop("", 0))
    hits.stray.pop("", 0)
    return hits

"""Tells when a test is served from a `functools` cache of the source that an earlier test filled."""

import functools
import gc
from typing import Any

from .importer import Importer

_CACHE = type(functools.cache(len))


class Caches:
    def __init__(self, importer: Importer) -> None:
        self._importer = importer
        self._modules_seen = -1
        # Each cache, with its misses from before any test could use it.
        self._caches: dict[Any, int] = {}
        self._hits_before: dict[Any, int] = {}

    def before_test(self) -> None:
        if self._modules_seen != len(self._importer.loaded):
            self._discover(is_first=self._modules_seen < 0)
        filled = ((cache, cache.cache_info(), misses) for cache, misses in self._caches.items())
        self._hits_before = {cache: info.hits for cache, info, misses in filled if info.misses > misses}

    def have_served(self) -> bool:
        return any(cache.cache_info().hits > hits for cache, hits in self._hits_before.items())

    def _discover(self, is_first: bool) -> None:
        self._modules_seen = len(self._importer.loaded)
        for each in gc.get_objects():
            if type(each) is _CACHE and self._importer.source_of(str(getattr(each, "__module__", ""))):
                self._caches.setdefault(each, each.cache_info().misses if is_first else 0)

"""The one cache. A `Scorer` owns it, so results go when their project goes and reach nobody else."""

import copy
import threading
from collections.abc import Callable, Hashable, Mapping
from dataclasses import fields, is_dataclass
from typing import Any, cast

import numpy as np


class Cache:
    """The latest results of each kind, by key. A section is a cache within it, for results that go together.

    Callers cannot change what is kept: arrays are made read-only, and lists, dicts and DataFrames are copied.
    """

    def __init__(self) -> None:
        self._kinds: dict[Hashable, dict[Hashable, Any]] = {}
        self._lock = threading.Lock()

    def get[Result](self, kind: Hashable, key: Hashable, compute: Callable[[], Result], *, keep: int = 1) -> Result:
        """The result for `key`, computed unless it is among the `keep` of its kind that were used last."""
        with self._lock:
            results = self._kinds.setdefault(kind, {})
            if key in results:
                results[key] = result = results.pop(key)
                return cast("Result", _lent(result))
        # Computing can take seconds, so it holds no lock.
        result = compute()
        _freeze(result)
        with self._lock:
            result = results.setdefault(key, result)
            while len(results) > keep:
                del results[next(iter(results))]
        return cast("Result", _lent(result))

    def revised[Result](
        self,
        kind: Hashable,
        key: Hashable,
        corrections: Mapping[int, str],
        compute: Callable[[], Result],
        update: Callable[[Result, list[int]], Result],
    ) -> Result:
        """A result with a part for each utterance, under these corrections to the references.

        If it is known under other corrections, `update` is given that result and the positions at which they differ.
        Otherwise `compute` makes it all. The result under the latest corrections is kept, and so is the one under none.
        """
        is_corrected = bool(corrections)
        with self._lock:
            kept = self._kinds.get(kind, {})
            nearest = kept.get((key, is_corrected)) or kept.get((key, not is_corrected))
        if nearest is None:
            result = compute()
        else:
            earlier, result = nearest
            if differing := sorted({at for at, _ in earlier.items() ^ corrections.items()}):
                result = update(result, differing)
        _freeze(result)
        with self._lock:
            other = self._kinds.get(kind, {}).get((key, not is_corrected))
            self._kinds[kind] = {(key, not is_corrected): other, (key, is_corrected): (corrections, result)}
        return cast("Result", _lent(result))

    def section(self, kind: Hashable, key: Hashable, *, keep: int) -> Cache:
        """The cache within this one that is kept under this key. It starts empty."""
        return self.get(kind, key, Cache, keep=keep)

    def copy(self, *kinds: Hashable) -> Cache:
        """A cache that starts with the results of these kinds, or of all, and keeps its later ones to itself."""
        copied = Cache()
        with self._lock:
            for kind in kinds or self._kinds:
                copied._kinds[kind] = {
                    key: result.copy() if isinstance(result, Cache) else result
                    for key, result in self._kinds.get(kind, {}).items()
                }
        return copied

    def clear(self, *kinds: Hashable) -> None:
        """Forget the results of these kinds, or of all."""
        with self._lock:
            for kind in kinds or list(self._kinds):
                self._kinds.pop(kind, None)


def _freeze(result: object) -> None:
    if isinstance(result, np.ndarray):
        result.flags.writeable = False
    elif is_dataclass(result):
        for field in fields(result):
            _freeze(getattr(result, field.name))


def _lent(result: object) -> object:
    # pandas is recognized without importing it. It copies a table's cells only when one side writes to them.
    if isinstance(result, list | dict) or hasattr(result, "iloc"):
        return copy.copy(result)
    return result

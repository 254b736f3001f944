"""How long each output took, and how long its audio is."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from asrscore.corpus.model import Corpus, Run
from asrscore.read import names
from asrscore.read.cells import duration

# What `Timing.figures` gives, where all is known.
TIMING_KEYS = ("latency_p50", "latency_p90", "rtfx")
# A greater "time" is a date.
_LONGEST_SECONDS = 1e6

_Seconds = NDArray[np.float64]


class Timing(NamedTuple):
    """An entry per timed output. `audio` is NaN where the length is not known."""

    latency: _Seconds
    audio: _Seconds

    @classmethod
    def joined(cls, timings: Sequence[Timing]) -> Timing:
        return cls(*(np.concatenate(side) for side in zip(*timings, strict=True)))

    def figures(self) -> dict[str, float]:
        """The median, the 90th percentile and RTFx, as far as they are known."""
        if not len(self.latency):
            return {}
        median, ninetieth = np.percentile(self.latency, [50, 90]).tolist()
        figures = {"latency_p50": median, "latency_p90": ninetieth}
        has_audio = ~np.isnan(self.audio)
        if spent := self.latency[has_audio].sum():
            figures["rtfx"] = float(self.audio[has_audio].sum() / spent)
        return figures


def _seconds(columns: Mapping[str, Sequence[str]], name: str) -> _Seconds:
    values = np.array([duration(cell, name) for cell in columns[name]], dtype=float)
    return np.where((values >= 0) & (values < _LONGEST_SECONDS), values, math.nan)


def _audio_seconds(corpus: Corpus, run: Run) -> _Seconds:
    for columns in (corpus.meta, run.measures):
        if length := names.find(columns, names.AUDIO_DURATION):
            return _seconds(columns, length)
    start, end = (names.find(corpus.meta, usual) for usual in (names.START, names.END))
    if start and end:
        return _seconds(corpus.meta, end) - _seconds(corpus.meta, start)
    return np.full(len(corpus.ids), math.nan)


def timing_of(corpus: Corpus, run: Run, among: NDArray[np.bool_]) -> Timing:
    """The times of a run's outputs `among` these utterances. A failed request has none."""
    if not (columns := names.latencies(run.measures)):
        return Timing(np.empty(0), np.empty(0))
    latency = _seconds(run.measures, columns[0])
    timed = among & ~np.isnan(latency)
    return Timing(latency[timed], _audio_seconds(corpus, run)[timed])

"""Intervals from resampling whole blocks, with the same draws for every arm."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from asrscore.stats.spread import ALPHA, MIN_BLOCKS, Indexes, Rates, rates, spread, unseen
from asrscore.stats.student import Floats, critical_value
from asrscore.stats.verdict import p_value

_NORMAL_REACH = 1.959964
_DRAWS_PER_BATCH = 1 << 17
# Up to this many blocks, a batch's counts are taken together rather than a resample at a time.
_FEW_BLOCKS = 2_000


@dataclass(frozen=True, eq=False)
class Estimate:
    """A rate or a difference, in percent. `value` is None with no reference words; the rest with too few blocks."""

    value: float | None
    interval: tuple[float, float] | None = None
    standard_error: float | None = None
    degrees: float = 1
    p: float | None = None
    draws: Floats = field(default_factory=lambda: np.empty(0), repr=False)

    @property
    def chance_below_zero(self) -> float | None:
        """Of a difference: the share of the draws, but no surer than the p-value, so that it fits the verdict."""
        if self.p is None:
            return None
        share = ((self.draws < 0).mean() + (self.draws <= 0).mean()) / 2
        return float(np.clip(share, self.p / 2, 1 - self.p / 2))


def _resampled_sums(columns: Floats, resamples: int, seed: int) -> Floats:
    """Each column's sum over blocks drawn with replacement: resamples by columns."""
    blocks = len(columns)
    rng = np.random.default_rng(seed)
    rows = max(_DRAWS_PER_BATCH // blocks, 16)
    sums, weights = np.empty((resamples, columns.shape[1])), np.empty((rows, blocks))
    for start in range(0, resamples, rows):
        count = min(rows, resamples - start)
        if blocks <= _FEW_BLOCKS:
            drawn = rng.integers(blocks, size=(count, blocks)) + blocks * np.arange(count)[:, None]
            weights[:count] = np.bincount(drawn.ravel(), minlength=count * blocks).reshape(count, blocks)
        else:
            for row in range(count):
                weights[row] = np.bincount(rng.integers(blocks, size=blocks), minlength=blocks)
        sums[start : start + count] = weights[:count] @ columns
    return sums


class Bootstrap:
    """`errors` and `words` are arms by utterances, and `blocks` labels each utterance."""

    def __init__(self, errors: Indexes, words: Indexes, blocks: Indexes, resamples: int, seed: int) -> None:
        labels, block = np.unique(blocks, return_inverse=True)
        self.by_utterance = len(labels) < MIN_BLOCKS
        if self.by_utterance:
            labels = block = np.arange(len(blocks))
        self.blocks = len(labels)
        self._utterance_errors, self._resamples, self._seed = errors, resamples, seed
        self._errors, self._words = (
            np.array([np.bincount(block, row, self.blocks) for row in rows], dtype=float) for rows in (errors, words)
        )
        self._one_group = np.zeros(self.blocks, dtype=np.intp)

    @cached_property
    def _draws(self) -> Floats:
        sums = _resampled_sums(np.vstack([self._errors, self._words]).T.copy(), self._resamples, self._seed).T
        errors, words = np.split(sums, 2)
        return np.asarray(100 * errors / np.where(words > 0, words, np.nan))

    def _rates(self, arm: int) -> Rates:
        return rates(self._errors[arm], self._words[arm], self._one_group, 1)

    def _estimate(self, x: int, y: int | None) -> tuple[Estimate, float]:
        """The percentile interval, and the factor by which few or unequal blocks widen it."""
        of = self._rates(x) if y is None else self._rates(x).minus(self._rates(y))
        (value,), ((error,), (degrees,)) = of.value, spread(of, self._one_group)
        if np.isnan(value) or np.isnan(error):
            return Estimate(None if np.isnan(value) else float(value)), 1
        draws = self._draws[x] if y is None else self._draws[x] - self._draws[y]
        draws = np.sort(draws[~np.isnan(draws)])
        tail = int(len(draws) * ALPHA / 2)
        low, high = min(draws[tail], value), max(draws[-1 - tail], value)
        widening = critical_value(ALPHA, degrees) / _NORMAL_REACH * error / draws.std() if high - low > 1e-9 else 1
        return Estimate(float(value), (float(low), float(high)), float(error), float(degrees), draws=draws), max(
            float(widening), 1
        )

    def rate(self, arm: int) -> Estimate:
        plain, widening = self._estimate(arm, None)
        if plain.value is None or not plain.interval:
            return plain
        if not plain.value:
            return replace(plain, interval=(0.0, min(float(unseen(self._words[arm].sum())), 100)))
        value, (low, high) = plain.value, plain.interval
        # Widening a ratio keeps the interval above zero.
        interval = (
            value * (low / value) ** widening,
            min(value * (high / value) ** widening, value + 2 * widening * (high - value)),
        )
        return Estimate(value, interval, plain.standard_error, plain.degrees, draws=plain.draws)

    def difference(self, x: int, y: int) -> Estimate:
        plain, widening = self._estimate(x, y)
        if plain.value is None or not plain.interval:
            return plain
        value = plain.value
        low, high = (value + widening * (end - value) for end in plain.interval)
        least = float(unseen(self._words[[x, y]].sum(axis=1).min()))
        low, high = min(low, value - least), max(high, value + least)
        # The p-value is read off the interval's side that faces zero, so that the two agree.
        error = (value - low if value > 0 else high - value) / critical_value(ALPHA, plain.degrees)
        differing = np.count_nonzero(self._utterance_errors[x] != self._utterance_errors[y])
        p = float(p_value(value, error, plain.degrees, differing))
        return Estimate(value, (low, high), plain.standard_error, plain.degrees, p, plain.draws)

"""Resampling one set's blocks whole, with the same draws for every arm."""

from functools import cached_property

import numpy as np

from asrscore.stats.estimate import Estimate, Resampled, difference_estimate, rate_estimate
from asrscore.stats.spread import MIN_BLOCKS, Indexes, Rates, adjusted_residuals, rates, standard_errors
from asrscore.stats.student import Floats

_DRAWS_PER_BATCH = 1 << 17
# Up to this many blocks, a batch's counts are taken together rather than a resample at a time.
_FEW_BLOCKS = 2_000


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
        self.blocks, self._block = len(labels), block
        self._utterance_errors, self._resamples, self._seed = errors, resamples, seed
        self._errors, self._words = (
            np.array([np.bincount(block, row, self.blocks) for row in rows], dtype=float) for rows in (errors, words)
        )

    @property
    def first_utterances(self) -> Indexes:
        """Of each block."""
        return np.unique(self._block, return_index=True)[1]

    @cached_property
    def _draws(self) -> Floats:
        sums = _resampled_sums(np.vstack([self._errors, self._words]).T.copy(), self._resamples, self._seed).T
        errors, words = np.split(sums, 2)
        return np.ascontiguousarray(100 * errors / np.where(words > 0, words, np.nan))

    def _rates(self, arms: list[int]) -> Rates:
        """With a row for each arm, and in it an entry for each block."""
        by_arm = np.repeat(np.arange(len(arms)), self.blocks)
        of = rates(self._errors[arms].ravel(), self._words[arms].ravel(), by_arm, len(arms))
        return Rates(of.value, *(each.reshape(len(arms), self.blocks) for each in (of.residual, of.share)))

    def resampled(self, x: int, *ys: int) -> Resampled:
        """The rate of arm X or else, in a row for each Y, the difference X minus Y."""
        others = list(ys)
        of = self._rates([x]).minus(self._rates(others)) if others else self._rates([x])
        by_row = np.repeat(np.arange(len(of.value)), self.blocks)
        error, degrees = standard_errors(Rates(of.value, of.residual.ravel(), of.share.ravel()), by_row)
        total, differing = self._words[[x]].sum(axis=1), np.zeros(1, dtype=np.intp)
        if others:
            total = np.minimum(total, self._words[others].sum(axis=1))
            differing = np.count_nonzero(self._utterance_errors[others] != self._utterance_errors[x], axis=1)
        if np.isnan(of.value + error).all():
            draws = np.full((len(error), self._resamples), np.nan)
        else:
            draws = self._draws[x] - self._draws[others] if others else self._draws[[x]]
        return Resampled(of.value, error, degrees, draws, total, differing, adjusted_residuals(of))

    def rate(self, arm: int) -> Estimate:
        return rate_estimate(self.resampled(arm))

    def difference(self, x: int, y: int) -> Estimate:
        return difference_estimate(self.resampled(x, y))

"""From resampled sets to an estimate with its interval: of one set, or of the unweighted average of several."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from asrscore.stats.spread import ALPHA, Indexes, rule_of_three
from asrscore.stats.student import Floats, critical_value
from asrscore.stats.verdict import p_value

_NORMAL_CRITICAL_VALUE = 1.959964


@dataclass(frozen=True, eq=False)
class Estimate:
    """A rate or a difference, in percent. `value` is None with nothing to count; the rest with too few blocks."""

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


@dataclass(frozen=True, eq=False)
class Resampled:
    """Rates or differences on one set, a row for each. Many arms make so many pairs that they are worked on together.

    `value` is NaN with nothing to count, and the error with too few blocks.
    """

    value: Floats
    standard_error: Floats
    degrees: Floats
    draws: Floats
    # What the rate is a share of and, for a difference, on how many utterances the arms differ.
    total: Floats
    differing: Indexes
    # Each block's part of the error, and what gives each block a number that it has in all sets.
    residuals: Floats = field(default_factory=lambda: np.empty(0))
    identify_blocks: Callable[[], Indexes] | None = None


class _Percentiles(NamedTuple):
    """Each row's percentile interval, the factor by which few or unequal blocks widen it, and its draws in order."""

    low: Floats
    high: Floats
    widening: Floats
    draws: list[Floats]


@lru_cache(maxsize=256)
def _shuffle(set_number: int, draws: int) -> Indexes:
    """Sets of one size draw the same blocks from one seed, so each set's draws are put in an order of its own."""
    return np.random.default_rng(set_number).permutation(draws)


@lru_cache(maxsize=1_024)
def _critical_values_of(degrees: tuple[float, ...]) -> Floats:
    return critical_value(ALPHA, degrees)


def _critical_values(degrees: Floats) -> Floats:
    """They are slow to find. On one set, most pairs have the same degrees of freedom."""
    distinct = sorted(set(degrees.tolist()))
    return _critical_values_of(tuple(distinct))[np.searchsorted(distinct, degrees)]


def _satterthwaite(variances: Floats, degrees: Floats) -> Floats:
    """The degrees of freedom of each column's sum of variances (Satterthwaite 1946)."""
    spread = (variances**2 / degrees).sum(axis=0)
    return np.asarray(np.divide(variances.sum(axis=0) ** 2, spread, out=degrees.min(axis=0), where=spread > 0))


def _with_shared_blocks(sets: Sequence[Resampled], variance: Floats, degrees: Floats) -> tuple[Floats, Floats]:
    """A speaker who is in several sets is one block: the residuals are added before they are squared."""
    known = [each.identify_blocks() for each in sets if each.identify_blocks]
    if len(known) < len(sets):
        return variance, degrees
    distinct, block = np.unique(np.concatenate(known), return_inverse=True)
    joint = np.array([np.bincount(block, row) for row in np.hstack([each.residuals for each in sets])])
    return np.maximum(variance, np.vecdot(joint, joint)), np.maximum(degrees * len(distinct) / len(block), 1)


def _average(sets: Sequence[Resampled]) -> Resampled:
    """The unweighted mean, with the sets as strata."""
    if len(sets) == 1:
        return sets[0]
    variances = np.array([each.standard_error for each in sets]) ** 2
    degrees = np.array([each.degrees for each in sets])
    # A set of few blocks may look quiet by chance, so the variances that the sets' sizes suggest count too.
    fewest = np.minimum(_satterthwaite(variances, degrees), _satterthwaite(1 / degrees, degrees))
    variance, joint_degrees = _with_shared_blocks(sets, variances.sum(axis=0), fewest)
    draws = np.zeros_like(sets[0].draws)
    for number, each in enumerate(sets):
        draws += each.draws.take(_shuffle(number, draws.shape[1]), axis=1)
    return Resampled(
        value=np.mean([each.value for each in sets], axis=0),
        standard_error=np.sqrt(variance) / len(sets),
        degrees=joint_degrees,
        draws=draws / len(sets),
        # An error that went unseen would weigh most in the smallest set.
        total=len(sets) * np.min([each.total for each in sets], axis=0),
        differing=np.sum([each.differing for each in sets], axis=0),
    )


def _percentiles(of: Resampled) -> _Percentiles:
    """A row that has no interval has NaN for its ends."""
    low, high, deviation = np.full((3, len(of.value)), np.nan)
    kept = [np.empty(0)] * len(of.value)
    for row in np.flatnonzero(~np.isnan(of.value + of.standard_error)):
        # A resample with nothing to count is NaN, which sorts last.
        in_order = np.sort(of.draws[row])
        kept[row] = draws = in_order[: in_order.searchsorted(np.nan)]
        tail = int(len(draws) * ALPHA / 2)
        centred = draws - draws.sum() / len(draws)
        low[row], high[row], deviation[row] = draws[tail], draws[-1 - tail], (centred @ centred / len(draws)) ** 0.5
    low, high = np.minimum(low, of.value), np.maximum(high, of.value)
    wanted = _critical_values(of.degrees) / _NORMAL_CRITICAL_VALUE * of.standard_error
    widening = np.divide(wanted, deviation, out=np.ones_like(wanted), where=high - low > 1e-9)
    return _Percentiles(low, high, np.maximum(widening, 1), kept)


def _estimate(
    of: Resampled, row: int, draws: Floats, interval: tuple[float, float], p: float | None = None
) -> Estimate:
    value = float(of.value[row])
    if not len(draws):
        return Estimate(None if math.isnan(value) else value)
    return Estimate(value, interval, float(of.standard_error[row]), float(of.degrees[row]), p, draws)


def rate_estimate(*sets: Resampled) -> Estimate:
    """Of one arm."""
    average = _average(sets)
    plain = _percentiles(average)
    value, low, high, widening = (each.item() for each in (average.value, plain.low, plain.high, plain.widening))
    if value:
        # Widening a ratio keeps the interval above zero.
        interval = (
            value * (low / value) ** widening,
            min(value * (high / value) ** widening, value + 2 * widening * (high - value)),
        )
    else:
        interval = (0.0, min(rule_of_three(average.total).item(), 100))
    return _estimate(average, 0, plain.draws[0], interval)


def difference_estimates(*sets: Resampled) -> list[Estimate]:
    """One for each row."""
    average = _average(sets)
    plain, value, least = _percentiles(average), average.value, rule_of_three(average.total)
    low = np.minimum(value + plain.widening * (plain.low - value), value - least)
    high = np.maximum(value + plain.widening * (plain.high - value), value + least)
    # The p-value is read off the interval's side that faces zero, so that the two agree.
    error = np.where(value > 0, value - low, high - value) / _critical_values(average.degrees)
    p = p_value(value, error, average.degrees, average.differing).tolist()
    intervals = zip(low.tolist(), high.tolist(), strict=True)
    return [_estimate(average, row, plain.draws[row], interval, p[row]) for row, interval in enumerate(intervals)]


def difference_estimate(*sets: Resampled) -> Estimate:
    """Of one pair of arms."""
    (estimate,) = difference_estimates(*sets)
    return estimate

"""From resampled sets to an estimate with its interval: of one set, or of the unweighted average of several."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from asrscore.stats.spread import ALPHA, Indexes, unseen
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
    """A rate or a difference on one set. `value` is NaN with nothing to count, and the error with too few blocks."""

    value: float
    standard_error: float
    degrees: float
    draws: Floats
    # What the rate is a share of and, for a difference, on how many utterances the arms differ.
    total: float
    differing: int = 0
    # Each block's part of the error, and what gives each block a number that it has in all sets.
    residuals: Floats = field(default_factory=lambda: np.empty(0))
    identify_blocks: Callable[[], Indexes] | None = None


@lru_cache(maxsize=256)
def _shuffle(set_number: int, draws: int) -> Indexes:
    """Sets of one size draw the same blocks from one seed, so each set's draws are put in an order of its own."""
    return np.random.default_rng(set_number).permutation(draws)


@lru_cache(maxsize=1_024)
def _critical_value(degrees: float) -> float:
    return float(critical_value(ALPHA, degrees))


def _satterthwaite(variances: Floats, degrees: Floats) -> float:
    """The degrees of freedom of a sum of variances (Satterthwaite 1946)."""
    spread = (variances**2 / degrees).sum()
    return float(variances.sum() ** 2 / spread if spread > 0 else degrees.min())


def _with_shared_blocks(sets: Sequence[Resampled], variance: float, degrees: float) -> tuple[float, float]:
    """A speaker who is in several sets is one block: the residuals are added before they are squared."""
    known = [each.identify_blocks() for each in sets if each.identify_blocks]
    if len(known) < len(sets):
        return variance, degrees
    distinct, block = np.unique(np.concatenate(known), return_inverse=True)
    joint = np.bincount(block, np.concatenate([each.residuals for each in sets]))
    return max(variance, float(joint @ joint)), max(degrees * len(distinct) / len(block), 1)


def _average(sets: Sequence[Resampled]) -> Resampled:
    """The unweighted mean, with the sets as strata."""
    if len(sets) == 1:
        return sets[0]
    variances = np.array([each.standard_error for each in sets]) ** 2
    degrees = np.array([each.degrees for each in sets])
    # A set of few blocks may look quiet by chance, so the variances that the sets' sizes suggest count too.
    fewest = min(_satterthwaite(each, degrees) for each in (variances, 1 / degrees))
    variance, joint_degrees = _with_shared_blocks(sets, float(variances.sum()), fewest)
    shuffled = [each.draws[_shuffle(number, len(each.draws))] for number, each in enumerate(sets)]
    return Resampled(
        value=float(np.mean([each.value for each in sets])),
        standard_error=variance**0.5 / len(sets),
        degrees=joint_degrees,
        draws=np.empty(0) if np.isnan(variance) else np.mean(shuffled, axis=0),
        # An error that went unseen would weigh most in the smallest set.
        total=len(sets) * min(each.total for each in sets),
        differing=sum(each.differing for each in sets),
    )


def _percentiles(of: Resampled) -> tuple[Estimate, float]:
    """The percentile interval, and the factor by which few or unequal blocks widen it."""
    if np.isnan(of.value) or np.isnan(of.standard_error):
        return Estimate(None if np.isnan(of.value) else of.value), 1
    draws = np.sort(of.draws[~np.isnan(of.draws)])
    tail = int(len(draws) * ALPHA / 2)
    low, high = float(min(draws[tail], of.value)), float(max(draws[-1 - tail], of.value))
    widening = 1.0
    if high - low > 1e-9:
        widening = float(_critical_value(of.degrees) / _NORMAL_CRITICAL_VALUE * of.standard_error / draws.std())
    return Estimate(of.value, (low, high), of.standard_error, of.degrees, draws=draws), max(widening, 1)


def rate_estimate(*sets: Resampled) -> Estimate:
    average = _average(sets)
    plain, widening = _percentiles(average)
    if plain.value is None or not plain.interval:
        return plain
    if not plain.value:
        return replace(plain, interval=(0.0, min(float(unseen(average.total)), 100)))
    value, (low, high) = plain.value, plain.interval
    # Widening a ratio keeps the interval above zero.
    interval = (
        value * (low / value) ** widening,
        min(value * (high / value) ** widening, value + 2 * widening * (high - value)),
    )
    return replace(plain, interval=interval)


def difference_estimate(*sets: Resampled) -> Estimate:
    average = _average(sets)
    plain, widening = _percentiles(average)
    if plain.value is None or not plain.interval:
        return plain
    value = plain.value
    low, high = (value + widening * (end - value) for end in plain.interval)
    least = float(unseen(average.total))
    low, high = min(low, value - least), max(high, value + least)
    # The p-value is read off the interval's side that faces zero, so that the two agree.
    error = (value - low if value > 0 else high - value) / _critical_value(plain.degrees)
    return replace(plain, interval=(low, high), p=float(p_value(value, error, plain.degrees, average.differing)))

"""Standard errors of error rates over unequal blocks: CR2, with Bell and McCaffrey's (2002) degrees of freedom."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from asrscore.stats.student import Floats

Indexes = NDArray[np.intp]

MIN_BLOCKS = 5
ALPHA = 0.05


class Rates(NamedTuple):
    """A rate per group, in percent, and each block's residual and share of its group's words."""

    value: Floats
    residual: Floats
    share: Floats

    def minus(self, other: Rates) -> Rates:
        return Rates(self.value - other.value, self.residual - other.residual, (self.share + other.share) / 2)


def rates(errors: Floats, words: Floats, group: Indexes, groups: int) -> Rates:
    """`errors`, `words` and `group` have an entry per block. A group with no words has a rate of NaN."""
    total = np.bincount(group, words, groups)
    total = np.where(total > 0, total, np.nan)
    value = 100 * np.bincount(group, errors, groups) / total
    return Rates(value, (100 * errors - value[group] * words) / total[group], words / total[group])


def rule_of_three(words: ArrayLike) -> Floats:
    """The rate of errors that so many words may hide, in percent: resampling cannot show what never occurred.

    This is the rule of three (Hanley and Lippman-Hand 1983). No 95% interval is narrower on either side.
    """
    return np.asarray(300 / np.maximum(words, 1))


def adjusted_residuals(of: Rates) -> Floats:
    """CR2: scaled up for the block's own weight in the rate. NaN for a block that is all of its group."""
    return np.asarray(of.residual / np.sqrt(np.where(of.share < 1, 1 - of.share, np.nan)))


def standard_errors(of: Rates, group: Indexes) -> tuple[Floats, Floats]:
    """Each group's standard error and degrees of freedom; the error is NaN where there are too few blocks.

    A block's residual is its errors beyond the group's rate, in points of that rate. The variance is the sum of
    residual² / (1 - share). Five blocks of 100 words with 2, 4, 6, 8 and 10 errors have a rate of 6%, shares of 0.2 and
    residuals of -0.8, -0.4, 0, 0.4 and 0.8, so the variance is 1.6 / 0.8 = 2:

    >>> group = np.zeros(5, dtype=np.intp)
    >>> errors = np.array([2.0, 4, 6, 8, 10])
    >>> error, degrees = standard_errors(rates(errors, np.full(5, 100.0), group, 1), group)
    >>> error**2, degrees
    (array([2.]), array([4.]))

    Equal blocks have one degree of freedom fewer than their number. Unequal ones have fewer still:

    >>> standard_errors(rates(errors, np.array([20.0, 20, 20, 20, 420]), group, 1), group)[1].round(1)
    array([1.3])
    """
    groups = len(of.value)
    rest = np.where(of.share < 1, 1 - of.share, np.nan)
    weight = of.share**2 / rest
    variance = np.bincount(group, adjusted_residuals(of) ** 2, groups)
    with np.errstate(divide="ignore"):
        degrees = 1 / (np.bincount(group, of.share**2 - weight**2, groups) + np.bincount(group, weight, groups) ** 2)
    enough = np.bincount(group, minlength=groups) >= MIN_BLOCKS
    return np.where(enough, np.sqrt(variance), np.nan), np.nan_to_num(degrees, nan=1)

"""From an interval and a p-value to a verdict."""

import numpy as np
from numpy.typing import ArrayLike

from asrscore.stats.spread import ALPHA
from asrscore.stats.student import Floats, two_sided_tail

# With fewer utterances that differ, the p-value cannot fall below 0.05.
FEWEST_DIFFERING = 6


def p_value(difference: ArrayLike, error: ArrayLike, degrees: ArrayLike, differing: ArrayLike) -> Floats:
    """The two-sided t test of a difference with this standard error, or NaN where the error is.

    It is never below the sign test's p-value for all `differing` utterances leaning one way.
    """
    difference, error = np.asarray(difference, dtype=float), np.asarray(error, dtype=float)
    with np.errstate(divide="ignore", invalid="ignore"):
        t = np.where(np.abs(difference) < 1e-12, 0, difference / error)
    sign_test_p = 2.0 ** (1 - np.clip(differing, 1, 1000))
    p = np.where(t == 0, 1, np.maximum(two_sided_tail(t, degrees), sign_test_p))
    return np.asarray(np.where(np.isnan(error), np.nan, p))


def holm(p: ArrayLike) -> Floats:
    """The p-values adjusted by Holm's (1979) method, which bounds the chance of any false alarm. NaN is no test.

    >>> holm([0.01, 0.04, np.nan, 0.03])
    array([0.03, 0.06,  nan, 0.06])
    """
    p = np.asarray(p, dtype=float)
    order = np.argsort(p)[: np.count_nonzero(~np.isnan(p))]
    adjusted = p.copy()
    adjusted[order] = np.minimum(np.maximum.accumulate(p[order] * np.arange(len(order), 0, -1)), 1)
    return adjusted


def verdict(interval: tuple[float, float] | None, p: float | None, margin: float) -> str:
    """Whether X is "better", "worse", "equivalent" or "inconclusive", given the interval and p-value of X minus Y.

    >>> verdict((-3, -1), 0.001, margin=0.1), verdict((-3, 1), 0.3, margin=0.1), verdict((-3, 1), 0.3, margin=5)
    ('better', 'inconclusive', 'equivalent')
    """
    if interval is None or p is None:
        return "inconclusive"
    low, high = interval
    if -margin <= low and high <= margin:
        return "equivalent"
    if p < ALPHA and (high < 0 or low > 0):
        return "better" if high < 0 else "worse"
    return "inconclusive"

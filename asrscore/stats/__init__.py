"""Counts to estimates: intervals, paired tests and verdicts."""

from asrscore.stats.bootstrap import Bootstrap
from asrscore.stats.estimate import Estimate, Resampled, difference_estimate, difference_estimates, rate_estimate
from asrscore.stats.verdict import holm, verdict

__all__ = [
    "Bootstrap",
    "Estimate",
    "Resampled",
    "difference_estimate",
    "difference_estimates",
    "holm",
    "rate_estimate",
    "verdict",
]

"""Counts to estimates: intervals, paired tests and verdicts."""

from asrscore.stats.bootstrap import Bootstrap, Estimate
from asrscore.stats.verdict import holm, verdict

__all__ = ["Bootstrap", "Estimate", "holm", "verdict"]

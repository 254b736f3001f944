"""Alignments to errors and totals, one small module per metric. Rates, intervals and verdicts take any of them."""

from asrscore.metrics import terms, wer
from asrscore.metrics.metric import Counts, Metric

METRICS = {metric.name: metric for metric in (wer.METRIC, terms.METRIC)}

__all__ = ["METRICS", "Counts", "Metric"]

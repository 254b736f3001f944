"""Alignments to errors and totals, one small module per metric. Rates, intervals and verdicts take any of them."""

from asrscore.errors import InputError, quoted
from asrscore.metrics import case, cpwer, negation, numbers, punctuation, terms, wer
from asrscore.metrics.metric import Counts, Evidence, Marked, Metric

METRICS = {
    metric.name: metric
    for metric in (
        wer.METRIC,
        terms.METRIC,
        negation.METRIC,
        numbers.METRIC,
        punctuation.METRIC,
        case.METRIC,
        cpwer.METRIC,
    )
}


def metric_named(name: str) -> Metric:
    if name.startswith(terms.GROUP_PREFIX):
        return terms.of_group(name.removeprefix(terms.GROUP_PREFIX))
    if name not in METRICS:
        raise InputError(f"there is no metric {name[:80]!r}; choose from {quoted(METRICS, 20)} or 'terms:GROUP'")
    return METRICS[name]


__all__ = ["METRICS", "Counts", "Evidence", "Marked", "Metric", "metric_named"]

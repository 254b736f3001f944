"""The word error rate: substitutions, deletions and insertions, over reference tokens."""

from asrscore.align import AlignedRun
from asrscore.metrics.metric import Counts, Metric
from asrscore.metrics.term_finder import TermFinder


def _count(run: AlignedRun, terms: TermFinder) -> Counts:
    return Counts(run.edits.sum(axis=0), run.words)


METRIC = Metric("wer", "{}", _count)

"""The word error rate: substitutions, deletions and insertions, over reference tokens."""

from asrscore.metrics.metric import Counts, Evidence, Metric


def _count(run: Evidence) -> Counts:
    return Counts(run.words.edits.sum(axis=0), run.words.words)


METRIC = Metric(
    name="wer",
    label="{}",
    meaning="Substitutions, deletions and insertions per 100 reference tokens.",
    counted="",
    count=_count,
)

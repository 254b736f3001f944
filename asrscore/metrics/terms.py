"""The error rate on key terms: their tokens substituted, deleted or inserted, over their tokens in the references."""

import numpy as np

from asrscore.align import AlignedRun
from asrscore.metrics.metric import Counts, Metric
from asrscore.metrics.term_finder import TermFinder


def _count(run: AlignedRun, terms: TermFinder) -> Counts:
    errors, total = np.zeros_like(run.words), np.zeros_like(run.words)
    for at in terms.candidates(run):
        said = terms.positions(at, run.refs[at])
        total[at] = len(said)
        if run.scripts[at]:
            alignment = run.alignment(at)
            written = terms.positions(at, alignment.hyp)
            errors[at] = sum(
                step.hyp_at in written if step.op == "I" else step.ref_at in said for step in alignment.error_steps
            )
    return Counts(errors, total)


METRIC = Metric("terms", "Term {}", _count)

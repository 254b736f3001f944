"""Recall and precision of key terms."""

from collections import Counter

import pandas as pd

from asrscore.scoring import Scores, cached

_COUNTS = ("said", "written", "correct")


def _occurrences(scores: Scores, arm: str) -> dict[str, Counter[str]]:
    """By term: how often it is in the references, in the outputs, and in both at one place."""
    run, scored = scores[arm], scores.scored(arm)
    counts: dict[str, Counter[str]] = {name: Counter() for name in _COUNTS}
    for at in scores.terms.candidates(run):
        if not scored[at]:
            continue
        alignment = run.alignment(at)
        ref_steps = alignment.ref_steps
        for term, span in scores.terms.occurrences(at, alignment.ref):
            counts["said"][term] += 1
            counts["correct"][term] += alignment.script[ref_steps[span[0]] : ref_steps[span[-1]] + 1] == "=" * len(span)
        counts["written"].update(term for term, _ in scores.terms.occurrences(at, alignment.hyp))
    return counts


@cached()
def key_terms(scores: Scores) -> pd.DataFrame:
    """A row per arm and term. A phrase is correct only if all of it is."""
    by_arm = {arm: _occurrences(scores, arm) for arm in scores.ranked}
    terms = dict.fromkeys(term for own in by_arm.values() for term in (*own["said"], *own["written"]))
    rows = [(arm, term, *(own[name][term] for name in _COUNTS)) for arm, own in by_arm.items() for term in terms]
    table = pd.DataFrame(rows, columns=["arm", "term", *_COUNTS]).astype(dict.fromkeys(_COUNTS, int))
    return table.assign(
        recall=100 * table["correct"] / table["said"], precision=100 * table["correct"] / table["written"]
    )

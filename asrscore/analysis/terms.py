"""Recall and precision of key terms."""

import pandas as pd

from asrscore.scoring import Scores
from asrscore.scoring.memo import remembered


@remembered(1)
def key_terms(scores: Scores) -> pd.DataFrame:
    """A row per arm and term. A phrase is correct only if all of it is."""
    tallies = {arm: scores.term_tally(arm) for arm in scores.ranked}
    terms = dict.fromkeys(term for tally in tallies.values() for term in (*tally.said, *tally.written))
    rows = [
        (arm, term, tally.said[term], tally.written[term], tally.correct[term])
        for arm, tally in tallies.items()
        for term in terms
    ]
    table = pd.DataFrame(rows, columns=["arm", "term", "said", "written", "correct"]).astype(
        {"said": int, "written": int, "correct": int}
    )
    return table.assign(
        recall=100 * table["correct"] / table["said"], precision=100 * table["correct"] / table["written"]
    )

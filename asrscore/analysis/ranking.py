"""What a ranking rests on: the normalizer, and single runaway outputs."""

from dataclasses import dataclass
from itertools import groupby

import numpy as np
import pandas as pd

from asrscore.analysis.errors import error_table
from asrscore.analysis.robustness import other_normalizers
from asrscore.scoring import Scores, Standings, cached

_RUNAWAY_SHARE, _MIN_UTTERANCES = 0.25, 10


def _ranked_like(other: Standings, scores: Standings) -> list[str]:
    """The ranking of `other`, with arms that tie there in the order of `scores`."""
    runs = groupby(other.ranked, key=other.rate)
    return [arm for _, tied in runs for arm in sorted(tied, key=scores.ranked.index)]


def ranking_by_normalizer(scores: Standings) -> pd.DataFrame:
    """Each arm's `rate` and `rank` under each of the usual normalizers for the language, a row for each.

    Arms that tie stay in the order of `scores`, so a tie moves none.
    """
    variants = {name: scores.rescored(normalizer=name) for name in other_normalizers(scores)}
    rows = [
        (name, arm, other.rate(arm), rank)
        for name, other in variants.items()
        for rank, arm in enumerate(_ranked_like(other, scores), start=1)
    ]
    return pd.DataFrame(rows, columns=["normalizer", "arm", "rate", "rank"]).astype({"rate": float})


@dataclass(frozen=True)
class Runaway:
    """One output that holds much of an arm's errors, and the arm's rate and rank with that utterance left out."""

    arm: str
    utterance: str
    cause: str
    errors: int
    share: float
    wer_without: float
    rank_without: int


@cached()
def runaways(scores: Scores) -> list[Runaway]:
    """The arms that owe much of their word errors to one output. Under another metric there are none."""
    if not scores.metric.is_wer:
        return []
    found = []
    for arm in scores.ranked:
        errors = scores.errors(arm) * scores.scored(arm)
        worst = int(errors.argmax())
        is_outlier = errors[worst] > max(_RUNAWAY_SHARE * errors.sum(), 2 * scores[arm].words[worst], 20)
        if is_outlier and len(errors) >= _MIN_UTTERANCES:
            rest = np.arange(len(errors)) != worst
            table = error_table(scores, arm)
            found.append(
                Runaway(
                    arm=arm,
                    utterance=scores.corpus.ids[worst],
                    cause=table.loc[table["utterance"] == worst, "cause"].mode()[0],
                    errors=int(errors[worst]),
                    share=float(errors[worst] / errors.sum()),
                    wer_without=scores.rate(arm, scores.scored(arm) & rest) or 0,
                    rank_without=1 + scores.ranked_on(scores.scored() & rest).index(arm),
                )
            )
    return found

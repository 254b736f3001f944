"""What a ranking rests on: the normalizer, and single runaway outputs."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from asrscore.analysis.errors import error_table
from asrscore.analysis.robustness import other_normalizers
from asrscore.scoring import Scores

_RUNAWAY_SHARE, _MIN_UTTERANCES = 0.25, 10


def ranking_by_normalizer(scores: Scores) -> pd.DataFrame:
    """A row per normalizer and arm."""
    variants = {name: scores.rescored(normalizer=name) for name in other_normalizers(scores)}
    rows = [
        (name, arm, other.rate(arm), rank)
        for name, other in variants.items()
        for rank, arm in enumerate(other.ranked, start=1)
    ]
    return pd.DataFrame(rows, columns=["normalizer", "arm", "wer", "rank"]).astype({"wer": float})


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


def runaways(scores: Scores) -> list[Runaway]:
    found = []
    for arm in scores.ranked:
        errors = scores.errors(arm) * scores.scored(arm)
        worst = int(errors.argmax())
        is_outlier = errors[worst] > max(_RUNAWAY_SHARE * errors.sum(), 2 * scores[arm].words[worst], 20)
        if is_outlier and len(errors) >= _MIN_UTTERANCES:
            rest = np.arange(len(errors)) != worst
            wers = {other: scores.rate(other, scores.scored(other) & rest) or 0 for other in scores.arms}
            table = error_table(scores, arm)
            cause = table.loc[table["utterance"] == worst, "cause"].mode()[0]
            rank = 1 + sum(wer < wers[arm] for wer in wers.values())
            found.append(
                Runaway(
                    arm,
                    scores.corpus.ids[worst],
                    cause,
                    int(errors[worst]),
                    float(errors[worst] / errors.sum()),
                    wers[arm],
                    rank,
                )
            )
    return found

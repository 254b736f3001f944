"""Which utterances count when arms lack outputs, and how arms rank that are scored on different ones."""

from collections.abc import Sequence

import numpy as np

from asrscore.align.run import Mask
from asrscore.corpus import Run
from asrscore.corpus.model import Status
from asrscore.normalize.tokens import Indexes


def never_given(runs: Sequence[Run]) -> Mask:
    """The utterances for which more than half of the arms, and at least two, have no row. A failed request is a row.

    Where that is all of them, the arms were run on different parts of the set, and none is left out.
    """
    absent = np.sum([run.status == Status.ABSENT for run in runs], axis=0)
    found = np.asarray(absent > max(len(runs) / 2, 1))
    return np.zeros_like(found) if found.all() else found


def head_to_head(errors: Indexes, totals: Indexes, scored: Mask) -> list[int]:
    """The arms, best first: by the pairs that each wins on the utterances that both have, then by its margins.

    Each argument has a row per arm and a column per utterance.
    """
    shared = scored.T.astype(float)
    counted = (totals * scored) @ shared
    rates = (errors * scored) @ shared / np.where(counted > 0, counted, np.nan)
    ahead = np.nan_to_num(rates.T - rates)
    keys = zip(counted.diagonal() == 0, -np.sign(ahead).sum(axis=1), -ahead.sum(axis=1), strict=True)
    return [arm for arm, _ in sorted(enumerate(keys), key=lambda pair: pair[1])]

"""What a metric says beyond its rate: by term, by punctuation mark or by speaker."""

import pandas as pd

from asrscore.errors import InputError, quoted
from asrscore.metrics import METRICS
from asrscore.scoring import Scores, cached

_RATES = ("recall", "precision", "f1", "rate")


@cached()
def detail(scores: Scores) -> pd.DataFrame:
    """For each arm, a row per key term, per punctuation mark, or per speaker of each recording."""
    if not (rows_of := scores.metric.detail):
        detailed = quoted((name for name, metric in METRICS.items() if metric.detail), 20)
        raise InputError(f"the metric {scores.metric.name!r} has no detail; those that have are {detailed}")
    table = pd.DataFrame(
        [{"arm": arm, **row} for arm in scores.ranked for row in rows_of(scores.evidence(arm), scores.scored(arm))]
    )
    if "at" in table:
        table = table.assign(at=[scores.corpus.ids[at] for at in table["at"]]).rename(columns={"at": "id"})
    return table.astype({name: float for name in _RATES if name in table})

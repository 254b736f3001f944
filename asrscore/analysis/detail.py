"""What a metric says beyond its rate: by term, by punctuation mark or by speaker."""

import pandas as pd

from asrscore.errors import InputError, quoted
from asrscore.metrics import METRICS
from asrscore.scoring import Scores, cached

_RATES = ("recall", "precision", "f1", "rate")


@cached()
def detail(scores: Scores) -> pd.DataFrame:
    """What the metric counts, in parts: by key term, by punctuation mark, or by speaker of each recording.

    Returns:
        A row per arm and part. A term or a mark has how often it was `said`, `written` and `correct`, with `recall`,
        `precision` and `f1`. A speaker has whom it was `matched_to`, and its `errors`, `total` and `rate`.

    Raises:
        InputError: Unless the metric is `terms`, `punctuation` or `cpwer`.

    >>> from asrscore import Corpus, score
    >>> corpus = Corpus.of("calls", ["u1"], ["Yes, call me."], {"new": ["Yes. Call me."]})
    >>> detail(score(corpus, metric="punctuation")).head(2)
       arm    mark  said  written  correct  recall  precision         f1
    0  new  period     1        2        1   100.0       50.0  66.666667
    1  new   comma     1        0        0     0.0        NaN   0.000000
    """
    if not (rows_of := scores.metric.detail):
        detailed = quoted((name for name, metric in METRICS.items() if metric.detail), 20)
        raise InputError(f"the metric {scores.metric.name!r} has no detail; those that have are {detailed}")
    table = pd.DataFrame(
        [{"arm": arm, **row} for arm in scores.ranked for row in rows_of(scores.evidence(arm), scores.scored(arm))]
    )
    if "at" in table:
        table = table.assign(at=[scores.corpus.ids[at] for at in table["at"]]).rename(columns={"at": "id"})
    return table.astype({name: float for name in _RATES if name in table})

"""Error rates and their differences, split by cause."""

import pandas as pd

from asrscore.align.run import Mask
from asrscore.analysis.causes import CAUSES
from asrscore.analysis.errors import error_table
from asrscore.scoring import Scores, cached


def meanings(scores: Scores) -> dict[str, str]:
    """What each cause means that the metric's errors can have."""
    return dict(scores.metric.causes) or {name: cause.meaning for name, cause in CAUSES.items()}


def _by_cause(scores: Scores, arm: str, among: Mask) -> pd.Series[int]:
    if split := scores.metric.split:
        return pd.Series({cause: errors[among].sum() for cause, errors in split(scores.evidence(arm)).items()})
    table = error_table(scores, arm)
    errors = table[among[table["utterance"]]]
    counts = errors["cause"].value_counts().reindex(list(meanings(scores)), fill_value=0)
    # What lies beyond the limit of a runaway output has no rows, and is more of the same.
    if scores.metric.is_wer:
        for at, tokens in scores[arm].overflow.items():
            causes_there = errors.loc[errors["utterance"] == at, "cause"]
            if len(causes_there):
                counts[causes_there.mode()[0]] += tokens
    return counts


def _points(scores: Scores, arm: str, errors: pd.Series[int], among: Mask) -> pd.Series[float]:
    return 100 * errors / float(scores.totals(arm)[among].sum() or "nan")


@cached()
def causes(scores: Scores, best: int | None = None) -> pd.DataFrame:
    """Each arm's errors by cause.

    Args:
        best: How many arms to take from the top of the ranking. By default, all.

    Returns:
        A row per arm and `cause`, with its `errors` and their `points`. An arm's points sum to its error rate.

    >>> from asrscore import Corpus, score
    >>> table = causes(score(Corpus.of("pills", ["u1"], ["do not take two tablets"], {"new": ["do take two tablet"]})))
    >>> table[table["errors"] > 0]
        arm       cause  errors  points
    10  new    negation       1    20.0
    12  new  morphology       1    20.0
    """
    tables = []
    for arm in scores.ranked[:best]:
        counts = _by_cause(scores, arm, scores.scored(arm))
        table = pd.DataFrame({"errors": counts, "points": _points(scores, arm, counts, scores.scored(arm))})
        tables.append(table.reset_index(names="cause").assign(arm=arm)[["arm", "cause", "errors", "points"]])
    return pd.concat(tables, ignore_index=True)


@cached(30)
def explain(scores: Scores, x: str, y: str) -> pd.DataFrame:
    """The difference X minus Y, split by cause.

    Returns:
        A row per `cause`, largest effect first, with each arm's errors. `delta_pp` sums to the paired difference.

    >>> from asrscore import Corpus, score
    >>> corpus = Corpus.of("pills", ["u1"], ["take two tablets now"], {"new": ["take two tablet now"], "old": [None]})
    >>> explain(score(corpus), "new", "old").head(2)
            cause  x_errors  y_errors  delta_pp
    0     missing         0         4    -100.0
    1  morphology         1         0      25.0
    """
    shared = scores.scored(x, y)
    x_errors, y_errors = _by_cause(scores, x, shared), _by_cause(scores, y, shared)
    delta = _points(scores, x, x_errors, shared) - _points(scores, y, y_errors, shared)
    table = pd.DataFrame({"x_errors": x_errors, "y_errors": y_errors, "delta_pp": delta})
    return table.sort_values("delta_pp", key=abs, ascending=False, kind="stable").reset_index(names="cause")

"""Error rates and their differences, split by cause."""

import pandas as pd

from asrscore.align.run import Mask
from asrscore.analysis.causes import CAUSES
from asrscore.analysis.errors import error_table
from asrscore.scoring import Scores, cached


def meanings(scores: Scores) -> dict[str, str]:
    """Of each cause that the metric's errors can have."""
    return dict(scores.metric.causes) or {name: cause.meaning for name, cause in CAUSES.items()}


def _by_cause(scores: Scores, arm: str, among: Mask) -> pd.Series[int]:
    if split := scores.metric.split:
        return pd.Series({cause: errors[among].sum() for cause, errors in split(scores.evidence(arm)).items()})
    table = error_table(scores, arm)
    errors = table[among[table["utterance"]]]
    counts = errors["cause"].value_counts().reindex(list(meanings(scores)), fill_value=0)
    # What lies beyond the limit of a runaway output has no rows, and is more of the same.
    for at, tokens in scores[arm].overflow.items() if scores.metric.is_wer else ():
        for cause in errors.loc[errors["utterance"] == at, "cause"].mode()[:1]:
            counts[cause] += tokens
    return counts


def _points(scores: Scores, arm: str, errors: pd.Series[int], among: Mask) -> pd.Series[float]:
    return 100 * errors / float(scores.totals(arm)[among].sum() or "nan")


@cached()
def causes(scores: Scores, best: int | None = None) -> pd.DataFrame:
    """A row per cause and arm, for the `best` arms or all. An arm's `points` sum to its error rate."""
    tables = []
    for arm in scores.ranked[:best]:
        counts = _by_cause(scores, arm, scores.scored(arm))
        table = pd.DataFrame({"errors": counts, "points": _points(scores, arm, counts, scores.scored(arm))})
        tables.append(table.reset_index(names="cause").assign(arm=arm)[["arm", "cause", "errors", "points"]])
    return pd.concat(tables, ignore_index=True)


@cached(30)
def explain(scores: Scores, x: str, y: str) -> pd.DataFrame:
    """A row per cause, largest effect first. `delta_pp` sums to the paired difference."""
    shared = scores.scored(x, y)
    x_errors, y_errors = _by_cause(scores, x, shared), _by_cause(scores, y, shared)
    delta = _points(scores, x, x_errors, shared) - _points(scores, y, y_errors, shared)
    table = pd.DataFrame({"x_errors": x_errors, "y_errors": y_errors, "delta_pp": delta})
    return table.sort_values("delta_pp", key=abs, ascending=False, kind="stable").reset_index(names="cause")

"""Error rates and their differences, split by cause."""

from functools import partial

import pandas as pd

from asrscore.analysis.causes import CAUSES
from asrscore.analysis.errors import error_table, paired_errors
from asrscore.scoring import Scores, cached


def _by_cause(scores: Scores, arm: str, errors: pd.DataFrame) -> pd.Series[int]:
    counts = errors["cause"].value_counts().reindex(list(CAUSES), fill_value=0)
    # What lies beyond the limit of a runaway output has no rows, and is more of the same.
    for at, tokens in scores[arm].overflow.items():
        for cause in errors.loc[errors["utterance"] == at, "cause"].mode()[:1]:
            counts[cause] += tokens
    return counts


@cached()
def causes(scores: Scores) -> pd.DataFrame:
    """A row per arm and cause. An arm's `points` sum to its error rate."""
    tables = []
    for arm in scores.ranked:
        counts, words = _by_cause(scores, arm, error_table(scores, arm)), scores[arm].words[scores.scored(arm)].sum()
        table = pd.DataFrame({"errors": counts, "points": 100 * counts / (words or float("nan"))})
        tables.append(table.reset_index(names="cause").assign(arm=arm)[["arm", "cause", "errors", "points"]])
    return pd.concat(tables, ignore_index=True)


@cached(30)
def explain(scores: Scores, x: str, y: str) -> pd.DataFrame:
    """A row per cause, largest effect first. `delta_pp` sums to the paired difference."""
    x_errors, y_errors = map(partial(_by_cause, scores), (x, y), paired_errors(scores, x, y), strict=True)
    x_words, y_words = (scores[arm].words[scores.scored(x, y)].sum() or float("nan") for arm in (x, y))
    table = pd.DataFrame(
        {"x_errors": x_errors, "y_errors": y_errors, "delta_pp": 100 * (x_errors / x_words - y_errors / y_words)}
    )
    return table.sort_values("delta_pp", key=abs, ascending=False, kind="stable").reset_index(names="cause")

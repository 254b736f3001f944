"""Which words go wrong."""

import numpy as np
import pandas as pd

from asrscore.analysis.errors import error_table, paired_errors
from asrscore.scoring import Scores, cached

MAX_PHRASE_WORDS = 4


def with_confusions(errors: pd.DataFrame) -> pd.DataFrame:
    """The errors with `said` and `heard` as they are listed: a short uneven run as a phrase, any other word by word."""
    runs = errors["run"].to_numpy()
    length, substituted = (np.bincount(runs, weights)[runs] for weights in (None, errors["op"].to_numpy() == "S"))
    phrase = (length <= MAX_PHRASE_WORDS) & (substituted > 0) & (substituted < length)
    return errors.assign(
        said=errors["said"].where(phrase, errors["ref"]),
        heard=errors["heard"].where(phrase, errors["hyp"]),
        op=errors["op"].where(~phrase, "S"),
        first=~phrase | ~errors["run"].duplicated(),
    )


@cached(8)
def confusions(scores: Scores, arm: str) -> pd.DataFrame:
    """What was said and heard, commonest first. `op` is S, D or I; a phrase heard as another counts as one S."""
    listed = with_confusions(error_table(scores, arm))
    counts = listed[listed["first"]].groupby(["op", "said", "heard"], sort=False).size()
    return counts.sort_values(ascending=False, kind="stable").rename("count").reset_index()


@cached(2)
def word_frequencies(scores: Scores, arm: str | None = None) -> pd.Series[int]:
    """In the references that one arm is scored on, or else in those of all."""
    refs, among = (scores[arm].refs, scores.scored(arm)) if arm else (scores.refs, scores.scored())
    counts = refs.take(among.nonzero()[0]).frequencies()
    return pd.Series(list(counts.values()), index=pd.Index(list(counts), dtype=object), dtype=int)


@cached(8)
def word_accuracy(scores: Scores, arm: str) -> pd.DataFrame:
    """A row per reference word, with most misses first."""
    usual = scores[arm].refs is scores.refs and scores.settings.missing != "skip"
    frequency = word_frequencies(scores, None if usual else arm)
    missed = error_table(scores, arm)["ref"].value_counts().reindex(frequency.index, fill_value=0)
    table = pd.DataFrame({"count": frequency, "missed": missed, "accuracy": 100 - 100 * missed / frequency})
    return table.sort_values("missed", ascending=False, kind="stable").reset_index(names="word")


@cached(30)
def fixed_and_broken(scores: Scores, x: str, y: str) -> pd.DataFrame:
    """By reference word: how often only Y missed it (`fixed`) and only X (`broken`). Most fixed first."""
    x_missed, y_missed = (
        errors.loc[errors["op"] != "I", ["utterance", "ref_at", "ref"]] for errors in paired_errors(scores, x, y)
    )
    x_places, y_places = (
        missed["utterance"].to_numpy() << 20 | missed["ref_at"].to_numpy() for missed in (x_missed, y_missed)
    )
    counts = {
        "fixed": y_missed.loc[~np.isin(y_places, x_places), "ref"].value_counts(),
        "broken": x_missed.loc[~np.isin(x_places, y_places), "ref"].value_counts(),
    }
    table = pd.concat(counts, axis=1, sort=False).fillna(0).astype(int)
    return (
        table.assign(net=table["fixed"] - table["broken"])
        .sort_values("net", ascending=False, kind="stable")
        .reset_index(names="word")
    )

"""Which words go wrong."""

import numpy as np
import pandas as pd

from asrscore.analysis.errors import error_table, paired_errors
from asrscore.scoring import Scores, cached

MAX_PHRASE_WORDS = 4


def with_confusions(errors: pd.DataFrame) -> pd.DataFrame:
    """The errors with `said` and `heard` as `confusions` lists them.

    A short run that mixes substitutions with gaps is one phrase heard as another, and any other run goes word by word.
    `first` is False on the further rows of a phrase, so that it can be counted once.
    """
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
    """What the arm heard in place of what was said.

    Returns:
        A row per pair of `said` and `heard` with its `count`, commonest first. `op` is S, D or I, and a short phrase
        that is heard as another counts as one S.

    >>> from asrscore import Corpus, score
    >>> corpus = Corpus.of("calls", ["u1", "u2"], ["please call me", "tell me"], {"new": ["call my", "tell my"]})
    >>> confusions(score(corpus), "new")
      op    said heard  count
    0  S      me    my      2
    1  D  please            1
    """
    listed = with_confusions(error_table(scores, arm))
    counts = listed[listed["first"]].groupby(["op", "said", "heard"], sort=False).size()
    return counts.sort_values(ascending=False, kind="stable").rename("count").reset_index()


@cached(2)
def word_frequencies(scores: Scores, arm: str | None = None) -> pd.Series[int]:
    """How often each word occurs in the references that one arm is scored on, or else in those of all."""
    refs, among = (scores[arm].refs, scores.scored(arm)) if arm else (scores.refs, scores.scored())
    counts = refs.take(among.nonzero()[0]).frequencies()
    return pd.Series(list(counts.values()), index=pd.Index(list(counts), dtype=object), dtype=int)


@cached(8)
def word_accuracy(scores: Scores, arm: str) -> pd.DataFrame:
    """How well the arm recognizes each word of the references.

    Returns:
        A row per `word`, most misses first, with its `count`, how often it was `missed`, and its `accuracy`.

    >>> from asrscore import Corpus, score
    >>> corpus = Corpus.of("calls", ["u1", "u2"], ["call me", "call them"], {"new": ["call me", "tall them"]})
    >>> word_accuracy(score(corpus), "new")
       word  count  missed  accuracy
    0  call      2       1      50.0
    1    me      1       0     100.0
    2  them      1       0     100.0
    """
    usual = scores[arm].refs is scores.refs and scores.settings.missing != "skip"
    frequency = word_frequencies(scores, None if usual else arm)
    missed = error_table(scores, arm)["ref"].value_counts().reindex(frequency.index, fill_value=0)
    table = pd.DataFrame({"count": frequency, "missed": missed, "accuracy": 100 - 100 * missed / frequency})
    return table.sort_values("missed", ascending=False, kind="stable").reset_index(names="word")


@cached(30)
def fixed_and_broken(scores: Scores, x: str, y: str) -> pd.DataFrame:
    """The words of the references that one of two arms missed and the other got right.

    Returns:
        A row per `word`, with how often only Y missed it (`fixed`) and only X (`broken`). The highest `net` is first.

    >>> from asrscore import Corpus, score
    >>> corpus = Corpus.of("calls", ["u1"], ["call me now"], {"new": ["call me how"], "old": ["tall me now"]})
    >>> fixed_and_broken(score(corpus), "new", "old")
       word  fixed  broken  net
    0  call      1       0    1
    1   now      0       1   -1
    """
    x_missed, y_missed = (
        errors.loc[errors["op"] != "I", ["utterance", "ref_at", "ref"]] for errors in paired_errors(scores, x, y)
    )
    # One number for each place, since `np.isin` takes no pairs. No reference has 2**20 tokens.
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

"""Recall and precision of key terms."""

import pandas as pd

from asrscore.analysis.detail import detail
from asrscore.scoring import Scores, Standings, cached

_COUNTS = ["said", "written", "correct"]
_KEYS = ["arm", "group", "term"]


def _all_terms(scores: Scores) -> pd.DataFrame:
    if not scores.terms:
        return pd.DataFrame(columns=[*_KEYS, *_COUNTS]).astype(dict.fromkeys(_COUNTS, int))
    return detail(scores.by("terms"))[[*_KEYS, *_COUNTS]]


@cached()
def _over_all_sets(scores: Standings) -> pd.DataFrame:
    return pd.concat(map(_all_terms, scores.sets.values())).groupby(_KEYS, sort=False).sum().reset_index()


def with_shares(counts: pd.DataFrame) -> pd.DataFrame:
    return counts.assign(
        recall=100 * counts["correct"] / counts["said"], precision=100 * counts["correct"] / counts["written"]
    )


def key_terms(scores: Standings) -> pd.DataFrame:
    """Each arm's recall and precision on the key terms, which are given to `score` as `terms`.

    Returns:
        A row per arm and term that was said, or that any arm wrote, with how often it was `said`, `written` and
        `correct`. A phrase is correct only if all of it is. Several sets are summed.

    >>> from asrscore import Corpus, score
    >>> corpus = Corpus.of("gp", ["u1", "u2"], ["take aspirin", "no aspirin"], {"new": ["take aspirin", "no spring"]})
    >>> key_terms(score(corpus, terms=["aspirin"]))
       arm   group     term  said  written  correct  recall  precision
    0  new  listed  aspirin     2        1        1    50.0      100.0
    """
    table = _over_all_sets(scores)
    occurs = (table["said"] + table["written"]).groupby([table["group"], table["term"]]).transform("sum") > 0
    return with_shares(table[occurs].reset_index(drop=True))


def terms_never_said(scores: Standings) -> list[str]:
    """The key terms that no scored reference has, as they were typed.

    >>> from asrscore import Corpus, score
    >>> corpus = Corpus.of("pills", ["u1"], ["take aspirin"], {"new": ["take insulin"]})
    >>> terms_never_said(score(corpus, terms=["Aspirin", "Insulin"]))
    ['Insulin']
    """
    said = _over_all_sets(scores).groupby("term", sort=False)["said"].sum()
    return list(said.index[said == 0])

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
    """A row per arm and term that was said, or that any arm wrote. A phrase is correct only if all of it is."""
    table = _over_all_sets(scores)
    occurs = (table["said"] + table["written"]).groupby([table["group"], table["term"]]).transform("sum") > 0
    return with_shares(table[occurs].reset_index(drop=True))


def terms_never_said(scores: Standings) -> list[str]:
    """Those that no scored reference has, as they were typed."""
    said = _over_all_sets(scores).groupby("term", sort=False)["said"].sum()
    return list(said.index[said == 0])

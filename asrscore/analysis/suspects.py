"""Places where the arms agree with each other against the reference."""

import numpy as np
import pandas as pd

from asrscore.analysis.errors import error_table
from asrscore.scoring import Scores, cached

_AGREEMENT = 0.75
_CONTEXT_WORDS = 6


@cached()
def suspect_references(scores: Scores) -> pd.DataFrame:
    """A row per place where two arms or more, and three quarters of those that answered, make the same change.

    The most agreed come first, then the longer changes. `before` and `after` are the words around the place.
    """
    runs = []
    for arm in scores.arms:
        firsts = error_table(scores.by("wer"), arm).drop_duplicates("run")
        runs.append(firsts.loc[firsts["cause"] != "missing", ["utterance", "ref_at", "said", "heard"]].assign(arm=arm))
    places = (
        pd.concat(runs)
        .groupby(["utterance", "ref_at", "said", "heard"], sort=False)["arm"]
        .agg(agree="size", arm="first")
        .reset_index()
    )
    places["arms"] = np.sum([scores[arm].answered for arm in scores.arms], axis=0)[places["utterance"].astype(int)]
    places = places[(places["agree"] >= 2) & (places["agree"] >= _AGREEMENT * places["arms"])]
    rows = []
    split: dict[tuple[str, int], list[str]] = {}
    for at, start, said, heard, agree, arm, arms in places.itertuples(index=False):
        ref = split.get((arm, at)) or split.setdefault((arm, at), scores[arm].refs[at])
        stop = start + len(said.split())
        before, after = (
            " ".join(ref[max(start - _CONTEXT_WORDS, 0) : start]),
            " ".join(ref[stop : stop + _CONTEXT_WORDS]),
        )
        # A change of spacing or of a letter is more often a matter of style than a mistake.
        size = 0 if said.replace(" ", "") == heard.replace(" ", "") else len(set(said) ^ set(heard))
        rows.append((scores.corpus.ids[at], start, before, said, heard, after, agree, arms, -agree / arms, -size))
    table = pd.DataFrame(
        rows, columns=["id", "ref_at", "before", "reference", "suggested", "after", "agree", "arms", "share", "size"]
    )
    return table.sort_values(["share", "size"], kind="stable").drop(columns=["share", "size"]).reset_index(drop=True)

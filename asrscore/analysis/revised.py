"""Tables with rows for each utterance, of which a correction makes only that utterance's rows again."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

import pandas as pd

from asrscore.cache import Cache
from asrscore.scoring import Scores

# The rows of the utterances at these positions, in order, with a column `utterance`.
RowsOf = Callable[[Sequence[int]], pd.DataFrame]


def _updated(rows_of: RowsOf, earlier: pd.DataFrame, positions: Sequence[int]) -> pd.DataFrame:
    kept, new = earlier[~earlier["utterance"].isin(positions)], rows_of(positions)
    if "run" in new and len(kept):
        # Runs of errors are numbered throughout a table.
        new = new.assign(run=new["run"] + kept["run"].max() + 1)
    return pd.concat([kept, new]).sort_values("utterance", kind="stable", ignore_index=True)


def revised_table(scores: Scores, cache: Cache, kind: Hashable, key: Hashable, rows_of: RowsOf) -> pd.DataFrame:
    """`cache` is a lasting one of `scores`. `key` names what else the rows depend on, besides the key terms."""
    whole = partial(rows_of, range(len(scores.refs)))
    update: Callable[[pd.DataFrame, list[int]], pd.DataFrame] = partial(_updated, rows_of)
    return cache.revised(kind, (key, scores.terms), scores.corpus.corrections, whole, update)

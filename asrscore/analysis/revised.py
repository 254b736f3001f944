"""Tables with rows for each utterance, of which a correction makes only that utterance's rows again."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial

import pandas as pd

from asrscore.cache import Cache
from asrscore.scoring import Scores

# The rows of the utterances at these positions, in order, with a column `utterance`.
RowsOf = Callable[[Sequence[int]], pd.DataFrame]


def _updated(rows_of: RowsOf, id_column: str | None, earlier: pd.DataFrame, positions: Sequence[int]) -> pd.DataFrame:
    kept, new = earlier[~earlier["utterance"].isin(positions)], rows_of(positions)
    if id_column and len(kept):
        new[id_column] += kept[id_column].max() + 1
    return pd.concat([kept, new]).sort_values("utterance", kind="stable", ignore_index=True)


def revised_table(
    scores: Scores, cache: Cache, kind: Hashable, key: Hashable, rows_of: RowsOf, *, id_column: str | None = None
) -> pd.DataFrame:
    """The rows of all utterances, of which `rows_of` is asked only for those that are not in the cache as they are now.

    Args:
        cache: A lasting one of `scores`.
        kind: What the table is kept under.
        key: What else the rows depend on, besides the key terms.
        id_column: One that `rows_of` numbers from 0 in each call. New rows are renumbered to follow those kept.
    """
    whole = partial(rows_of, range(len(scores.refs)))
    update: Callable[[pd.DataFrame, list[int]], pd.DataFrame] = partial(_updated, rows_of, id_column)
    return cache.revised(kind, (key, scores.terms), scores.corpus.corrections, whole, update)

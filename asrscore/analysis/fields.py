"""The ways to slice a corpus: its metadata, with numbers in bins, and reference length."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from asrscore.read import names
from asrscore.scoring import Scores, cached
from asrscore.scoring.blocks import ID_PREFIX
from asrscore.stats.spread import MIN_BLOCKS, Indexes
from asrscore.stats.student import Floats

LENGTH = "reference length"
BLANK = "(blank)"

_MAX_BINS = 5
_MEASURE = re.compile(
    r"duration|length|seconds|snr|age|count|votes|rate|score|words|speakers|utterances|level|year|db$"
)
_LABEL = re.compile(r"(^|_)(id|code|chapter|book|channel)$")


@dataclass(frozen=True, eq=False)
class Field:
    """`index` gives each utterance's place among `values`. Bins keep their order."""

    values: list[str]
    index: Indexes
    binned: bool = False


def _binned(numbers: Floats) -> Field:
    """Bins of about equal size, each named by its least and greatest member."""
    known = np.sort(numbers[~np.isnan(numbers)])
    bins = int(np.clip(len(known) // MIN_BLOCKS, 2, _MAX_BINS))
    starts = np.unique(np.searchsorted(known, known[len(known) * np.arange(bins) // bins]))
    ends = [(known[start], known[stop - 1]) for start, stop in pairwise([*starts, len(known)])]
    values = [f"{low:g}" if low == high else f"{low:g}–{high:g}" for low, high in ends]
    if len(set(values)) < len(values):
        values = [f"{low}–{high}" for low, high in ends]
    index = np.where(np.isnan(numbers), len(values), np.searchsorted(known[starts], numbers, side="right") - 1)
    return Field(values + [BLANK] * (len(known) < len(numbers)), index, binned=True)


def _field(name: str, cells: Sequence[str]) -> Field:
    index, values = pd.factorize(np.array(cells, dtype=object), sort=True)
    numbers = pd.to_numeric(pd.Series(values, dtype=object).str.replace(",", "."), errors="coerce").to_numpy(
        dtype=float
    )
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    known = numbers[~np.isnan(numbers)]
    blanks = sum(value.lower() in ("", "na", "n/a", "nan", "null") for value in values[np.isnan(numbers)][:10])
    is_label = name in names.SPEAKER + names.RECORDING or _LABEL.search(name)
    is_measure = _MEASURE.search(name) or (known % 1).any() or len(known) > max(len(cells) / 10, 30)
    if len(known) + blanks == len(values) and len(known) > _MAX_BINS and is_measure and not is_label:
        return _binned(numbers[index])
    return Field([value or BLANK for value in values], index)


@cached()
def fields(scores: Scores) -> dict[str, Field]:
    """Every field that tells utterances apart without being just another id."""
    found = {
        name: _field(names.canonical(name), cells)
        for name, cells in scores.corpus.meta.items()
        if names.canonical(name) not in (*names.AUDIO, "offset")
    }
    if scores.blocks.name == ID_PREFIX:
        found[ID_PREFIX] = _field("id", scores.blocks.labels)
    found.setdefault(LENGTH, _binned(scores.refs.lengths.astype(float)))
    utterances = len(scores.refs)
    return {name: field for name, field in found.items() if 1 < len(field.values) <= max(utterances / 2, 50)}

"""The ways to slice a corpus: its metadata, with numbers in bins, and reference length."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from asrscore.read import names
from asrscore.scoring import Scores, cached
from asrscore.scoring.blocks import ID_PREFIX, UTTERANCE, id_prefixes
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
    distinct, counts = np.unique(known, return_counts=True)
    # A value that fills a bin, as zero often does, has one to itself.
    after_common = np.searchsorted(known, distinct[counts >= len(known) / bins], side="right")
    starts = np.union1d(np.searchsorted(known, known[len(known) * np.arange(bins) // bins]), after_common)
    starts = starts[starts < len(known)]
    ends = [(known[start], known[stop - 1]) for start, stop in pairwise([*starts, len(known)])]
    values = [f"{low:g}" if low == high else f"{low:g}–{high:g}" for low, high in ends]
    if len(set(values)) < len(values):
        values = [f"{low}–{high}" for low, high in ends]
    index = np.where(np.isnan(numbers), len(values), np.searchsorted(known[starts], numbers, side="right") - 1)
    if len(known) < len(numbers):
        values.append(BLANK)
    return Field(values, index, binned=True)


def _field(name: str, cells: Sequence[str]) -> Field:
    """A column of metadata as a field: in bins if it holds a measure, and else with a slice for each value."""
    index, values = pd.factorize(np.array(cells, dtype=object), sort=True)
    numbers = pd.to_numeric(pd.Series(values, dtype=object).str.replace(",", "."), errors="coerce").to_numpy(
        dtype=float
    )
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    known = numbers[~np.isnan(numbers)]
    blanks = sum(value.lower() in ("", "na", "n/a", "nan", "null") for value in values[np.isnan(numbers)][:10])
    is_label = name in names.SPEAKER + names.RECORDING or _LABEL.search(name)
    is_mostly_zero = (numbers[index] == 0).mean() > 0.5
    is_measure = _MEASURE.search(name) or (known % 1).any() or len(known) > max(len(cells) / 10, 30) or is_mostly_zero
    if len(known) + blanks == len(values) and len(known) > _MAX_BINS and is_measure and not is_label:
        return _binned(numbers[index])
    return Field([value or BLANK for value in values], index)


@cached()
def _all_fields(scores: Scores) -> dict[str, Field]:
    found = {
        name: _field(names.canonical(name), cells)
        for name, cells in scores.corpus.meta.items()
        if names.canonical(name) not in (*names.AUDIO, "offset") or name == scores.blocks.name
    }
    if scores.blocks.name in (ID_PREFIX, UTTERANCE):
        prefixes = scores.blocks.labels if scores.blocks.name == ID_PREFIX else id_prefixes(scores.corpus.ids)
        found |= {ID_PREFIX: _field("id", prefixes)} if prefixes else {}
    return found | {LENGTH: found.get(LENGTH) or _binned(scores.refs.lengths.astype(float))}


@cached()
def passed_over(scores: Scores) -> dict[str, str]:
    """The fields that are not sliced, with the reasons."""
    counts = {name: len(field.values) for name, field in _all_fields(scores).items()}
    alike = {name: "it has one value" for name, count in counts.items() if count == 1}
    most = max(len(scores.refs) / 2, 50)
    return alike | {name: f"it has {count:,} values" for name, count in counts.items() if count > most}


@cached()
def fields(scores: Scores) -> dict[str, Field]:
    """Every field that tells utterances apart without being just another id."""
    return {name: field for name, field in _all_fields(scores).items() if name not in passed_over(scores)}

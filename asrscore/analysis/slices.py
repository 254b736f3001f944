"""Error rates within each value of a field, and the search for where two arms differ."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from asrscore.align.run import Mask
from asrscore.analysis.fields import Field, fields
from asrscore.errors import InputError, quoted
from asrscore.read import names
from asrscore.scoring import Scores, cached
from asrscore.stats import holm, verdict
from asrscore.stats.spread import ALPHA, MIN_BLOCKS, Indexes, Rates, rates, spread, unseen
from asrscore.stats.student import Floats, critical_value
from asrscore.stats.verdict import p_value

SMALL_WORDS, SMALL_UTTERANCES = 100, 10
_MOST_OF_THE_SET = 0.8


class _Cells(NamedTuple):
    """The blocks within each slice; its utterances where it has too few blocks."""

    among: Mask
    slices: int
    slice_of_utterance: Indexes
    cell_of_utterance: Indexes
    slice_of_cell: Indexes

    def totals(self, values: Indexes | Mask) -> Floats:
        return np.bincount(self.slice_of_utterance, values[self.among], self.slices).astype(float)

    def sums(self, values: Indexes) -> Floats:
        return np.bincount(self.cell_of_utterance, values[self.among], len(self.slice_of_cell)).astype(float)

    def rates(self, scores: Scores, arm: str) -> Rates:
        return rates(self.sums(scores.errors(arm)), self.sums(scores.totals(arm)), self.slice_of_cell, self.slices)


@cached(30)
def _cells(scores: Scores, field: Field, arms: tuple[str, ...]) -> _Cells:
    among, count = scores.scored(*arms), len(scores.refs)
    slice_of, block = field.index[among], scores.blocks.index[among]
    by_utterance = np.bincount(pd.unique(slice_of * count + block) // count, minlength=len(field.values)) < MIN_BLOCKS
    unit = np.where(by_utterance[slice_of], np.flatnonzero(among), block)
    cell, keys = pd.factorize(slice_of * count + unit)
    return _Cells(among, len(field.values), slice_of, cell, keys // count)


def _cells_for(scores: Scores, field: Field, *arms: str) -> _Cells:
    return _cells(scores, field, arms if scores.settings.missing == "skip" else ())


def _table(scores: Scores, field: Field, cells: _Cells, arm: str, of: Rates) -> pd.DataFrame:
    error, degrees = spread(of, cells.slice_of_cell)
    utterances, words = cells.totals(cells.among).astype(int), cells.totals(scores.totals(arm)).astype(int)
    half_width = np.maximum(critical_value(ALPHA, degrees) * error, np.minimum(unseen(words), 100))
    return pd.DataFrame(
        {
            "value": pd.Series(field.values, dtype=object),
            "n_utts": utterances,
            "ref_words": cells.totals(scores[arm].words).astype(int),
            "total": words,
            "estimate": of.value,
            "low": of.value - half_width,
            "high": of.value + half_width,
            "error": error,
            "degrees": degrees,
            "small": (words < SMALL_WORDS) | ((utterances < SMALL_UTTERANCES) & np.isnan(error)),
        }
    )


@cached(8)
def slices(scores: Scores, field: str) -> pd.DataFrame:
    """A row per arm and value of `field`, with the metric's `rate` and its 95% interval."""
    if field not in fields(scores):
        raise InputError(f"there is no field {field!r} to slice by; choose from {quoted(fields(scores), 20)}")
    own, tables = fields(scores)[field], []
    for arm in scores.ranked:
        cells = _cells_for(scores, own, arm)
        table = _table(scores, own, cells, arm, cells.rates(scores, arm))
        wer = cells.rates(scores.by("wer"), arm).value
        tables.append(table.assign(arm=arm, low=table["low"].clip(lower=0), wer=wer, rate=table["estimate"]))
    whole = pd.concat(tables, ignore_index=True)
    columns = ["arm", "value", "n_utts", "ref_words", "wer", "low", "high", "small", "total", "rate"]
    return whole.loc[whole["n_utts"] > 0, columns]


def _compared(scores: Scores, name: str, field: Field, x: str, y: str) -> pd.DataFrame:
    cells = _cells_for(scores, field, x, y)
    x_rates, y_rates = cells.rates(scores, x), cells.rates(scores, y)
    table = _table(scores, field, cells, x, x_rates.minus(y_rates))
    differing = cells.totals(scores.errors(x) != scores.errors(y))
    whole = scores.compare(x, y).estimate
    share = table["total"] / max(table["total"].sum(), 1)
    gap = table["estimate"] - (np.nan if whole.value is None else whole.value)
    # The slice is part of the whole, and a slice that happens to be quiet is held to the whole set's noise.
    noise = (whole.standard_error or 0) ** 2
    utterance_noise = float(np.var((scores.errors(x) - scores.errors(y))[cells.among])) if cells.among.any() else 0
    own = np.maximum(table["error"] ** 2, 1e4 * utterance_noise * table["n_utts"] / table["total"].clip(lower=1) ** 2)
    gap_error = np.sqrt((1 - share) ** 2 * own + np.maximum(noise - share**2 * own, 0))
    return table.assign(
        field=name,
        x_wer=cells.rates(scores.by("wer"), x).value,
        y_wer=cells.rates(scores.by("wer"), y).value,
        x_rate=x_rates.value,
        y_rate=y_rates.value,
        p=p_value(table["estimate"], table["error"], table["degrees"], differing),
        # A slice that is most of the set differs from it only because the rest does.
        p_unlike=np.where(share < _MOST_OF_THE_SET, p_value(gap, gap_error, table["degrees"], table["n_utts"]), np.nan),
    )[table["n_utts"] > 0]


@cached(30)
def compare_slices(scores: Scores, x: str, y: str) -> pd.DataFrame:
    """X minus Y in every slice of every field, surest first, with p-values corrected over all of them.

    `verdict` speaks of X within the slice. `stands_out` says that the slice differs from the set as a whole.
    """
    scores.compare(x, y)
    columns = [
        "field",
        "value",
        "n_utts",
        "ref_words",
        "x_wer",
        "y_wer",
        "delta_pp",
        "low",
        "high",
        "p",
        "verdict",
        "stands_out",
        "small",
        "x_rate",
        "y_rate",
    ]
    if not fields(scores):
        return pd.DataFrame(columns=columns).astype({"stands_out": bool, "small": bool, "delta_pp": float})
    table = pd.concat(
        [_compared(scores, name, field, x, y) for name, field in fields(scores).items()], ignore_index=True
    )
    table = table.sort_values("p", kind="stable").rename(columns={"estimate": "delta_pp"})
    table["p"], table["stands_out"] = holm(table["p"]), holm(table["p_unlike"]) < ALPHA
    table["verdict"] = [
        verdict(None if np.isnan(low) else (low, high), p, scores.settings.margin)
        for low, high, p in zip(table["low"], table["high"], table["p"], strict=True)
    ]
    return table[columns].reset_index(drop=True)


def worst_recordings(scores: Scores, arms: Sequence[str], limit: int = 10) -> pd.DataFrame:
    """The recordings with the most errors beyond what their length would give.

    Column 0 holds the first arm's rates, and so on. With no recording field, each utterance is one.
    """
    name = names.find(fields(scores), names.RECORDING)
    own = fields(scores)[name] if name else Field(list(scores.corpus.ids), np.arange(len(scores.refs)))
    errors = np.array([np.bincount(own.index, scores.errors(arm) * scores.scored(arm)) for arm in arms])
    words = np.array([np.bincount(own.index, scores.totals(arm) * scores.scored(arm)) for arm in arms])
    excess = errors.sum(axis=0) - words.sum(axis=0) * np.median(errors.sum(axis=1) / np.maximum(words.sum(axis=1), 1))
    worst = [at for at in np.argsort(-excess, kind="stable")[:limit] if errors[:, at].any()]
    rate = pd.DataFrame((100 * errors[:, worst] / np.where(words[:, worst] > 0, words[:, worst], np.nan)).T)
    return rate.assign(
        field=name or "", recording=[own.values[at] for at in worst], total=words[:, worst].max(axis=0).astype(int)
    )


def worst_first(table: pd.DataFrame, arms: Sequence[str]) -> list[str]:
    """The values in rows of `slices`: each arm's worst, then each one's second worst, and small ones last."""
    own = table[table["arm"].isin(arms)].sort_values(["small", "rate"], ascending=[True, False], kind="stable")
    own = own.assign(place=own.groupby("arm").cumcount(), turn=own["arm"].map({arm: at for at, arm in enumerate(arms)}))
    return list(dict.fromkeys(own.sort_values(["place", "turn"])["value"]))

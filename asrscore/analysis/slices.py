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
from asrscore.stats.spread import ALPHA, MIN_BLOCKS, Indexes, Rates, rates, rule_of_three, standard_errors
from asrscore.stats.student import Floats, critical_value
from asrscore.stats.verdict import p_value

SMALL_WORDS, SMALL_UTTERANCES = 100, 10
_MOST_OF_THE_SET = 0.8


class _Cells(NamedTuple):
    """The units that vary independently within each slice: its blocks, or its utterances where it has too few blocks.

    A speaker whose utterances lie in two slices is a cell in each.
    """

    among: Mask
    slices: int
    slice_of_utterance: Indexes
    cell_of_utterance: Indexes
    slice_of_cell: Indexes

    def by_slice(self, values: Indexes | Mask) -> Floats:
        return np.bincount(self.slice_of_utterance, values[self.among], self.slices).astype(float)

    def by_cell(self, values: Indexes) -> Floats:
        return np.bincount(self.cell_of_utterance, values[self.among], len(self.slice_of_cell)).astype(float)

    def rates(self, scores: Scores, arm: str) -> Rates:
        return rates(
            self.by_cell(scores.errors(arm)), self.by_cell(scores.totals(arm)), self.slice_of_cell, self.slices
        )


@cached(30)
def _cells(scores: Scores, field: Field, arms: tuple[str, ...]) -> _Cells:
    among, count = scores.scored(*arms), len(scores.refs)
    slice_of, block = field.index[among], scores.blocks.index[among]
    # `slice * count + unit` is one number for a slice and a unit within it.
    by_utterance = np.bincount(pd.unique(slice_of * count + block) // count, minlength=len(field.values)) < MIN_BLOCKS
    unit = np.where(by_utterance[slice_of], np.flatnonzero(among), block)
    cell, keys = pd.factorize(slice_of * count + unit)
    return _Cells(among, len(field.values), slice_of, cell, keys // count)


def _cells_for(scores: Scores, field: Field, *arms: str) -> _Cells:
    return _cells(scores, field, arms if scores.settings.missing == "skip" else ())


def _table(scores: Scores, field: Field, cells: _Cells, arm: str, of: Rates) -> pd.DataFrame:
    """A row per slice, with the `estimate` in `of`, its standard `error` and its t interval."""
    error, degrees = standard_errors(of, cells.slice_of_cell)
    utterances, words = cells.by_slice(cells.among).astype(int), cells.by_slice(scores.totals(arm)).astype(int)
    half_width = np.maximum(critical_value(ALPHA, degrees) * error, np.minimum(rule_of_three(words), 100))
    return pd.DataFrame(
        {
            "value": pd.Series(field.values, dtype=object),
            "n_utts": utterances,
            "ref_words": cells.by_slice(scores[arm].words).astype(int),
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
    """Each arm's rate within each value of a field.

    Args:
        field: A column of the metadata, or "reference length". Numbers are put into up to five bins.

    Returns:
        A row per arm and `value`, with the metric's `rate` and its 95% interval from `low` to `high`. `total` is what
        the rate is a share of, and `wer` the word error rate. A slice is `small` if it has too little to go by.

    Raises:
        InputError: If there is no such field, or it does not tell the utterances apart.

    >>> from asrscore import Corpus, score
    >>> meta = {"line": ["mobile", "fixed", "mobile"]}
    >>> corpus = Corpus.of("calls", ["u1", "u2", "u3"], ["call me"] * 3, {"new": ["call", "call me", "call me"]}, meta)
    >>> slices(score(corpus), "line")[["arm", "value", "n_utts", "total", "rate", "small"]]
       arm   value  n_utts  total  rate  small
    0  new   fixed       1      2   0.0   True
    1  new  mobile       2      4  25.0   True
    """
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


def _error_against_whole(variance: Floats, share: Floats, whole_variance: float) -> Floats:
    """The standard error of a slice's difference minus that of the whole set, of which the slice is a part.

    With `share` w, the whole is w × slice + rest, so slice - whole is (1 - w) × slice - rest. The two parts are taken
    to be independent, so the rest has what is left of the whole's variance after the slice's w² × `variance`.

    For a quarter of the set with a variance of 4, in a whole with a variance of 1, that is
    0.75² × 4 + (1 - 0.25² × 4) = 3:

    >>> _error_against_whole(np.array([4.0]), np.array([0.25]), 1.0) ** 2
    array([3.])
    """
    variance_of_rest = np.maximum(whole_variance - share**2 * variance, 0)
    return np.asarray(np.sqrt((1 - share) ** 2 * variance + variance_of_rest))


def _p_unlike_whole(scores: Scores, x: str, y: str, cells: _Cells, table: pd.DataFrame) -> Floats:
    """For each row of `_table`, the p-value of its difference being that of the whole set. NaN is no test."""
    whole = scores.compare(x, y).estimate
    if whole.value is None:
        return np.full(len(table), np.nan)
    utterances, totals = table["n_utts"].to_numpy(), table["total"].to_numpy()
    # A slice may vary little by chance, so it is given at least the variance of as many utterances of the whole set.
    by_utterance = np.var((scores.errors(x) - scores.errors(y))[cells.among])
    least_variance = 100**2 * by_utterance * utterances / np.maximum(totals, 1) ** 2
    variance = np.maximum(table["error"].to_numpy() ** 2, least_variance)
    share = totals / max(totals.sum(), 1)
    error = _error_against_whole(variance, share, (whole.standard_error or 0) ** 2)
    p = p_value(table["estimate"] - whole.value, error, table["degrees"], utterances)
    # A slice that is most of the set differs from it only because the rest does.
    return np.where(share < _MOST_OF_THE_SET, p, np.nan)


def _compared(scores: Scores, name: str, field: Field, x: str, y: str) -> pd.DataFrame:
    """X minus Y in each slice of one field, with p-values that are not yet corrected."""
    cells = _cells_for(scores, field, x, y)
    x_rates, y_rates = cells.rates(scores, x), cells.rates(scores, y)
    table = _table(scores, field, cells, x, x_rates.minus(y_rates))
    differing = cells.by_slice(scores.errors(x) != scores.errors(y))
    return table.assign(
        field=name,
        x_wer=cells.rates(scores.by("wer"), x).value,
        y_wer=cells.rates(scores.by("wer"), y).value,
        x_rate=x_rates.value,
        y_rate=y_rates.value,
        p=p_value(table["estimate"], table["error"], table["degrees"], differing),
        p_unlike=_p_unlike_whole(scores, x, y, cells, table),
    )[table["n_utts"] > 0]


@cached(30)
def compare_slices(scores: Scores, x: str, y: str) -> pd.DataFrame:
    """X minus Y in every slice of every field.

    Returns:
        A row per `field` and `value`, surest first, with `delta_pp` and its 95% interval from `low` to `high`. `p` is
        corrected over all rows by Holm's method, and `verdict` speaks of X within the slice. `stands_out` says that the
        slice's difference is unlike that of the set as a whole.

    >>> from asrscore import Corpus, score
    >>> ids, meta = [f"u{at}" for at in range(100)], {"line": ["mobile"] * 10 + ["fixed"] * 90}
    >>> outputs = {"new": ["call"] * 10 + ["call me"] * 90, "old": ["call me"] * 100}
    >>> table = compare_slices(score(Corpus.of("calls", ids, ["call me"] * 100, outputs, meta)), "new", "old")
    >>> table[["field", "value", "delta_pp", "verdict", "stands_out"]]
      field   value  delta_pp       verdict  stands_out
    0  line  mobile      50.0         worse        True
    1  line   fixed       0.0  inconclusive       False
    """
    scores.compare(x, y)  # An unknown arm fails even where there is no field.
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
    """The recordings on which these arms make the most errors beyond what the median arm's rate would give.

    Column 0 holds the first arm's rates, and so on. With no recording field, each utterance is one, and `field` is "".
    """
    name = names.find(fields(scores), names.RECORDING)
    recordings = fields(scores)[name] if name else Field(list(scores.corpus.ids), np.arange(len(scores.refs)))
    # A row per arm and a column per recording.
    errors = np.array([np.bincount(recordings.index, scores.errors(arm) * scores.scored(arm)) for arm in arms])
    totals = np.array([np.bincount(recordings.index, scores.totals(arm) * scores.scored(arm)) for arm in arms])
    median_rate = np.median(errors.sum(axis=1) / np.maximum(totals.sum(axis=1), 1))
    excess = errors.sum(axis=0) - median_rate * totals.sum(axis=0)
    worst = [at for at in np.argsort(-excess, kind="stable")[:limit] if errors[:, at].any()]
    errors, totals = errors[:, worst], totals[:, worst]
    table = pd.DataFrame((100 * errors / np.where(totals > 0, totals, np.nan)).T)
    return table.assign(
        field=name or "", recording=[recordings.values[at] for at in worst], total=totals.max(axis=0).astype(int)
    )


def worst_first(table: pd.DataFrame, arms: Sequence[str]) -> list[str]:
    """The values in rows of `slices`: each arm's worst, then each one's second worst, and small ones last."""
    own = table[table["arm"].isin(arms)].sort_values(["small", "rate"], ascending=[True, False], kind="stable")
    own = own.assign(place=own.groupby("arm").cumcount(), turn=own["arm"].map({arm: at for at, arm in enumerate(arms)}))
    return list(dict.fromkeys(own.sort_values(["place", "turn"])["value"]))

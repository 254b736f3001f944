"""Whether a verdict survives other reasonable choices, and what the test set can detect at all."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from asrscore.errors import InputError
from asrscore.normalize import merges_compounds, normalizers_for
from asrscore.scoring import Benchmark, Scores, Standings, cached
from asrscore.scoring.blocks import UTTERANCE
from asrscore.stats import Bootstrap, Estimate, difference_estimate, verdict
from asrscore.stats.spread import ALPHA, MIN_BLOCKS, Indexes
from asrscore.stats.student import critical_value
from asrscore.stats.verdict import FEWEST_DIFFERING

_POWER = 0.8


class _Variation(NamedTuple):
    """`id` is for code and `label` for people. `field` and `value` name what it leaves out, if anything."""

    id: str
    label: str
    estimate: Estimate
    field: str = ""
    value: str = ""


class _OtherSetting(NamedTuple):
    name: str
    value: str | bool
    label: str


def other_normalizers(scores: Standings) -> list[str]:
    """The usual normalizers for the references' language."""
    if set(scores.language_counts) == {"en"}:
        return ["english", "whisper", "raw"]
    return ["auto" if "en" in scores.language_counts else "multilingual", "raw", "whisper-basic"]


def _other_settings(scores: Standings, x: str, y: str) -> Iterator[_OtherSetting]:
    """The reasonable choices that differ from those in use."""
    for name in other_normalizers(scores):
        if normalizers_for(name, scores.language_counts) != scores.normalizers:
            yield _OtherSetting("normalizer", name, f"Normalizer {name}")
    if merges_compounds(scores.settings.merge_compounds, scores.settings.normalizer):
        yield _OtherSetting("merge_compounds", False, "Compounds kept apart")
    else:
        yield _OtherSetting("merge_compounds", True, "Compounds merged")
    # With nothing missing, the policies agree.
    if not all(own[arm].answered.all() for own in scores.sets.values() for arm in own.arms):
        for policy in ("empty", "shared", "skip"):
            if policy != scores.missing_policy:
                yield _OtherSetting("missing", policy, f"Missing outputs: {policy}")
    for name in scores.other_blockings:
        if name != scores.compare(x, y).block:
            yield _OtherSetting("block", name, f"Resampled by {name}")


def _rescored(scores: Standings, x: str, y: str, setting: _OtherSetting) -> _Variation:
    id = f"{setting.name}={setting.value}"
    option: dict[str, Any] = {setting.name: setting.value}
    try:
        return _Variation(id, setting.label, scores.rescored((x, y), **option).compare(x, y).estimate)
    except InputError:
        return _Variation(id, f"{setting.label} (cannot be scored)", Estimate(None))


def _without_most_influential(scores: Scores, x: str, y: str, groups: Indexes) -> tuple[int, Estimate]:
    """The first utterance of the group that does most for the observed difference, and the difference without it."""
    among = scores.scored(x, y)
    errors = np.array([scores.errors(x), scores.errors(y)]) * among
    words = np.array([scores.totals(x), scores.totals(y)]) * among
    rest_errors, rest_words = (
        np.array([row.sum() - np.bincount(groups, row) for row in rows]) for rows in (errors, words)
    )
    # Each arm's rate without each group in turn.
    x_rates, y_rates = rest_errors / np.maximum(rest_words, 1)
    sign = np.sign(scores.compare(x, y).estimate.value or 1)
    left_out = np.argmin(sign * (x_rates - y_rates))
    kept = among & (groups != left_out)
    bootstrap = Bootstrap(
        errors[:, kept], words[:, kept], scores.blocks.index[kept], scores.settings.resamples, scores.settings.seed
    )
    return int(np.argmax(groups == left_out)), bootstrap.difference(0, 1)


def _without_a_group(scores: Scores, x: str, y: str) -> Iterator[_Variation]:
    leave_outs = {
        scores.blocks.name: (scores.blocks.index, scores.blocks.labels),
        UTTERANCE: (np.arange(len(scores.refs)), scores.corpus.ids),
    }
    for field, (groups, labels) in leave_outs.items():
        # With one block fewer there must still be enough to resample.
        if groups.any() and (field == UTTERANCE or scores.compare(x, y).n_blocks > MIN_BLOCKS):
            at, estimate = _without_most_influential(scores, x, y, groups)
            yield _Variation(f"without={field}", f"Without {field} {labels[at]}", estimate, field, labels[at])


def _without_a_set(benchmark: Benchmark, x: str, y: str) -> Iterator[_Variation]:
    """The difference without the set that does most for it."""
    differences = {own.name: own.paired(x, y).difference for own in benchmark.shared(x, y)}
    if len(differences) > 1:
        sign = np.sign(benchmark.compare(x, y).estimate.value or 1)
        name = max(differences, key=lambda name: sign * differences[name].value.item())
        del differences[name]
        estimate = difference_estimate(*differences.values())
        yield _Variation("without=set", f"Without the set {name}", estimate, "set", name)


@cached(8)
def robustness(scores: Standings, x: str, y: str) -> pd.DataFrame:
    """X minus Y under other reasonable settings, and without the data that does most for the difference.

    Returns:
        A row per variation, after the comparison as scored, with `delta_pp`, its interval from `low` to `high`, and the
        `verdict` on X. `id` is for picking a row in code, and `variation` says it in words. `field` and `value` name
        what a row leaves out.

    >>> from asrscore import Corpus, score
    >>> outputs = {"new": ["take 2"] * 10, "old": ["take two"] * 10}
    >>> scores = score(Corpus.of("pills", list("abcdefghij"), ["take two"] * 10, outputs))
    >>> robustness(scores, "new", "old")[["id", "delta_pp", "verdict"]]
                          id  delta_pp       verdict
    0              as-scored       0.0  inconclusive
    1     normalizer=whisper       0.0  inconclusive
    2         normalizer=raw      50.0         worse
    3  merge_compounds=False       0.0  inconclusive
    4      without=utterance       0.0  inconclusive
    """
    variations = [_Variation("as-scored", "As scored", scores.compare(x, y).estimate)]
    variations += [_rescored(scores, x, y, setting) for setting in _other_settings(scores, x, y)]
    if isinstance(scores, Benchmark):
        variations += _without_a_set(scores, x, y)
    elif isinstance(scores, Scores):
        variations += _without_a_group(scores, x, y)
    rows = []
    for id, label, estimate, field, value in variations:
        low, high = estimate.interval or (None, None)
        on_x = verdict(estimate.interval, estimate.p, scores.settings.margin)
        rows.append((label, estimate.value, low, high, on_x, field, value, id))
    table = pd.DataFrame(rows, columns=["variation", "delta_pp", "low", "high", "verdict", "field", "value", "id"])
    return table.astype({"delta_pp": float, "low": float, "high": float})


@dataclass(frozen=True)
class Sensitivity:
    """The least difference that this set finds four times in five, and how many such sets the observed one needs."""

    detectable_pp: float
    data_factor: float | None


def sensitivity(scores: Standings, x: str, y: str) -> Sensitivity | None:
    """The minimum detectable difference between two arms, at the 5% level and with a power of 80%.

    Returns:
        `detectable_pp`, in points, and `data_factor`: how many times as much data the observed difference would need to
        be found as surely. None where the difference has no standard error, or the arms share too few utterances.

    >>> from asrscore import Corpus, score
    >>> outputs = {"new": ["call me"] * 6 + ["call"] * 4, "old": ["call"] * 6 + ["call me"] * 4}
    >>> found = sensitivity(score(Corpus.of("calls", list("abcdefghij"), ["call me"] * 10, outputs)), "new", "old")
    >>> round(found.detectable_pp), round(found.data_factor)
    (51, 26)
    """
    pair = scores.compare(x, y)
    estimate = pair.estimate
    if not estimate.standard_error or pair.n_utts < FEWEST_DIFFERING:
        return None
    standard_errors = critical_value(ALPHA, estimate.degrees) + critical_value(2 * (1 - _POWER), estimate.degrees)
    detectable = float(standard_errors * estimate.standard_error)
    return Sensitivity(detectable, (detectable / estimate.value) ** 2 if estimate.value else None)

"""Whether a verdict survives other reasonable choices, and what the test set can detect at all."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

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

# Its name and its estimate, and the field and value of what it leaves out.
_Variation = tuple[str, Estimate, str, str]


def other_normalizers(scores: Standings) -> list[str]:
    """The usual normalizers for the references' language."""
    if set(scores.language_counts) == {"en"}:
        return ["english", "whisper", "raw"]
    return ["auto" if "en" in scores.language_counts else "multilingual", "raw", "whisper-basic"]


def _variants(scores: Standings, x: str, y: str) -> dict[str, dict[str, Any]]:
    settings = scores.settings
    variants: dict[str, dict[str, Any]] = {
        f"Normalizer {name}": {"normalizer": name}
        for name in other_normalizers(scores)
        if normalizers_for(name, scores.language_counts) != scores.normalizers
    }
    is_merging = merges_compounds(settings.merge_compounds, settings.normalizer)
    variants["Compounds kept apart" if is_merging else "Compounds merged"] = {"merge_compounds": not is_merging}
    sets = scores.sets.values()
    for policy in ("empty", "shared", "skip"):
        # With nothing missing, the policies agree.
        if policy != scores.missing_policy and not all(own[arm].answered.all() for own in sets for arm in own.arms):
            variants[f"Missing outputs: {policy}"] = {"missing": policy}
    blockings = (name for name in scores.other_blockings if name != scores.compare(x, y).block)
    return variants | {f"Resampled by {name}": {"block": name} for name in blockings}


def _without_most_influential(scores: Scores, x: str, y: str, groups: Indexes) -> tuple[int, Estimate]:
    """The first utterance of the group that does most for the observed difference, and the difference without it."""
    among = scores.scored(x, y)
    errors, words = (
        np.array([scores.errors(x), scores.errors(y)]) * among,
        np.array([scores.totals(x), scores.totals(y)]) * among,
    )
    rest_errors, rest_words = (
        np.array([row.sum() - np.bincount(groups, row) for row in rows]) for rows in (errors, words)
    )
    without = rest_errors / np.maximum(rest_words, 1)
    left_out = np.argmin((without[0] - without[1]) * (np.sign(scores.compare(x, y).estimate.value or 0) or 1))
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
            yield f"Without {field} {labels[at]}", estimate, field, labels[at]


def _without_a_set(benchmark: Benchmark, x: str, y: str) -> Iterator[_Variation]:
    """The one that does most for the observed difference."""
    differences = {own.name: own.paired(x, y).difference for own in benchmark.shared(x, y)}
    if len(differences) > 1:
        sign = np.sign(benchmark.compare(x, y).estimate.value or 1)
        name = max(differences, key=lambda name: sign * differences[name].value.item())
        del differences[name]
        yield f"Without the set {name}", difference_estimate(*differences.values()), "set", name


@cached(8)
def robustness(scores: Standings, x: str, y: str) -> pd.DataFrame:
    """A row per variation, after the comparison as scored. `field` and `value` name what a row leaves out."""
    estimates = [("As scored", scores.compare(x, y).estimate, "", "")]
    for name, options in _variants(scores, x, y).items():
        try:
            estimates.append((name, scores.rescored((x, y), **options).compare(x, y).estimate, "", ""))
        except InputError:
            estimates.append((f"{name} (cannot be scored)", Estimate(None), "", ""))
    if isinstance(scores, Benchmark):
        estimates += _without_a_set(scores, x, y)
    elif isinstance(scores, Scores):
        estimates += _without_a_group(scores, x, y)
    rows = [
        (
            name,
            estimate.value,
            *(estimate.interval or (None, None)),
            verdict(estimate.interval, estimate.p, scores.settings.margin),
            field,
            value,
        )
        for name, estimate, field, value in estimates
    ]
    return pd.DataFrame(rows, columns=["variation", "delta_pp", "low", "high", "verdict", "field", "value"]).astype(
        {"delta_pp": float, "low": float, "high": float}
    )


@dataclass(frozen=True)
class Sensitivity:
    """The least difference that this set finds four times in five, and how many such sets the observed one needs."""

    detectable_pp: float
    data_factor: float | None


def sensitivity(scores: Standings, x: str, y: str) -> Sensitivity | None:
    pair = scores.compare(x, y)
    estimate = pair.estimate
    if not estimate.standard_error or pair.n_utts < FEWEST_DIFFERING:
        return None
    standard_errors = critical_value(ALPHA, estimate.degrees) + critical_value(2 * (1 - _POWER), estimate.degrees)
    detectable = float(standard_errors * estimate.standard_error)
    return Sensitivity(detectable, (detectable / estimate.value) ** 2 if estimate.value else None)

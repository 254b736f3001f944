"""The paired comparison of two arms."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

from asrscore.stats import Estimate


def rounded(row: Mapping[str, Any]) -> dict[str, Any]:
    """For output: rates to three decimals, and probabilities to four figures."""

    def short(name: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return [short(name, end) for end in value]
        if not isinstance(value, float):
            return value
        return float(f"{value:.4g}") if name in ("p", "p_improvement") else round(value, 3) + 0.0

    return {name: short(name, value) for name, value in row.items()}


@dataclass(frozen=True)
class Comparison:
    """X minus Y, in points, on the utterances that both are scored on. The verdict speaks of X."""

    set: str
    x: str
    y: str
    n_utts: int
    x_wer: float | None
    y_wer: float | None
    delta_pp: float | None
    relative_pct: float | None
    ci95: tuple[float, float] | None
    p: float | None
    p_improvement: float | None
    verdict: str
    utts_better: int
    utts_worse: int
    utts_tied: int
    utts_with_identical_edit_counts: int
    block: str
    n_blocks: int
    metric: str
    signature: str
    # The rates of the metric that was compared. `x_wer` and `y_wer` are always word error rates.
    x_rate: float | None = field(repr=False)
    y_rate: float | None = field(repr=False)
    estimate: Estimate = field(repr=False, compare=False)

    def row(self) -> dict[str, Any]:
        return rounded({each.name: getattr(self, each.name) for each in fields(self) if each.repr})

    def __getitem__(self, key: str) -> Any:
        return self.row()[key]

"""The paired comparison of two arms."""

from dataclasses import dataclass, field, fields
from typing import Any

from asrscore.stats import Estimate


def rounded(value: float | None) -> float | None:
    return None if value is None else round(value, 3) + 0.0


def rounded_interval(interval: tuple[float, float] | None) -> list[float | None] | None:
    return list(map(rounded, interval)) if interval else None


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
    ci95: list[float | None] | None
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
    estimate: Estimate = field(repr=False, compare=False)

    def row(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.repr}

    def __getitem__(self, key: str) -> Any:
        return self.row()[key]

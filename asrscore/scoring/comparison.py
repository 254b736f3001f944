"""The paired comparison of two arms."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, fields
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

from asrscore.stats import Estimate, Resampled, difference_estimate, verdict

if TYPE_CHECKING:
    from asrscore.scoring.standings import Standings


def rounded(row: Mapping[str, Any]) -> dict[str, Any]:
    """For output: rates to three decimals, and probabilities to four figures."""

    def short(name: str, value: Any) -> Any:
        if isinstance(value, tuple):
            return [short(name, end) for end in value]
        if not isinstance(value, float):
            return value
        return float(f"{value:.4g}") if name in ("p", "p_improvement") else round(value, 3) + 0.0

    return {name: short(name, value) for name, value in row.items()}


def average(rates: Iterable[float | None]) -> float | None:
    """The unweighted mean. None if there are none, or if any is None."""
    given = list(rates)
    known = [rate for rate in given if rate is not None]
    return fmean(known) if known and len(known) == len(given) else None


class Paired(NamedTuple):
    """Two arms on one set. The counts are of utterances."""

    difference: Resampled
    rates: tuple[float | None, float | None]
    wers: tuple[float | None, float | None]
    better: int
    worse: int
    tied: int
    identical: int
    block: str
    blocks: int


@dataclass(frozen=True, slots=True)
class Gap:
    """The part of a `Comparison` that a ranking needs, which is small enough to keep for every pair of arms."""

    x: str
    y: str
    delta_pp: float | None
    ci95: tuple[float, float] | None
    p: float | None
    verdict: str

    @classmethod
    def of(cls, x: str, y: str, estimate: Estimate, margin: float) -> Gap:
        return cls(x, y, estimate.value, estimate.interval, estimate.p, verdict(estimate.interval, estimate.p, margin))


@dataclass(frozen=True)
class Comparison:
    """X minus Y, in points, on the utterances that both are scored on. `Scores.compare` returns it.

    Over several sets it is the difference of the averages. A rate is None with nothing to count, and so are `ci95` and
    the probabilities with too few utterances.

    Attributes:
        set: The set's name, or "average".
        x, y: The two arms.
        x_rate, y_rate: Their rates under the metric, in percent.
        x_wer, y_wer: Their word error rates, whatever the metric.
        delta_pp: `x_rate` minus `y_rate`, so X is ahead where it is negative.
        relative_pct: That as a percentage of `y_rate`.
        ci95: The 95% interval of `delta_pp`.
        p: The two-sided p-value for there being no difference.
        p_improvement: The share of resamples in which X is ahead, but no surer than `p` allows.
        verdict: Whether X is "better", "worse", "equivalent" or "inconclusive".
        n_utts, n_sets: How many utterances and sets both arms have.
        utts_better, utts_worse, utts_tied: On how many of those utterances X has fewer errors, more, and as many.
        utts_with_identical_edit_counts: On how many the substitutions, deletions and insertions all tie.
        block, n_blocks: What was resampled, such as "speaker", and how many of those there are.
        metric: The metric's label, such as "WER".
        signature: The version and settings that the figures depend on.
        estimate: The difference with its standard error and the bootstrap's draws.

    >>> from asrscore import Corpus, score
    >>> outputs = {"new": ["call me"] * 10, "old": ["call me"] * 2 + ["call"] * 8}
    >>> pair = score(Corpus.of("calls", list("abcdefghij"), ["call me"] * 10, outputs)).compare("new", "old")
    >>> pair.delta_pp, pair.verdict, pair.utts_better, pair.utts_tied
    (-40.0, 'better', 8, 2)
    >>> pair.row()["relative_pct"]
    -100.0
    """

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
    x_rate: float | None
    y_rate: float | None
    n_sets: int
    estimate: Estimate = field(repr=False, compare=False)

    @classmethod
    def of(cls, scores: Standings, x: str, y: str, sets: Sequence[Paired]) -> Comparison:
        """From what each set adds. To compare two arms, call `compare` on their scores."""
        estimate = difference_estimate(*(each.difference for each in sets)) if sets else Estimate(None)
        x_rate, y_rate = (average(each.rates[side] for each in sets) for side in (0, 1))
        x_wer, y_wer = (average(each.wers[side] for each in sets) for side in (0, 1))
        return cls(
            set=scores.name,
            x=x,
            y=y,
            n_utts=sum(each.better + each.worse + each.tied for each in sets),
            x_wer=x_wer,
            y_wer=y_wer,
            delta_pp=estimate.value,
            relative_pct=100 * estimate.value / y_rate if y_rate and estimate.value is not None else None,
            ci95=estimate.interval,
            p=estimate.p,
            p_improvement=estimate.chance_below_zero,
            verdict=verdict(estimate.interval, estimate.p, scores.settings.margin),
            utts_better=sum(each.better for each in sets),
            utts_worse=sum(each.worse for each in sets),
            utts_tied=sum(each.tied for each in sets),
            utts_with_identical_edit_counts=sum(each.identical for each in sets),
            block=",".join(dict.fromkeys(each.block for each in sets)),
            n_blocks=sum(each.blocks for each in sets),
            metric=scores.label,
            signature=scores.signature,
            x_rate=x_rate,
            y_rate=y_rate,
            n_sets=len(sets),
            estimate=estimate,
        )

    def row(self) -> dict[str, Any]:
        """The figures by name, rounded, as `asrscore delta` prints them."""
        return rounded({each.name: getattr(self, each.name) for each in fields(self) if each.repr})

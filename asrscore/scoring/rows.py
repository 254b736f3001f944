"""Scores as the rows that the command line prints and the library returns."""

from collections.abc import Sequence
from statistics import fmean
from typing import TYPE_CHECKING, Any

from asrscore.corpus.timing import TIMING_KEYS
from asrscore.errors import unused_name
from asrscore.scoring.comparison import rounded

if TYPE_CHECKING:
    from asrscore.scoring.benchmark import Benchmark
    from asrscore.scoring.scores import Scores
    from asrscore.scoring.standings import Standings

Row = dict[str, Any]

_SUMMED = ("utts", "missing", "ref_words", "S", "D", "I", "errors", "total", "empty_outputs", "forgiven")
_OPTIONAL = ("term_wer", "uncorrected_rate", *TIMING_KEYS)


def _in_common(scores: Standings, arm: str) -> Row:
    """The last figures of a row, which are worked out alike for one set and for an average."""
    row: Row = {}
    if scores.term_groups:
        row["term_wer"] = scores.by("terms").rate(arm)
    if scores.is_corrected:
        row["uncorrected_rate"] = scores.uncorrected().rate(arm)
    return {**row, **scores.timing(arm).figures(), "metric": scores.label, "signature": scores.signature}


def of_set(scores: Scores, arm: str) -> Row:
    own, among = scores[arm], scores.scored(arm)
    return {
        "arm": arm,
        "set": scores.name,
        "utts": int(among.sum()),
        "missing": int((~own.answered & ~scores.left_out).sum()),
        "ref_words": int(own.words[among].sum()),
        **dict(zip("SDI", own.edits[:, among].sum(axis=1).tolist(), strict=True)),
        "wer": scores.wer(arm),
        "ci95": scores.estimate(arm).interval,
        "ser": float(100 * own.edits[:, among].any(axis=0).mean()) if among.any() else None,
        "empty_outputs": int((own.empty & among).sum()),
        "forgiven": int(own.forgiven_errors[among].sum()),
        "forgiven_pct": scores.forgiven_share(arm),
        "errors": int(scores.errors(arm)[among].sum()),
        "total": int(scores.totals(arm)[among].sum()),
        "rate": scores.rate(arm),
        **_in_common(scores, arm),
    }


def of_average(benchmark: Benchmark, arm: str) -> Row:
    """Counts are summed over the arm's sets, and rates are averaged."""
    by_set = [own.figures(arm) for own in benchmark.having(arm)]

    def mean(key: str) -> float | None:
        known = [row[key] for row in by_set if row[key] is not None]
        return fmean(known) if known and len(by_set) == len(benchmark.sets) else None

    return {
        **{key: value for key, value in by_set[0].items() if key not in (*_OPTIONAL, "metric", "signature")},
        **{key: sum(row[key] for row in by_set) for key in _SUMMED},
        **{key: mean(key) for key in ("ser", "forgiven_pct")},
        "set": benchmark.name,
        "wer": benchmark.wer(arm),
        "ci95": benchmark.estimate(arm).interval,
        "rate": benchmark.rate(arm),
        **_in_common(benchmark, arm),
    }


def with_facts(scores: Standings, figures: Row) -> Row:
    """The figures, rounded, and then the arm's facts. A fact that has the name of a figure gets a number."""
    row = rounded(figures)
    for name, by_arm in scores.facts.items():
        row[unused_name(name, {*row, *_OPTIONAL})] = by_arm[figures["arm"]]
    return row


def with_same_keys(rows: Sequence[Row]) -> list[Row]:
    keys = dict.fromkeys(key for row in sorted(rows, key=len, reverse=True) for key in row)
    return [{key: row.get(key) for key in keys} for row in rows]


def by_utterance(scores: Scores, arm: str) -> dict[str, list[Any]]:
    """The arm's counts on each scored utterance, as columns, since there may be millions of rows."""
    own, among = scores[arm], scores.scored(arm).nonzero()[0]
    return {
        "arm": [arm] * len(among),
        "id": [scores.corpus.ids[at] for at in among.tolist()],
        "ref_words": own.words[among].tolist(),
        **dict(zip("SDI", own.edits[:, among].tolist(), strict=True)),
        "errors": scores.errors(arm)[among].tolist(),
        "total": scores.totals(arm)[among].tolist(),
    }

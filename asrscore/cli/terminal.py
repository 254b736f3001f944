"""Which figures a terminal's table shows, and under which headings."""

from collections.abc import Sequence

from asrscore.corpus.timing import TIMING_KEYS
from asrscore.errors import unused_name
from asrscore.present.export import Row
from asrscore.present.verdicts import standing, uncapitalized_label
from asrscore.scoring import Benchmark, Standings


def _rate_heading(scores: Standings) -> str:
    return scores.rate_name.lower() if scores.metric.is_wer else "rate"


def rate_columns(scores: Standings) -> dict[str, str]:
    """The headings of X's and Y's rates, by their keys."""
    return {f"{side}_rate": f"{side}_{_rate_heading(scores)}" for side in "xy"}


def _of_one_set(scores: Standings, row: Row) -> Row:
    unit = scores.rate_name.lower()
    if scores.metric.is_wer:
        keys = ["wer", "ci95", "term_wer", "S", "D", "I", "ref_words", "utts", "missing", "empty_outputs"]
        if not scores.has_long_recordings:
            keys.append("ser")
    else:
        keys = ["rate", "ci95", "errors", "total", "wer", "utts", "missing"]
    return {key.replace("wer", unit): row[key] for key in ("arm", *keys) if key in row}


def _of_all_sets(benchmark: Benchmark, row: Row) -> Row:
    arm = row["arm"]
    shown = {"arm": arm, "": standing(benchmark, arm), "average": row["rate"], "ci95": row["ci95"]}
    for name in benchmark.sets:
        shown[unused_name(name, shown)] = benchmark.rates(arm).get(name)
    return shown


def ranking(scores: Standings, arms: Sequence[str]) -> list[Row]:
    """A row per arm, with its times and facts last. Several sets are its columns."""
    rows: list[Row] = []
    for row in (row for row in scores.summary_rows(arms) if row["set"] == scores.name):
        shown = dict(_of_all_sets(scores, row) if isinstance(scores, Benchmark) else _of_one_set(scores, row))
        shown |= {key: row[key] for key in ("uncorrected_rate", *TIMING_KEYS) if key in row}
        for name, facts in scores.facts.items():
            shown[unused_name(name, shown)] = facts[row["arm"]]
        rows.append(shown)
    return rows


def legend(scores: Standings) -> list[str]:
    """What the table's headings do not say."""
    is_plain = scores.metric.is_wer and not isinstance(scores, Benchmark)
    return [] if is_plain else [f"Rates are the {uncapitalized_label(scores)} in percent."]

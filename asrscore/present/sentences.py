"""Findings in plain words. These are text, not markup: whoever shows them escapes them."""

import math
from typing import TYPE_CHECKING

from asrscore.errors import counted
from asrscore.scoring import Comparison, Scores

if TYPE_CHECKING:
    import pandas as pd

# A headline, and the detail under it.
Finding = tuple[str, str]

_TOO_FEW_TO_DIFFER = 6


def number(value: float | None, sign: str = "") -> str:
    if value is None or math.isnan(value):
        return "–"
    return f"{value:{sign},.{1 if abs(value) >= 100 else 2}f}".replace("-", "−")


def percent(value: float | None) -> str:
    return number(value) + "%" * (number(value) != "–")


def points(value: float | None) -> str:
    return number(value, "+" if value else "")


def interval(low: float | None, high: float | None, *, signed: bool = False) -> str:
    if number(low) == "–":
        return "no interval"
    return f"{points(low)} to {points(high)}" if signed else f"{number(low)}–{number(high)}"


def chance(p: float | None) -> str:
    return "–" if p is None else "< 0.001" if p < 0.001 else f"{p:.3f}"


def listed(names: list[str], limit: int = 3) -> str:
    names = names if len(names) <= limit else [*names[: limit - 1], f"{len(names) - limit + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def leader(scores: Scores) -> Finding:
    best, *rest = scores.ranked
    wer, bounds = scores.wer(best), scores.estimate(best).interval
    if wer is None:
        return "The references hold no words, so there is no error rate.", ""
    lead = f"{percent(wer)} {scores.metric}"
    if not rest:
        return f"{best} scores {lead}.", (
            f"The 95% interval is {interval(*bounds)}%. " if bounds else ""
        ) + "Add another arm to compare."
    pairs = [pair for pair in scores.all_pairs() if pair.x == best]
    level = [pair.y for pair in pairs if pair.verdict != "better"]
    if not pairs[0].delta_pp:
        return f"{listed([best, *(pair.y for pair in pairs if not pair.delta_pp)])} tie at {lead}.", ""
    gap = f"It is {number(-pairs[0].delta_pp)} points ahead of {rest[0]}"
    if not level:
        return (
            f"{best} leads with {lead}, and the lead is established.",
            f"{gap}, and better than every other arm beyond chance.",
        )
    if all(pair.verdict in ("better", "equivalent") for pair in pairs):
        return f"{best} leads with {lead}, but is equivalent to {listed(level)}.", f"{gap}, which is within the margin."
    detail = f"{gap}. With {counted(len(scores.all_pairs()), 'pair')} of arms compared, chance could explain a gap like that."
    if level[0] != rest[0]:
        detail = f"{gap}, beyond chance; the gap to {listed(level)} is too uneven to be sure of."
    return f"{best} leads with {lead}, but its lead over {listed(level)} is not established.", detail


def comparison(scores: Scores, pair: Comparison) -> Finding:
    x, y = pair.x, pair.y
    if pair.delta_pp is None:
        return f"{x} and {y} have no reference words in common.", ""
    headline = {
        "better": f"{x} is better than {y}.",
        "worse": f"{x} is worse than {y}.",
        "equivalent": f"{x} and {y} are equivalent, to within {scores.settings.margin:g} points.",
        "inconclusive": f"This test set cannot tell {x} and {y} apart.",
    }[pair.verdict]
    relative = (
        f", or {abs(pair.relative_pct):,.0f}% {'fewer' if pair.delta_pp < 0 else 'more'} errors"
        if pair.relative_pct
        else ""
    )
    detail = (
        f"{pair.metric} {percent(pair.x_wer)} against {percent(pair.y_wer)}: {points(pair.delta_pp)} points{relative}."
    )
    differing = pair.utts_better + pair.utts_worse
    if not pair.ci95:
        return headline, f"{detail} There are too few utterances for an interval."
    if pair.verdict == "inconclusive" and 0 < differing < _TOO_FEW_TO_DIFFER:
        return headline, f"{detail} They differ on only {counted(differing, 'utterance')}."
    return headline, f"{detail} The 95% interval is {interval(*pair.ci95, signed=True)}."


def explanation(pair: Comparison, table: "pd.DataFrame") -> str:
    """`table` is `analysis.explain`'s."""
    if not pair.delta_pp:
        return "There is no difference to explain."
    along = table[table["delta_pp"] * pair.delta_pp > 0]
    first, *others = along.to_dict("records")
    side = "behind" if pair.delta_pp > 0 else "ahead of"
    second = f", then “{others[0]['cause']}” ({points(others[0]['delta_pp'])})" if others else ""
    return f"{pair.x} is {number(abs(pair.delta_pp))} points {side} {pair.y}. The largest cause is “{first['cause']}” ({points(first['delta_pp'])}){second}."


def slice_search(x: str, table: "pd.DataFrame") -> str:
    """`table` is `analysis.compare_slices`'s."""
    if table.empty:
        return "There is nothing to slice by."
    searched = f"{counted(len(table), 'slice')} of {counted(table['field'].nunique(), 'field')}"
    worse, better = ((table["verdict"] == verdict).sum() for verdict in ("worse", "better"))
    found = f"Of {searched}, {x} is worse in {worse or 'none'} and better in {better or 'none'}, after correcting for the search."
    unlike = [f"{row['field']} {row['value']}" for row in table[table["stands_out"]].to_dict("records")]
    return f"{found} Unlike the rest: {listed(unlike)}." if unlike else f"{found} None stands out from the whole set."

"""What the charts of rates and differences show. Altair draws it in the app, and `report_charts` in the report.

A table of rows has each row's `order` and `name`. `go` is the address of what a mark stands for.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from asrscore import analysis
from asrscore.analysis.select import Focus
from asrscore.analysis.summaries import edit_rates
from asrscore.present.figures import interval, percent, points
from asrscore.present.palette import BETTER, EDIT_KINDS, NEUTRAL, WORSE, arm_color
from asrscore.present.scales import OUTLIER_RATIO, Scale, has_outlier
from asrscore.present.short_names import short_arms, short_names
from asrscore.present.view import View, arm_ids, errors_of, in_comparison, utterances_of
from asrscore.scoring import Benchmark, Scores, Standings

_HISTOGRAM_BINS = 41
# However good the other arms are, a few times this rate is no runaway.
_USUAL_RATE = 10
_VERDICT_COLORS = {"better": BETTER, "worse": WORSE}
_WITH_INTERVAL = dict.fromkeys(("estimate", "low", "high"), float)


class Plotted(NamedTuple):
    data: pd.DataFrame
    across: Scale


def utterances_address(scores: Scores, arms: Sequence[str], **filters: Any) -> str:
    return utterances_of(scores, arms, **filters).address()


def rate_title(scores: Standings) -> str:
    return f"{scores.label} %"


def rate_scale(scores: Standings, data: pd.DataFrame) -> Scale:
    """From zero, for the columns `estimate` and `high`."""
    highest = data["high"].fillna(data["estimate"])
    top = float(highest.max()) if highest.any() else 1
    return Scale(rate_title(scores), 0, top, "symlog" if has_outlier(highest) else "linear")


def intervals(scores: Standings) -> Plotted:
    """A row for each arm, with its rate and interval."""
    rows = [
        (
            order,
            arm,
            scores.rate(arm),
            *(bounds := scores.estimate(arm).interval or (None, None)),
            percent(scores.rate(arm)),
            interval(*bounds),
            arm_color(scores, arm),
            errors_of(scores, arm).address(),
        )
        for order, arm in enumerate(scores.ranked)
    ]
    data = pd.DataFrame(
        rows, columns=["order", "arm", "estimate", "low", "high", "rate", "interval", "color", "go"]
    ).astype(_WITH_INTERVAL)
    data["name"] = data["arm"].map(short_arms(scores))
    return Plotted(data, rate_scale(scores, data))


def edits(scores: Scores) -> Plotted:
    """A row for each arm, with a bar for each kind of word error. A runaway arm's bars are cut short."""
    scores = scores.by("wer")
    rates = {arm: scores.rate(arm) or 0 for arm in scores.ranked}
    typical = sorted(rates.values())[(len(rates) - 1) // 2]
    cut = 1.3 * max(rate for rate in rates.values() if rate <= OUTLIER_RATIO * max(typical, _USUAL_RATE))
    rows = []
    for order, (arm, rate) in enumerate(rates.items()):
        shares, start, is_cut = edit_rates(scores, arm), 0.0, rate > cut > 0
        total = percent(scores.rate(arm)) + (" (cut)" if is_cut else "")
        for kind in EDIT_KINDS:
            end = start + shares[kind.op] * (cut / rate if is_cut else 1)
            label, go = total if kind is EDIT_KINDS[-1] else "", utterances_address(scores, [arm], show=kind.show)
            rows.append((order, arm, kind.label, start, end, percent(shares[kind.op]), label, go, kind.color))
            start = end
    data = pd.DataFrame(rows, columns=["order", "arm", "type", "start", "end", "rate", "label", "go", "color"])
    data["name"] = data["arm"].map(short_arms(scores))
    return Plotted(data, Scale(rate_title(scores), 0, 1.3 * float(data["end"].max()) or 1))


def resamples(scores: Standings, x: str, y: str) -> Plotted:
    """The histogram of the resampled differences. Its scale also holds zero and the interval."""
    estimate = scores.compare(x, y).estimate
    counts, ends = np.histogram(estimate.draws, _HISTOGRAM_BINS)
    colors = np.select([ends[1:] <= 0, ends[:-1] > 0], [BETTER, WORSE], NEUTRAL)
    data = pd.DataFrame({"start": ends[:-1], "end": ends[1:], "resamples": counts, "color": colors})
    return Plotted(data, Scale.around("X minus Y, in points", [0, *ends, *(estimate.interval or ())]))


def waterfall(scores: Scores, x: str, y: str) -> Plotted:
    """A row for Y's rate, one for each cause that moves it, and one for X's."""
    pair, table = scores.compare(x, y), analysis.explain(scores, x, y)

    def whole(side: str, arm: str, rate: float | None) -> tuple[object, ...]:
        go = utterances_address(scores, [arm], show="errors")
        return f"{side}: {short_arms(scores)[arm]}", 0.0, rate or 0, percent(rate), NEUTRAL, go

    rows, level = [whole("Y", y, pair.y_rate)], pair.y_rate or 0
    for row in table[table["x_errors"] != table["y_errors"]].to_dict("records"):
        delta = row["delta_pp"] if pair.delta_pp is not None else 0
        go = utterances_address(scores, [x, y], focus=in_comparison(scores, Focus(cause=row["cause"])))
        rows.append((row["cause"], level, level + delta, points(delta), WORSE if delta > 0 else BETTER, go))
        level += delta
    rows.append(whole("X", x, pair.x_rate))
    data = pd.DataFrame(rows, columns=["name", "start", "end", "label", "color", "go"]).reset_index(names="order")
    data["right"] = data[["start", "end"]].max(axis=1)
    return Plotted(data, Scale(rate_title(scores), 0, 1.2 * float(data["right"].max()) or 1))


def differences(benchmark: Benchmark, x: str, y: str) -> Plotted:
    """A row for X minus Y on each set, and one for the average."""
    pairs, (x_id, y_id) = [*benchmark.by_set(x, y), benchmark.compare(x, y)], arm_ids(benchmark, (x, y))
    names = short_names([pair.set for pair in pairs])
    rows = [
        {
            "order": order,
            "set": pair.set,
            "name": names[pair.set],
            "estimate": pair.delta_pp,
            **dict(zip(("low", "high"), pair.ci95 or (np.nan, np.nan), strict=True)),
            "difference": points(pair.delta_pp),
            "interval": interval(*pair.ci95 or (None, None), signed=True),
            "verdict": pair.verdict,
            "color": _VERDICT_COLORS.get(pair.verdict, NEUTRAL),
            "shape": "diamond" if pair is pairs[-1] else "circle",
            "go": View("compare", set="" if pair is pairs[-1] else pair.set, x=x_id, y=y_id).address(),
        }
        for order, pair in enumerate(pairs)
    ]
    data = pd.DataFrame(rows).astype(_WITH_INTERVAL)
    title = "X minus Y, in points. To the left, X is better"
    return Plotted(data, Scale.around(title, [0, *data["estimate"], *data["low"], *data["high"]]))

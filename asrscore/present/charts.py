"""Altair charts of one set. `intervals` and `bootstrap` also take several."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from asrscore import analysis
from asrscore.analysis.select import Focus
from asrscore.present.chart_parts import (
    COLOR,
    INK,
    OUTLIER_RATIO,
    layers,
    picked,
    rate_axis,
    rate_title,
    rows_by,
    tips,
    vertical_rule,
)
from asrscore.present.figures import interval, percent, points
from asrscore.present.palette import BETTER, EDIT_COLORS, NEUTRAL, WORSE, arm_color
from asrscore.present.short_names import short_arms, short_names
from asrscore.present.view import errors_of, in_comparison, utterances_of
from asrscore.scoring import Scores, Standings

_HISTOGRAM_BINS = 41
_MAX_POINTS = 600


def _address(scores: Scores, arms: Sequence[str], **filters: Any) -> str:
    return utterances_of(scores, arms, **filters).address()


def _arm_height(scores: Standings) -> int:
    return 70 + len(scores.arms) * (34 if len(scores.arms) < 12 else 20)


def intervals(scores: Standings) -> alt.LayerChart:
    """Each arm's error rate with its 95% interval."""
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
    ).astype(dict.fromkeys(("estimate", "low", "high"), float))
    data["name"] = data["arm"].map(short_arms(scores))
    title, extent = rate_title(scores), data["high"].fillna(data["estimate"])
    base = alt.Chart().encode(y=rows_by("name"), color=COLOR, tooltip=tips("arm:N", "rate:N", "interval:N"))
    ranges = base.mark_rule(strokeWidth=3, strokeCap="round", opacity=0.55).encode(
        x=rate_axis("low", title, extent), x2=alt.X2("high:Q")
    )
    dots = picked(
        base.mark_circle(size=110, opacity=1, cursor="pointer").encode(x=rate_axis("estimate", title, extent))
    )
    return layers(data, ranges, dots, height=_arm_height(scores))


def edits(scores: Scores) -> alt.LayerChart:
    """Each arm's rate as substitutions, deletions and insertions. A runaway bar is cut short and labelled."""
    scores = scores.by("wer")
    rates = {arm: scores.rate(arm) or 0 for arm in scores.ranked}
    typical = sorted(rates.values())[(len(rates) - 1) // 2]
    cut = 1.3 * max(rate for rate in rates.values() if rate <= OUTLIER_RATIO * max(typical, 1))
    rows = []
    for order, (arm, rate) in enumerate(rates.items()):
        row, start = scores.figures(arm), 0.0
        for kind in EDIT_COLORS:
            share = 100 * row[kind[0]] / max(row["ref_words"], 1)
            width = share * (cut / rate if rate > cut > 0 else 1)
            label = f"{percent(scores.rate(arm))}{' (cut)' * (rate > cut > 0)}" * (kind == "Insertions")
            rows.append(
                (
                    order,
                    arm,
                    kind,
                    start,
                    start + width,
                    percent(share),
                    label,
                    _address(scores, [arm], show=kind.lower()),
                )
            )
            start += width
    data = pd.DataFrame(rows, columns=["order", "arm", "type", "start", "end", "rate", "label", "go"])
    scale = alt.Scale(domain=[0, 1.3 * data["end"].max() or 1], nice=False)
    data["color"], data["name"] = data["type"].map(EDIT_COLORS), data["arm"].map(short_arms(scores))
    base = alt.Chart().encode(y=rows_by("name"))
    bars = base.mark_bar(height=alt.RelativeBandSize(0.62), cursor="pointer").encode(
        x=alt.X("start:Q", scale=scale, title=rate_title(scores), axis=alt.Axis(tickCount=6)),
        x2=alt.X2("end:Q"),
        color=COLOR,
        tooltip=tips("arm:N", "type:N", "rate:N"),
    )
    labels = base.mark_text(align="left", dx=5, color=INK).encode(x=alt.X("end:Q"), text=alt.Text("label:N"))
    return layers(data, picked(bars), labels, height=_arm_height(scores))


def bootstrap(scores: Standings, x: str, y: str) -> alt.LayerChart:
    """The resampled differences, with the 95% interval shaded and zero marked."""
    estimate = scores.compare(x, y).estimate
    counts, ends = np.histogram(estimate.draws, _HISTOGRAM_BINS)
    data = pd.DataFrame(
        {
            "start": ends[:-1],
            "end": ends[1:],
            "resamples": counts,
            "color": np.select([ends[1:] <= 0, ends[:-1] > 0], [BETTER, WORSE], NEUTRAL),
        }
    )
    axis = alt.X(
        "start:Q", title="X minus Y, in points", scale=alt.Scale(padding=24), axis=alt.Axis(tickCount=6, grid=False)
    )
    bars = (
        alt.Chart()
        .mark_rect(opacity=0.85)
        .encode(x=axis, x2=alt.X2("end:Q"), y=alt.Y("resamples:Q", axis=None), y2=alt.Y2Datum(0), color=COLOR)
    )
    band = pd.DataFrame([estimate.interval or (0.0, 0.0)], columns=["start", "end"])
    shade = alt.Chart(band).mark_rect(color=NEUTRAL, opacity=0.18).encode(x=axis, x2=alt.X2("end:Q"))
    return layers(data, shade, bars, vertical_rule(0), height=300)


def scatter(scores: Scores, x: str, y: str) -> alt.LayerChart:
    """Errors per utterance, X against Y. Utterances with the same two counts are one larger point."""
    among = scores.scored(x, y).nonzero()[0]
    each = pd.DataFrame({"X": scores.errors(x)[among], "Y": scores.errors(y)[among], "at": among})
    data = each.groupby(["X", "Y"])["at"].agg(utterances="size", at="first").reset_index()
    data = data.loc[(data["utterances"] + (data["X"] - data["Y"]).abs()).nlargest(_MAX_POINTS).index]
    data["color"] = np.select([data["X"] < data["Y"], data["X"] > data["Y"]], [BETTER, WORSE], NEUTRAL)
    data["example"] = [scores.corpus.ids[at] for at in data["at"]]
    data["go"] = [
        _address(scores, [x, y], focus=in_comparison(scores, Focus(counts=f"{own},{other}")))
        for own, other in zip(data["X"], data["Y"], strict=True)
    ]
    top = max(int(each[["X", "Y"]].to_numpy().max(initial=0)), 1)
    spread_out = top > OUTLIER_RATIO * max(np.median(data[["X", "Y"]]) if len(data) else 0, 10)
    scale = alt.Scale(type="symlog" if spread_out else "linear", domain=[0, top], nice=False, padding=14)
    axis = (
        alt.Axis(values=[0, *(10**power for power in range(6))], format=",d")
        if spread_out
        else alt.Axis(tickMinStep=1, tickCount=6, format=",d")
    )
    dots = (
        alt.Chart()
        .mark_circle(opacity=0.75, cursor="pointer")
        .encode(
            x=alt.X("Y:Q", title="Y's errors", scale=scale, axis=axis),
            y=alt.Y("X:Q", title="X's errors", scale=scale, axis=axis),
            size=alt.Size(
                "utterances:Q",
                scale=alt.Scale(type="log", domain=[1, max(data["utterances"].max(), 50)], range=[45, 380]),
                legend=None,
            ),
            color=COLOR,
            tooltip=tips("X:Q", "Y:Q", "utterances:Q", "example:N"),
        )
    )
    diagonal = (
        alt.Chart(pd.DataFrame({"X": [0, top], "Y": [0, top]}))
        .mark_line(color=NEUTRAL, strokeDash=[4, 3], strokeWidth=1)
        .encode(x=alt.X("Y:Q"), y=alt.Y("X:Q"))
    )
    return layers(data, picked(dots), diagonal, height=300)


def waterfall(scores: Scores, x: str, y: str) -> alt.LayerChart:
    """From Y's error rate to X's, cause by cause."""
    pair, table = scores.compare(x, y), analysis.explain(scores, x, y)
    level = pair.y_rate or 0
    rows = [
        (
            f"Y: {short_arms(scores)[y]}",
            0.0,
            level,
            percent(pair.y_rate),
            NEUTRAL,
            _address(scores, [y], show="errors"),
        )
    ]
    for row in table[table["x_errors"] != table["y_errors"]].to_dict("records"):
        delta = row["delta_pp"] if pair.delta_pp is not None else 0
        rows.append(
            (
                row["cause"],
                level,
                level + delta,
                points(delta),
                WORSE if delta > 0 else BETTER,
                _address(scores, [x, y], focus=in_comparison(scores, Focus(cause=row["cause"]))),
            )
        )
        level += delta
    rows.append(
        (
            f"X: {short_arms(scores)[x]}",
            0.0,
            pair.x_rate or 0,
            percent(pair.x_rate),
            NEUTRAL,
            _address(scores, [x], show="errors"),
        )
    )
    data = pd.DataFrame(rows, columns=["step", "start", "end", "change", "color", "go"]).reset_index(names="order")
    data["right"] = data[["start", "end"]].max(axis=1)
    axis = alt.X(
        "start:Q",
        title=rate_title(scores),
        scale=alt.Scale(domain=[0, 1.2 * data["right"].max() or 1], nice=False),
        axis=alt.Axis(tickCount=6),
    )
    base = alt.Chart().encode(y=rows_by("step"), tooltip=tips("step:N", "change:N"))
    bars = base.mark_bar(height=alt.RelativeBandSize(0.66)).encode(x=axis, x2=alt.X2("end:Q"), color=COLOR)
    labels = base.mark_text(align="left", dx=6, color=INK).encode(x=alt.X("right:Q"), text=alt.Text("change:N"))
    # A step can be too thin to hit, so its whole row takes the click.
    targets = picked(base.mark_rect(opacity=0.001, cursor="pointer"))
    return layers(data, bars, labels, targets, height=60 + 30 * len(data))


def slices(
    scores: Scores, field: str, arms: Sequence[str] = (), target: float | None = None, values: Sequence[str] = ()
) -> alt.LayerChart:
    """Each arm's error rate and interval in each slice of `field`, or in `values` alone and in their order."""
    arms, table = list(arms or scores.ranked), analysis.slices(scores, field)
    order = {value: at for at, value in enumerate(values or dict.fromkeys(table["value"]))}
    data = table[table["arm"].isin(arms) & table["value"].isin(order)]
    data = data.assign(
        order=data["value"].map(order),
        place=data["arm"].map(arms.index),
        color=[arm_color(scores, arm) for arm in data["arm"]],
        name=data["value"].map(short_names(order)),
        estimate=data["rate"],
        rate=data["rate"].map(percent),
        interval=list(map(interval, data["low"], data["high"], strict=True)),
        go=[
            _address(scores, [arm], field=field, values=(value,))
            for arm, value in zip(data["arm"], data["value"], strict=True)
        ],
    )
    title, extent = rate_title(scores), data["high"].fillna(data["estimate"])
    tooltip = [
        *tips("arm:N", "value:N", "rate:N", "interval:N"),
        alt.Tooltip("n_utts:Q", title="utterances"),
    ]
    base = alt.Chart().encode(
        y=rows_by("name").scale(paddingInner=0.35), yOffset=alt.YOffset("place:O"), color=COLOR, tooltip=tooltip
    )
    low, rate = (rate_axis(name, title, extent, orient="top") for name in ("low", "estimate"))
    ranges = base.mark_rule(strokeWidth=2, opacity=0.5).encode(x=low, x2=alt.X2("high:Q"))
    dots = picked(base.mark_circle(size=70, opacity=1, cursor="pointer").encode(x=rate))
    line = []
    if target is not None:
        rule = vertical_rule(target)
        line = [rule, rule.mark_text(text="target", color=INK, baseline="top", dy=3, y="height")]
    return layers(data, ranges, dots, *line, height=100 + len(order) * (14 + 8 * len(arms)))


def word_accuracy(scores: Scores, arm: str) -> alt.LayerChart:
    """Accuracy against frequency, for the words missed most."""
    table = analysis.word_accuracy(scores, arm)
    data = table[table["missed"] > 0].head(_MAX_POINTS)
    data = data.assign(go=[_address(scores, [arm], focus=Focus(word=word)) for word in data["word"]])
    dots = (
        alt.Chart()
        .mark_circle(size=55, opacity=0.55, color=arm_color(scores, arm), cursor="pointer")
        .encode(
            x=alt.X(
                "count:Q",
                title="Times in the references, log scale",
                scale=alt.Scale(type="log", padding=12, nice=False),
                axis=alt.Axis(grid=False, format=",d", tickCount=5),
            ),
            y=alt.Y("accuracy:Q", title="Accuracy %", scale=alt.Scale(domain=[0, 100], padding=8)),
            tooltip=[*tips("word:N", "count:Q", "missed:Q"), alt.Tooltip("accuracy:Q", format=".1f")],
        )
    )
    return layers(data, picked(dots), height=300)

"""Altair charts of one set. `intervals` and `bootstrap` also take several."""

from collections.abc import Sequence

import altair as alt
import numpy as np
import pandas as pd

from asrscore import analysis
from asrscore.analysis.select import Focus
from asrscore.present import chart_data
from asrscore.present.chart_data import utterances_address
from asrscore.present.chart_parts import (
    COLOR,
    INK,
    layers,
    picked,
    rate_axis,
    rows_by,
    tips,
    title_of,
    vertical_rule,
)
from asrscore.present.figures import interval, percent
from asrscore.present.palette import BETTER, NEUTRAL, WORSE, arm_color
from asrscore.present.scales import OUTLIER_RATIO, Scale
from asrscore.present.short_names import short_names
from asrscore.present.view import in_comparison
from asrscore.scoring import Scores, Standings

_MAX_POINTS = 600


def _arm_height(scores: Standings) -> int:
    return 70 + len(scores.arms) * (34 if len(scores.arms) < 12 else 20)


def _bar_axis(scale: Scale) -> alt.X:
    domain = alt.Scale(domain=[scale.low, scale.high], nice=False)
    return alt.X("start:Q", title=title_of(scale.title), scale=domain, axis=alt.Axis(tickCount=6))


def intervals(scores: Standings) -> alt.LayerChart:
    """Each arm's error rate with its 95% interval."""
    data, scale = chart_data.intervals(scores)
    base = alt.Chart().encode(y=rows_by("name"), color=COLOR, tooltip=tips("arm:N", "rate:N", "interval:N"))
    ranges = base.mark_rule(strokeWidth=3, strokeCap="round", opacity=0.55).encode(
        x=rate_axis("low", scale), x2=alt.X2("high:Q")
    )
    dots = picked(base.mark_circle(size=110, opacity=1, cursor="pointer").encode(x=rate_axis("estimate", scale)))
    return layers(data, ranges, dots, height=_arm_height(scores))


def edits(scores: Scores) -> alt.LayerChart:
    """Each arm's rate as substitutions, deletions and insertions. A runaway bar is cut short and labelled."""
    data, scale = chart_data.edits(scores)
    base = alt.Chart().encode(y=rows_by("name"))
    bars = base.mark_bar(height=alt.RelativeBandSize(0.62), cursor="pointer").encode(
        x=_bar_axis(scale),
        x2=alt.X2("end:Q"),
        color=COLOR,
        tooltip=tips("arm:N", "type:N", "rate:N"),
    )
    labels = base.mark_text(align="left", dx=5, color=INK).encode(x=alt.X("end:Q"), text=alt.Text("label:N"))
    return layers(data, picked(bars), labels, height=_arm_height(scores))


def bootstrap(scores: Standings, x: str, y: str) -> alt.LayerChart:
    """The resampled differences, with the 95% interval shaded and zero marked."""
    data, scale = chart_data.resamples(scores, x, y)
    axis = alt.X("start:Q", title=scale.title, scale=alt.Scale(padding=24), axis=alt.Axis(tickCount=6, grid=False))
    bars = (
        alt.Chart()
        .mark_rect(opacity=0.85)
        .encode(x=axis, x2=alt.X2("end:Q"), y=alt.Y("resamples:Q", axis=None), y2=alt.Y2Datum(0), color=COLOR)
    )
    band = pd.DataFrame([scores.compare(x, y).ci95 or (0.0, 0.0)], columns=["start", "end"])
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
        utterances_address(scores, [x, y], focus=in_comparison(scores, Focus(counts=f"{own},{other}")))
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
    data, scale = chart_data.waterfall(scores, x, y)
    tooltip = [alt.Tooltip("name:N", title="step"), alt.Tooltip("label:N", title="change")]
    base = alt.Chart().encode(y=rows_by("name"), tooltip=tooltip)
    bars = base.mark_bar(height=alt.RelativeBandSize(0.66)).encode(x=_bar_axis(scale), x2=alt.X2("end:Q"), color=COLOR)
    labels = base.mark_text(align="left", dx=6, color=INK).encode(x=alt.X("right:Q"), text=alt.Text("label:N"))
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
            utterances_address(scores, [arm], field=field, values=(value,))
            for arm, value in zip(data["arm"], data["value"], strict=True)
        ],
    )
    scale = chart_data.rate_scale(scores, data)
    tooltip = [
        *tips("arm:N", "value:N", "rate:N", "interval:N"),
        alt.Tooltip("n_utts:Q", title="utterances"),
    ]
    base = alt.Chart().encode(
        y=rows_by("name").scale(paddingInner=0.35), yOffset=alt.YOffset("place:O"), color=COLOR, tooltip=tooltip
    )
    low, rate = (rate_axis(name, scale, orient="top") for name in ("low", "estimate"))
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
    data = data.assign(go=[utterances_address(scores, [arm], focus=Focus(word=word)) for word in data["word"]])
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

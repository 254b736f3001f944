"""Altair charts of a difference set by set, and of the metric against a cost or a step."""

from typing import Literal

import altair as alt
import numpy as np
import pandas as pd

from asrscore import analysis
from asrscore.analysis.tradeoff import Axis, axis_named
from asrscore.present.chart_parts import (
    COLOR,
    INK,
    has_outlier,
    layers,
    logarithmic_ticks,
    picked,
    rate_title,
    rows_by,
    tips,
    title_of,
    vertical_rule,
)
from asrscore.present.figures import amount, interval, percent, points
from asrscore.present.palette import BETTER, NEUTRAL, WORSE
from asrscore.present.short_names import short_arms, short_names
from asrscore.present.view import View, arm_ids, errors_of
from asrscore.scoring import Benchmark, Standings

_VERDICT_COLORS = {"better": BETTER, "worse": WORSE}
_HEIGHT, _AXIS_PIXELS, _LINE_PIXELS = 340, 60, 14
# Of the chart's width, where that is narrow.
_SHARE_OF_A_LETTER = 0.016
_ALL_LABELS_UP_TO, _MOST_LABELS = 10, 12
# Costs that span this factor get a logarithmic axis.
_WIDE_SPAN = 30
_LABEL_OFFSETS: tuple[tuple[Literal["left", "center", "right"], int], ...] = (("left", 8), ("center", 0), ("right", -8))
_MILLISECONDS_A_DAY = 86_400_000


def differences(benchmark: Benchmark, x: str, y: str) -> alt.LayerChart:
    """X minus Y on each set and on average, with 95% intervals."""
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

    def along(field: str) -> alt.X:
        title = "X minus Y, in points. To the left, X is better"
        return alt.X(f"{field}:Q", title=title, scale=alt.Scale(zero=True, padding=12), axis=alt.Axis(tickCount=6))

    tooltip = tips("set:N", "difference:N", "interval:N", "verdict:N")
    base = alt.Chart().encode(y=rows_by("name"), color=COLOR, tooltip=tooltip)
    ranges = base.mark_rule(strokeWidth=3, strokeCap="round", opacity=0.55).encode(x=along("low"), x2=alt.X2("high:Q"))
    dots = base.mark_point(size=130, opacity=1, filled=True, cursor="pointer").encode(
        x=along("estimate"), shape=alt.Shape("shape:N", scale=None)
    )
    return layers(pd.DataFrame(rows), vertical_rule(0), ranges, picked(dots), height=70 + 32 * len(rows))


def _shares(values: pd.Series[float]) -> pd.Series[float]:
    """From 0 for the least to 1 for the greatest."""
    return (values - values.min()) / (values.max() - values.min() or 1)


def _label_heights(
    data: pd.DataFrame, across: pd.Series[float], heights: pd.Series[float], line: float
) -> pd.Series[float]:
    """From `heights`, each label raised by a `line` until it clears those below it that are near."""
    placed: dict[int, float] = {}
    widths = data["label"].str.len() * _SHARE_OF_A_LETTER
    for at in heights.sort_values().index:
        near = (other for other in placed if abs(across[other] - across[at]) < max(widths[other], widths[at]))
        placed[at] = max([heights[at], *(placed[other] + line for other in near)])
    return pd.Series(placed, dtype=float)


def _marked_points(scores: Standings, axis: Axis) -> pd.DataFrame:
    """`line` names the line that a point is on, if any."""
    if axis.kind != "order":
        data = analysis.tradeoff(scores, axis.name)
        note = np.where(data["unbeaten"], "unbeaten", "")
        label, color = data["arm"].map(short_arms(scores)), np.where(data["unbeaten"], BETTER, NEUTRAL)
        return data.assign(line=note, note=note, label=label, color=color)
    data = analysis.trend(scores, axis.name)
    marks = [data["worse_than_previous"], data["worse_than_best"], data["rate"] == data["rate"].min()]
    return data[["arm", "value", "rate", "low", "high"]].assign(
        line=data["series"].map(short_names(list(data["series"].unique()))).replace("", "others"),
        note=np.select(marks, ["worse than the previous", "worse than the best before it", "best"], ""),
        # A checkpoint's place says which it is.
        label=np.select(marks, ["worse", "worse", "best"], ""),
        color=np.select(marks, [WORSE, WORSE, BETTER], NEUTRAL),
    )


def _along(axis: Axis, *, is_logarithmic: bool) -> alt.X:
    title = title_of(axis.label) + (", log scale" if is_logarithmic else "")
    if axis.is_date:
        is_short = max(axis.values.values()) - min(axis.values.values()) < 14
        days = alt.Axis(grid=False, format="%b %-d", tickCount="day" if is_short else 6, labelOverlap=True)
        return alt.X("value:T", title=title, scale=alt.Scale(type="utc", padding=24), axis=days)
    is_large = max(map(abs, axis.values.values())) >= 10_000
    scale = alt.Scale(type="log" if is_logarithmic else "linear", zero=False, nice=False, padding=24)
    ticks = alt.Axis(tickCount=5, grid=False, format="~s" if is_large else ",~f", labelOverlap=True, labelSeparation=8)
    return alt.X("value:Q", title=title, scale=scale, axis=ticks)


def against(scores: Standings, name: str, height: int = _HEIGHT) -> alt.LayerChart:
    """Each arm's rate and interval against one of `analysis.tradeoff.axes`.

    A line joins the arms that no other beats on both or, along a step or a date, the checkpoints of a series.
    """
    axis = axis_named(scores, name)
    data = _marked_points(scores, axis)
    is_logarithmic = axis.kind != "order" and 0 < data["value"].min() < data["value"].max() / _WIDE_SPAN
    across = _shares(data["value"].transform(np.log) if is_logarithmic else data["value"])
    extent = pd.concat([data["rate"], data["low"], data["high"]])
    is_spread_out = has_outlier(extent)
    forth, back = (np.log1p, np.expm1) if is_spread_out else (np.positive, np.positive)

    is_few = len(data) <= _ALL_LABELS_UP_TO and axis.kind != "order"
    labelled = (data if is_few else data[data["note"] != ""]).nsmallest(_MOST_LABELS, "rate").index
    line = (np.ptp(forth(extent.dropna())) or 1) * _LINE_PIXELS / (height - _AXIS_PIXELS) * 1.15
    if axis.kind == "order":
        heights = data["high"].fillna(data["rate"]).transform(forth) + 0.7 * line
    else:
        # Below the line that joins the unbeaten arms there is room.
        heights = data["rate"].transform(forth) - 0.7 * line * data["unbeaten"]
    data = data.assign(
        label_height=back(_label_heights(data, across, heights[labelled], line)),
        align="center" if axis.kind == "order" else np.where(across > 0.6, "right", "left"),
        amount=[amount(value, is_date=axis.is_date) for value in data["value"]],
        value=data["value"] * _MILLISECONDS_A_DAY if axis.is_date else data["value"],
        estimate=data["rate"],
        rate=data["rate"].map(percent),
        interval=list(map(interval, data["low"], data["high"], strict=True)),
        go=[errors_of(scores, arm).address() for arm in data["arm"]],
    )

    def up(field: str) -> alt.Y:
        scale = alt.Scale(type="symlog" if is_spread_out else "linear", zero=False, nice=False, padding=14)
        ticks = alt.Axis(values=logarithmic_ticks(extent), format=",.0f") if is_spread_out else alt.Axis(tickCount=5)
        return alt.Y(
            f"{field}:Q", title=rate_title(scores) + (", log scale" if is_spread_out else ""), scale=scale, axis=ticks
        )

    has_series = axis.kind == "order" and data["line"].nunique() > 1
    legend = alt.Legend(orient="top", title=None, labelLimit=260, symbolType="stroke") if has_series else None
    x = _along(axis, is_logarithmic=is_logarithmic)
    lines = alt.Chart(data[data["line"] != ""]).mark_line(
        color=NEUTRAL if axis.kind == "order" else BETTER, opacity=0.5
    )
    base = alt.Chart().encode(x=x, color=COLOR, tooltip=tips("arm:N", "amount:N", "rate:N", "interval:N", "note:N"))
    labels = (
        alt.Chart(data[data.index.isin(labelled) & (data["align"] == align)])
        .mark_text(align=align, dx=dx, color=INK, fontSize=11)
        .encode(x=x, y=up("label_height"), text=alt.Text("label:N"))
        for align, dx in _LABEL_OFFSETS
    )
    return layers(
        data,
        lines.encode(x=x, y=up("estimate"), strokeDash=alt.StrokeDash("line:N", legend=legend)),
        base.mark_rule(strokeWidth=2, opacity=0.5).encode(y=up("low"), y2=alt.Y2("high:Q")),
        picked(base.mark_circle(size=100, opacity=1, cursor="pointer").encode(y=up("estimate"))),
        *labels,
        height=height,
    )

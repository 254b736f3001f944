"""The points, lines and labels of the chart of the metric against a cost or a step, for the app and the report."""

from typing import Literal, NamedTuple

import numpy as np
import pandas as pd

from asrscore import analysis
from asrscore.analysis.tradeoff import Axis, axis_named
from asrscore.present.chart_data import rate_title
from asrscore.present.figures import amount, interval, percent
from asrscore.present.palette import BETTER, NEUTRAL, WORSE
from asrscore.present.scales import Scale, has_outlier
from asrscore.present.short_names import short_arms, short_names
from asrscore.present.view import errors_of
from asrscore.scoring import Standings

# From a point to its label, in pixels, by the label's alignment.
LABEL_OFFSETS: dict[Literal["left", "center", "right"], int] = {"left": 8, "center": 0, "right": -8}

_AXIS_PIXELS, _LINE_PIXELS = 60, 14
# Of the chart's width, where that is narrow.
_SHARE_OF_A_LETTER = 0.02
_ALL_LABELS_UP_TO, _MOST_LABELS = 10, 12
# Costs that span this factor get a logarithmic axis.
_WIDE_SPAN = 30


class TradeoffPlot(NamedTuple):
    """`data` has a row per arm. Only those with a `label_height` are labelled."""

    data: pd.DataFrame
    across: Scale
    up: Scale
    line_color: str
    has_series: bool


def _label_heights(
    data: pd.DataFrame, across: pd.Series[float], heights: pd.Series[float], line: float, *, may_rise: bool
) -> pd.Series[float]:
    """From `heights`, each label raised by a `line` until it clears those below it that are near, or else left out."""
    placed: dict[int, float] = {}
    widths = data["label"].str.len() * _SHARE_OF_A_LETTER
    for at in heights.sort_values().index:
        near = (other for other in placed if abs(across[other] - across[at]) < max(widths[other], widths[at]))
        height = max([heights[at], *(placed[other] + line for other in near)])
        if may_rise or height == heights[at]:
            placed[at] = height
    return pd.Series(placed, dtype=float).head(_MOST_LABELS)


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


def _across(axis: Axis, values: pd.Series[float]) -> Scale:
    if axis.is_date:
        return Scale.around(axis.label, values, "date")
    is_wide = axis.kind != "order" and 0 < values.min() < values.max() / _WIDE_SPAN
    return Scale.around(axis.label, values, "log" if is_wide else "linear")


def tradeoff_plot(scores: Standings, name: str, height: int) -> TradeoffPlot:
    """`name` is one of `analysis.tradeoff.axes`. Labels are kept apart for a chart of `height` pixels."""
    axis = axis_named(scores, name)
    data, is_trend = _marked_points(scores, axis), axis.kind == "order"
    across = _across(axis, data["value"])
    shares = data["value"].map(across.share)
    extent = pd.concat([data["rate"], data["low"], data["high"]])
    is_spread_out = has_outlier(extent)
    forth, back = (np.log1p, np.expm1) if is_spread_out else (np.positive, np.positive)

    is_few = len(data) <= _ALL_LABELS_UP_TO
    labelled = data.index if is_few and not is_trend else data.index[data["note"] != ""]
    line = (np.ptp(forth(extent.dropna())) or 1) * _LINE_PIXELS / (height - _AXIS_PIXELS) * 1.15
    if is_trend:
        heights = data["high"].fillna(data["rate"]).transform(forth) + 0.7 * line
    else:
        # Below the line that joins the unbeaten arms there is room.
        heights = data["rate"].transform(forth) - 0.7 * line * data["unbeaten"]
    data = data.assign(
        # Among many points, a label that had risen would seem to name another.
        label_height=back(_label_heights(data, shares, heights[labelled], line, may_rise=is_few)),
        align="center" if is_trend else np.where(shares > (0.6 if is_few else 0.12), "right", "left"),
        amount=[amount(value, is_date=axis.is_date) for value in data["value"]],
        estimate=data["rate"],
        rate=data["rate"].map(percent),
        interval=list(map(interval, data["low"], data["high"], strict=True)),
        go=[errors_of(scores, arm).address() for arm in data["arm"]],
    )
    up = Scale.around(rate_title(scores), [*extent, *data["label_height"]], "symlog" if is_spread_out else "linear")
    return TradeoffPlot(data, across, up, NEUTRAL if is_trend else BETTER, is_trend and data["line"].nunique() > 1)

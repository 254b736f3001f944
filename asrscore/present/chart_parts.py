"""What the Altair charts share. Users' text appears in data alone, never in an expression or a field name.

A chart with a selection named `PICK` reports the clicked mark's `go` field, the address of what it stands for.
Channels are given as objects: for each plain string, Altair hashes its whole schema.
"""

import re
from typing import Any

import altair as alt
import pandas as pd

from asrscore.scoring import Standings

PICK = "pick"
# A value this many times the typical one gets a logarithmic or clipped axis.
OUTLIER_RATIO = 6
INK = "currentColor"
COLOR = alt.Color("color:N", scale=None)

_UNSAFE_IN_TITLE = re.compile(r"[^\w ()/%$€£.,:-]")


def title_of(text: str) -> str:
    """Vega-Lite copies an axis's title into an expression, and a fact's or a group's name is the user's."""
    return _UNSAFE_IN_TITLE.sub(" ", text)[:80]


def rate_title(scores: Standings) -> str:
    return f"{title_of(scores.label)} %"


def rows_by(field: str) -> alt.Y:
    """A row for each value, by the field `order`."""
    return alt.Y(
        f"{field}:N",
        sort=alt.EncodingSortField("order", "min"),
        title=None,
        axis=alt.Axis(labelLimit=260, ticks=False, domain=False, labelPadding=8, labelOverlap=False, labelFlush=False),
    )


def tips(*fields: str) -> list[alt.Tooltip]:
    return list(map(alt.Tooltip, fields))


def picked(chart: alt.Chart) -> alt.Chart:
    return chart.add_params(alt.selection_point(name=PICK, fields=["go"]))


def layers(data: pd.DataFrame, *charts: alt.Chart, height: int) -> alt.LayerChart:
    """`height` is that of the plot with its axis."""
    return alt.LayerChart(
        data=data,
        layer=charts,
        height=height,
        width="container",
        autosize=alt.AutoSizeParams(type="fit", contains="padding"),
    )


def has_outlier(rates: pd.Series[float]) -> bool:
    return bool(rates.notna().any() and rates.max() > OUTLIER_RATIO * max(rates.median(), 1))


def logarithmic_ticks(rates: pd.Series[float]) -> list[int]:
    return [0, *(tick for power in range(6) for tick in (10**power, 3 * 10**power) if tick <= 1.2 * rates.max())]


def rate_axis(field: str, title: str, values: pd.Series[float], **axis: Any) -> alt.X:
    if has_outlier(values):
        return alt.X(
            f"{field}:Q",
            title=f"{title}, log scale",
            scale=alt.Scale(type="symlog", nice=False, padding=12),
            axis=alt.Axis(values=logarithmic_ticks(values), format=",.0f", **axis),
        )
    return alt.X(
        f"{field}:Q",
        title=title,
        scale=alt.Scale(zero=True) if values.any() else alt.Scale(domain=[0, 1]),
        axis=alt.Axis(tickCount=6, **axis),
    )


def vertical_rule(at: float) -> alt.Chart:
    rule: alt.Chart = alt.Chart(pd.DataFrame({"at": [at]})).mark_rule(color=INK, strokeDash=[4, 3])
    return rule.encode(x=alt.X("at:Q"))

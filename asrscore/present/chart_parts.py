"""What the Altair charts share. Users' text appears in data alone, never in an expression or a field name.

A chart with a selection named `PICK` reports the clicked mark's `go` field, the address of what it stands for.
Channels are given as objects: for each plain string, Altair hashes its whole schema.
"""

import re
from typing import Any

import altair as alt
import pandas as pd

from asrscore.present.scales import Scale

PICK = "pick"
INK = "currentColor"
COLOR = alt.Color("color:N", scale=None)

_UNSAFE_IN_TITLE = re.compile(r"[^\w ()/%$€£.,:-]")


def title_of(text: str) -> str:
    """Vega-Lite copies an axis's title into an expression, and a fact's or a group's name is the user's."""
    return _UNSAFE_IN_TITLE.sub(" ", text)[:100]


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


def rate_axis(field: str, scale: Scale, **axis: Any) -> alt.X:
    if scale.kind == "symlog":
        return alt.X(
            f"{field}:Q",
            title=title_of(scale.title),
            scale=alt.Scale(type="symlog", nice=False, padding=12),
            axis=alt.Axis(values=list(scale.ticks()), format=",.0f", **axis),
        )
    return alt.X(
        f"{field}:Q",
        title=title_of(scale.title),
        scale=alt.Scale(domain=[scale.low, scale.high], nice=True),
        axis=alt.Axis(tickCount=6, **axis),
    )


def vertical_rule(at: float) -> alt.Chart:
    rule: alt.Chart = alt.Chart(pd.DataFrame({"at": [at]})).mark_rule(color=INK, strokeDash=[4, 3])
    return rule.encode(x=alt.X("at:Q"))

"""Altair charts of a difference set by set, and of the metric against a cost or a step."""

import altair as alt

from asrscore.present import chart_data
from asrscore.present.chart_parts import COLOR, INK, layers, picked, rows_by, tips, title_of, vertical_rule
from asrscore.present.scales import Scale
from asrscore.present.tradeoff_plot import LABEL_OFFSETS, tradeoff_plot
from asrscore.scoring import Benchmark, Standings

_HEIGHT = 340
_MILLISECONDS_A_DAY = 86_400_000


def differences(benchmark: Benchmark, x: str, y: str) -> alt.LayerChart:
    """X minus Y on each set and on average, with 95% intervals."""
    data, scale = chart_data.differences(benchmark, x, y)

    def along(field: str) -> alt.X:
        return alt.X(
            f"{field}:Q", title=scale.title, scale=alt.Scale(zero=True, padding=12), axis=alt.Axis(tickCount=6)
        )

    tooltip = tips("set:N", "difference:N", "interval:N", "verdict:N")
    base = alt.Chart().encode(y=rows_by("name"), color=COLOR, tooltip=tooltip)
    ranges = base.mark_rule(strokeWidth=3, strokeCap="round", opacity=0.55).encode(x=along("low"), x2=alt.X2("high:Q"))
    dots = base.mark_point(size=130, opacity=1, filled=True, cursor="pointer").encode(
        x=along("estimate"), shape=alt.Shape("shape:N", scale=None)
    )
    return layers(data, vertical_rule(0), ranges, picked(dots), height=70 + 32 * len(data))


def _along(scale: Scale) -> alt.X:
    title = title_of(scale.title)
    if scale.kind == "date":
        is_short = scale.high - scale.low < 14
        days = alt.Axis(grid=False, format="%b %-d", tickCount="day" if is_short else 6, labelOverlap=True)
        return alt.X("value:T", title=title, scale=alt.Scale(type="utc", padding=24), axis=days)
    padded = alt.Scale(type=scale.kind, zero=False, nice=False, padding=24)
    form = "~s" if scale.is_large else ",~f"
    ticks = alt.Axis(tickCount=5, grid=False, format=form, labelOverlap=True, labelSeparation=8)
    return alt.X("value:Q", title=title, scale=padded, axis=ticks)


def against(scores: Standings, name: str, height: int = _HEIGHT) -> alt.LayerChart:
    """Each arm's rate and interval against one of `analysis.tradeoff.axes`.

    A line joins the arms that no other beats on both or, along a step or a date, the checkpoints of a series.
    """
    plot = tradeoff_plot(scores, name, height)
    data, is_spread_out = plot.data, plot.up.kind == "symlog"
    if plot.across.kind == "date":
        data = data.assign(value=data["value"] * _MILLISECONDS_A_DAY)

    def up(field: str) -> alt.Y:
        scale = alt.Scale(type="symlog" if is_spread_out else "linear", zero=False, nice=False, padding=14)
        ticks = alt.Axis(values=list(plot.up.ticks()), format=",.0f") if is_spread_out else alt.Axis(tickCount=5)
        return alt.Y(f"{field}:Q", title=title_of(plot.up.title), scale=scale, axis=ticks)

    legend = alt.Legend(orient="top", title=None, labelLimit=260, symbolType="stroke") if plot.has_series else None
    x = _along(plot.across)
    lines = alt.Chart(data[data["line"] != ""]).mark_line(color=plot.line_color, opacity=0.5)
    base = alt.Chart().encode(x=x, color=COLOR, tooltip=tips("arm:N", "amount:N", "rate:N", "interval:N", "note:N"))
    labels = (
        alt.Chart(data[data["label_height"].notna() & (data["align"] == align)])
        .mark_text(align=align, dx=dx, color=INK, fontSize=11)
        .encode(x=x, y=up("label_height"), text=alt.Text("label:N"))
        for align, dx in LABEL_OFFSETS.items()
    )
    return layers(
        data,
        lines.encode(x=x, y=up("estimate"), strokeDash=alt.StrokeDash("line:N", legend=legend)),
        base.mark_rule(strokeWidth=2, opacity=0.5).encode(y=up("low"), y2=alt.Y2("high:Q")),
        picked(base.mark_circle(size=100, opacity=1, cursor="pointer").encode(y=up("estimate"))),
        *labels,
        height=height,
    )

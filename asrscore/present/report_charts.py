"""The report's charts: the app's data, drawn as SVG.

Drawing Altair's would take a JavaScript engine, which cannot start where the address space is limited, as on a cluster.
"""

from collections.abc import Callable, Hashable, Iterator
from itertools import cycle, pairwise
from typing import Any

import pandas as pd
from markupsafe import Markup

from asrscore.present import chart_data, svg
from asrscore.present.chart_data import Plotted
from asrscore.present.palette import NEUTRAL
from asrscore.present.svg import Ruler
from asrscore.present.tradeoff_plot import LABEL_OFFSETS, TradeoffPlot, tradeoff_plot
from asrscore.scoring import Benchmark, Scores, Standings

# Heights in em, which are 12 pixels on a screen. From so many rows on, they are set closer.
_ROW, _CLOSE_ROW, _MANY_ROWS = 2.5, 1.6, 12
_HISTOGRAM_HEIGHT, _TRADEOFF_HEIGHT = 20, 15
_TRADEOFF_PIXELS = 240
# Of a row's height.
_BAR_SHARE = 0.64
_DASHES = ("none", "5 3", "2 2", "8 3 2 3", "10 5")

_Record = dict[Hashable, Any]
# Draws a record, given the middle of its row and the row's height.
_Mark = Callable[[_Record, Ruler, float, float], Markup]


def _zero(across: Ruler) -> Markup:
    return svg.line((across(0), 0), (across(0), 100), stroke="currentColor", stroke_dasharray="4 3")


def _in_rows(about: str, plotted: Plotted, mark: _Mark, *, padding: float = 0, with_zero: bool = False) -> Markup:
    data, across = plotted.data, Ruler(plotted.across, padding, 100 - padding)
    names = list(data.drop_duplicates("order")["name"])
    row = 100 / len(names)
    marks = svg.grid_across(across)
    if with_zero:
        marks.append(_zero(across))
    marks += [mark(record, across, (record["order"] + 0.5) * row, row) for record in data.to_dict("records")]
    height = len(names) * (_ROW if len(names) < _MANY_ROWS else _CLOSE_ROW)
    return svg.chart(about, across, marks, svg.row_names(names), height=height)


def _estimate(record: _Record, place: Callable[[float], tuple[float, float]], tooltip: str) -> Markup:
    """A point on the line of its interval. Either may be unknown."""
    color = record["color"]
    marks: list[Markup] = []
    if pd.notna(record["low"]):
        ends = place(record["low"]), place(record["high"])
        marks.append(svg.line(*ends, stroke=color, stroke_width="0.22em", stroke_linecap="round", opacity=0.55))
    if pd.notna(record["estimate"]):
        shape = svg.diamond if record.get("shape") == "diamond" else svg.dot
        marks.append(shape(*place(record["estimate"]), color))
    return svg.with_tooltip(f"{tooltip} ({record['interval']})", *marks)


def _rate(record: _Record, across: Ruler, y: float, _height: float) -> Markup:
    return _estimate(record, lambda value: (across(value), y), f"{record['arm']}: {record['rate']}")


def _difference(record: _Record, across: Ruler, y: float, _height: float) -> Markup:
    return _estimate(record, lambda value: (across(value), y), f"{record['set']}: {record['difference']}")


def _bar(record: _Record, across: Ruler, y: float, height: float) -> Markup:
    ends, half = (across(record["start"]), across(record["end"])), _BAR_SHARE * height / 2
    bar = svg.box(ends, (y - half, y + half), fill=record["color"])
    return bar + svg.text(max(ends), y, record["label"], "left", dx=5) if record["label"] else bar


def _edit(record: _Record, across: Ruler, y: float, height: float) -> Markup:
    return svg.with_tooltip(f"{record['type']}: {record['rate']}", _bar(record, across, y, height))


def intervals(scores: Standings) -> Markup:
    return _in_rows("Each arm's error rate with its interval", chart_data.intervals(scores), _rate, padding=2)


def edits(scores: Scores) -> Markup:
    return _in_rows("Each arm's substitutions, deletions and insertions", chart_data.edits(scores), _edit)


def waterfall(scores: Scores, x: str, y: str) -> Markup:
    return _in_rows("From Y's error rate to X's, cause by cause", chart_data.waterfall(scores, x, y), _bar)


def differences(benchmark: Benchmark, x: str, y: str) -> Markup:
    plotted = chart_data.differences(benchmark, x, y)
    return _in_rows("The difference on each set, with its interval", plotted, _difference, padding=3, with_zero=True)


def bootstrap(scores: Standings, x: str, y: str) -> Markup:
    data, scale = chart_data.resamples(scores, x, y)
    across, tallest = Ruler(scale, 4, 96), data["resamples"].max()
    low, high = scores.compare(x, y).ci95 or (0, 0)
    shade = svg.box((across(low), across(high)), (0, 100), fill=NEUTRAL, opacity=0.18)
    bars = (
        svg.box(
            (across(start), across(end)), (100, 100 - 95 * count / tallest), fill=color, shape_rendering="crispEdges"
        )
        for start, end, count, color in data[["start", "end", "resamples", "color"]].to_numpy()
    )
    marks = [shade, *bars, _zero(across)]
    return svg.chart("The distribution of resampled differences", across, marks, height=_HISTOGRAM_HEIGHT)


def _line_styles(plot: TradeoffPlot) -> dict[str, dict[str, object]]:
    names = filter(None, plot.data["line"].unique())
    style = {"stroke": plot.line_color, "stroke_width": 2, "opacity": 0.6}
    return {name: {**style, "stroke_dasharray": dashes} for name, dashes in zip(names, cycle(_DASHES))}


def _lines(plot: TradeoffPlot, across: Ruler, up: Ruler) -> Iterator[Markup]:
    for name, style in _line_styles(plot).items():
        joined = plot.data[plot.data["line"] == name].sort_values("value", kind="stable")
        places = zip(map(across, joined["value"]), map(up, joined["estimate"]), strict=True)
        yield from (svg.line(start, end, **style) for start, end in pairwise(places))


def against(scores: Standings, name: str) -> Markup:
    plot = tradeoff_plot(scores, name, _TRADEOFF_PIXELS)
    across, up = Ruler(plot.across, 5, 95), Ruler(plot.up, 94, 6)

    def point(record: _Record) -> Markup:
        tooltip = f"{record['arm']}, at {record['amount']}: {record['rate']}"
        return _estimate(record, lambda rate: (across(record["value"]), up(rate)), tooltip)

    def label(record: _Record) -> Markup:
        x, y, align = across(record["value"]), up(record["label_height"]), record["align"]
        return svg.text(x, y, record["label"], align, dx=LABEL_OFFSETS[align], class_="label")

    # The arms that the chart marks are drawn over the others.
    points = map(point, plot.data.sort_values("note", kind="stable").to_dict("records"))
    labels = map(label, plot.data.dropna(subset="label_height").to_dict("records"))
    beside = [svg.upright_title(plot.up.title)]
    if plot.has_series:
        samples = ((svg.line((0, 50), (100, 50), **style), series) for series, style in _line_styles(plot).items())
        beside.append(svg.legend(samples))
    marks = [*svg.grid_up(up), *_lines(plot, across, up), *points, *labels]
    return svg.chart(f"Each arm's rate against {plot.across.name}", across, marks, *beside, height=_TRADEOFF_HEIGHT)

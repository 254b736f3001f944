"""The marks and the frame of a chart, as SVG that needs no script. Its styles are in report.html.

A place is in percent of the plot, from its top left corner. So a chart fills any width while its text keeps its size.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from markupsafe import Markup

from asrscore.present import markup
from asrscore.present.scales import Scale

_ANCHORS = {"left": "start", "center": "middle", "right": "end"}
# In em. A higher plot may not fit the window, so it has its ticks on top too.
_TALL = 45


@dataclass(frozen=True)
class Ruler:
    """A scale laid on the plot, with its low end at `start` and its high end at `end`."""

    scale: Scale
    start: float = 0
    end: float = 100

    def __call__(self, value: float) -> float:
        return self.start + (self.end - self.start) * self.scale.share(value)

    def ticks(self) -> list[tuple[float, str]]:
        return [(self(value), label) for value, label in self.scale.ticks().items()]


def _percent(place: float) -> str:
    return f"{round(place, 3):g}%"


def _element(tag: str, content: object = "", **attributes: object) -> Markup:
    """An underscore in an attribute's name is a hyphen, or nothing at its end."""
    written = (
        Markup(' {}="{}"').format(name.rstrip("_").replace("_", "-"), value) for name, value in attributes.items()
    )
    return Markup("<{0}{1}>{2}</{0}>").format(tag, markup.join(written), content)


def line(start: tuple[float, float], end: tuple[float, float], **style: object) -> Markup:
    x1, y1, x2, y2 = map(_percent, (*start, *end))
    return _element("line", x1=x1, y1=y1, x2=x2, y2=y2, **style)


def box(xs: tuple[float, float], ys: tuple[float, float], **style: object) -> Markup:
    (left, right), (top, bottom) = sorted(xs), sorted(ys)
    x, y, width, height = map(_percent, (left, top, right - left, bottom - top))
    return _element("rect", x=x, y=y, width=width, height=height, **style)


def dot(x: float, y: float, color: str) -> Markup:
    return _element("circle", cx=_percent(x), cy=_percent(y), r="0.42em", fill=color)


def diamond(x: float, y: float, color: str) -> Markup:
    return _element("svg", _element("path", d="M-7 0 0-7 7 0 0 7z", fill=color), x=_percent(x), y=_percent(y))


def text(x: float, y: float, content: str, align: str, *, dx: int = 0, dy: str = "0.35em", **style: object) -> Markup:
    return _element("text", content, x=_percent(x), y=_percent(y), dx=dx, dy=dy, text_anchor=_ANCHORS[align], **style)


def with_tooltip(tooltip: str, *marks: Markup) -> Markup:
    return _element("g", markup.join([_element("title", tooltip), *marks]))


def grid_across(ruler: Ruler) -> list[Markup]:
    return [line((x, 0), (x, 100), class_="grid") for x, _ in ruler.ticks()]


def grid_up(ruler: Ruler) -> list[Markup]:
    """With its labels."""
    return [line((0, y), (100, y), class_="grid") + text(0, y, label, "right", dx=-4) for y, label in ruler.ticks()]


def row_names(names: Sequence[str]) -> Markup:
    return _element("div", markup.join(_element("span", markup.text(name)) for name in names), class_="row-names")


def upright_title(title: str) -> Markup:
    return _element("div", title, class_="upright")


def legend(entries: Iterable[tuple[Markup, str]]) -> Markup:
    """Each entry is a mark and what it stands for."""
    shown = (_element("span", _element("svg", mark) + markup.text(name)) for mark, name in entries)
    return _element("div", markup.join(shown), class_="legend")


def chart(about: str, across: Ruler, marks: Iterable[Markup], *beside: Markup, height: float) -> Markup:
    """`about` describes it to a screen reader. `height` is the plot's, in em, and `beside` are names and legends."""
    is_tall = height > _TALL
    ticks = [text(x, 100, label, "center", dy="1.3em") for x, label in across.ticks()]
    if is_tall:
        ticks += [text(x, 0, label, "center", dy="-0.5em") for x, label in across.ticks()]
    plot = _element("svg", markup.join([*marks, *ticks]), class_="plot", role="img", aria_label=about)
    content = markup.join([*beside, plot, _element("figcaption", markup.text(across.scale.title))])
    return _element("figure", content, class_="chart tall" if is_tall else "chart", style=f"--height:{height:g}em")

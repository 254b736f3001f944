"""Showing the package's HTML and charts, and progress."""

import json
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

import altair as alt
import streamlit as st
from markupsafe import Markup

from asrscore.present import controls, markup
from asrscore.present.chart_parts import PICK
from asrscore.scoring import Progress, Standings, cached
from asrscore.ui import steps

ASSETS = Path(__file__).parent / "assets"

_QUIET_SECONDS = 0.3


def _joined(*names: str) -> str:
    return "\n".join((ASSETS / f"{name}.js").read_text(encoding="utf-8") for name in names)


# A component is one module, so the files that it needs are joined.
_SCRIPTS = {
    "html": _joined("drafts", "html"),
    "shell": _joined("address", "transfers", "player", "drafts", "review", "keys", "shell"),
    "spell_out": _joined("address", "spell_out"),
}


def component(name: str) -> Callable[..., Any]:
    # Registering again is free, and a test's fresh runtime needs it.
    return st.components.v2.component(
        f"asrscore_{name}", html='<div class="asrscore app"></div>\n', js=_SCRIPTS[name], isolate_styles=False
    )


def show(*pieces: Markup, key: str | None = None) -> None:
    """HTML that holds links, buttons or inputs needs a key."""
    html = markup.join(pieces)
    if key is None:
        st.html(Markup('<div class="asrscore">{}</div>').format(html))
    else:
        component("html")(key=key, data={"html": str(html)})


def icon(name: str) -> Markup:
    return Markup('<span class="icon" aria-hidden="true">{}</span>').format(name)


def link(label: str, address: str, symbol: str, shortcut: str = "") -> Markup:
    template = Markup('<a class="action" href="{0}" data-go="{0}"{1}>{2}{3}</a>')
    return template.format(address, controls.key(shortcut), icon(symbol), label)


def download(label: str, name: str, about: str = "") -> Markup:
    """`name` is one of `server.downloads.DOWNLOADS`."""
    button = Markup('<button class="action" data-download="{}" title="{}">{}{}</button>')
    return button.format(name, about, icon("download"), label)


def chooser(label: str, symbol: str, attributes: Markup) -> Markup:
    """A button that asks for files and uploads them."""
    button = Markup('<label class="action">{}{}<input type="file" data-upload {}></label>')
    return button.format(icon(symbol), label, attributes)


def actions(*pieces: Markup) -> Markup:
    return Markup('<div class="actions">{}</div>').format(markup.join(pieces))


@contextmanager
def progress_bar(doing: str) -> Iterator[Progress]:
    """Shown only once the work has taken a noticeable time."""
    slot, started = st.empty(), monotonic()

    def report(done: float, arm: str) -> None:
        if monotonic() - started > _QUIET_SECONDS:
            slot.progress(done, f"{doing}…")

    yield report
    slot.empty()


@cached(16)
def _spec(scores: Standings, draw: Callable[..., alt.LayerChart], *arguments: Hashable) -> str:
    """As JSON, since Streamlit changes what it is given."""
    return json.dumps(draw(scores, *arguments).to_dict(validate=False))


def chart(description: str, draw: Callable[..., alt.LayerChart], scores: Standings, *arguments: Hashable) -> None:
    # A click is followed once, and then a chart with nothing picked takes this one's place.
    clicks = st.session_state.setdefault("chart_clicks", 0)
    key = f"chart_{draw.__name__}_{clicks}"

    def clicked() -> None:
        for point in st.session_state[key].selection.get(PICK) or []:
            if "go" in point and st.session_state.chart_clicks == clicks:
                st.session_state.chart_clicks += 1
                steps.follow(point["go"])

    spec = json.loads(_spec(scores, draw, *arguments))
    st.vega_lite_chart(
        spec, width="stretch", key=key, on_select=clicked if "params" in spec else "ignore", alt=description
    )

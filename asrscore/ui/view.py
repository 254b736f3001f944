"""Showing the package's HTML, charts and audio, and passing clicks back."""

import json
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import altair as alt
import streamlit as st
from markupsafe import Markup

from asrscore.present import markup
from asrscore.present.charts import PICK
from asrscore.scoring import Scores
from asrscore.scoring.memo import remembered
from asrscore.ui import state

ASSETS = Path(__file__).parent / "assets"

_SCRIPTS = {name: (ASSETS / f"{name}.js").read_text(encoding="utf-8") for name in ("view", "player")}


def _component(name: str) -> Callable[..., Any]:
    # Registering again is free, and a test's fresh runtime needs it.
    return st.components.v2.component(
        f"asrscore_{name}", html='<div class="asrscore app"></div>\n', js=_SCRIPTS[name], isolate_styles=False
    )


def show(*pieces: Markup, key: str | None = None) -> None:
    """With a key, the links and play buttons within respond."""
    html = markup.join(pieces)
    if key is None:
        st.html(Markup('<div class="asrscore">{}</div>').format(html))
        return

    def clicked() -> None:
        click = st.session_state[key].click or {}
        if "play" in click:
            st.session_state.playing = (click["play"], st.session_state.get("playing", ("", 0))[1] + 1)
        elif "page" in click:
            state.follow(click)

    _component("view")(key=key, data={"html": str(html)}, on_click_change=clicked)


@remembered(16)
def _spec(scores: Scores, draw: Callable[..., alt.LayerChart], *arguments: Hashable) -> str:
    """As JSON, since visitors to the demo share it and Streamlit changes what it is given."""
    return json.dumps(draw(scores, *arguments).to_dict(validate=False))


def chart(description: str, draw: Callable[..., alt.LayerChart], *arguments: Hashable) -> None:
    """`draw` takes the scores, then the arguments."""
    key = f"chart_{draw.__name__}"

    def clicked() -> None:
        for point in st.session_state[key].selection.get(PICK) or []:
            if "go" in point:
                state.follow(json.loads(point["go"]))

    spec = json.loads(_spec(state.scores(), draw, *arguments))
    st.vega_lite_chart(
        spec, width="stretch", key=key, on_select=clicked if "params" in spec else "ignore", alt=description
    )


def playable(utterance: int) -> bool:
    return state.workspace().audio.clip(utterance) is not None


def player() -> None:
    """A bar at the foot of the page, for the utterance whose play button was last pressed."""
    utterance, press = st.session_state.get("playing", ("", 0))
    at = state.scores().positions.get(utterance)
    if at is None or not (clip := state.workspace().audio.clip(at)):
        return
    details = json.dumps({"label": utterance, "start": clip.start, "end": clip.end, "press": press})
    with st.bottom:
        _component("player")(
            key="player",
            data=details.encode() + b"\n" + clip.read(),
            on_close_change=lambda: st.session_state.pop("playing", None),
        )

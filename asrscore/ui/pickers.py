"""Widgets that several pages share. Their values stay in the URL and hold across pages."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from asrscore.scoring import Scores

IN_URL: dict[str, Any] = {"bind": "query-params", "persist_state": "session"}

_DEFAULT_ARMS, _ALL_ARMS_UP_TO = 3, 5


def arms(scores: Scores, key: str, on_change: Callable[[], None] | None = None) -> tuple[str, ...]:
    """The chosen arms; with none chosen, all of a few or the best of many."""
    usual = scores.ranked if len(scores.arms) <= _ALL_ARMS_UP_TO else scores.ranked[:_DEFAULT_ARMS]
    placeholder = "All arms" if len(usual) == len(scores.arms) else f"The best {len(usual)} of {len(scores.arms)}"
    return tuple(
        st.multiselect("Arms", scores.ranked, key=key, placeholder=placeholder, on_change=on_change, **IN_URL) or usual
    )


def one_of(label: str, options: Sequence[str], key: str, index: int = 0) -> str:
    chosen: str = st.selectbox(label, options, index, key=key, width=320, **IN_URL)
    return chosen


def open_tab(tabs: dict[str, Callable[[], None]], key: str) -> None:
    """Only the open tab is computed."""
    for tab, draw in zip(
        st.tabs(list(tabs), key=key, on_change="rerun", bind="query-params"), tabs.values(), strict=True
    ):
        if tab.open:
            with tab:
                draw()

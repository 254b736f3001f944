"""What a visitor's session holds, and moving between pages."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import Any

import streamlit as st

from asrscore.analysis.select import ORDERS, SHOW
from asrscore.scoring import Scores
from asrscore.scoring.run import Progress
from asrscore.ui import launch
from asrscore.ui.workspace import Dataset, Workspace, scored_for_pages

PAGES = {
    "overview": ("Overview", "leaderboard"),
    "compare": ("Compare", "compare_arrows"),
    "utterances": ("Utterances", "notes"),
    "errors": ("Errors", "troubleshoot"),
    "slices": ("Slices", "filter_alt"),
    "data": ("Data", "upload_file"),
}
# The widgets that a link may set, with what it leaves them at otherwise.
_LINKED_WIDGETS: dict[str, dict[str, Any]] = {
    "utterances": {"arms": [], "search": "", "show": SHOW[0], "order": ORDERS[0], "field": None, "values": [], "p": 1},
    "compare": {"x": None, "y": None},
}
_QUIET_SECONDS = 0.3


def is_hosted() -> bool:
    return bool(os.environ.get("ASRSCORE_HOSTED"))


def page_file(page: str) -> Path:
    return Path(__file__).parent / "pages" / f"{page}.py"


@contextmanager
def progress_bar() -> Iterator[Progress]:
    """Shown only once the work has taken a noticeable time."""
    slot, started = st.empty(), monotonic()
    yield (
        lambda done, doing: (
            slot.progress(done, f"{doing}…") if monotonic() - started > _QUIET_SECONDS or doing == "Reading" else None
        )
    )
    slot.empty()


@st.cache_resource(max_entries=2, show_spinner="Scoring…", hash_funcs={launch.Startup: id})
def shared_start(startup: launch.Startup) -> tuple[Dataset, Scores]:
    """The only thing that visitors share: the demo, or the files that the server was started on."""
    dataset = Dataset.at_start(startup)
    return dataset, scored_for_pages(dataset.corpus, startup.settings, (), None, lambda done, doing: None)


def workspace() -> Workspace:
    if "workspace" not in st.session_state:
        st.session_state.workspace = Workspace(*shared_start(launch.startup))
    found: Workspace = st.session_state.workspace
    return found


def return_to_demo() -> None:
    st.session_state.workspace = Workspace(*shared_start(launch.DEMO))


def scores() -> Scores:
    return workspace().scores


def follow(link: Mapping[str, Any]) -> None:
    """Called from a click's callback. With `keep`, the link stays on its page and leaves the filters alone."""
    parameters = dict(link)
    page = parameters.pop("page")
    if parameters.pop("keep", False):
        st.query_params.pop("at", None)
        st.query_params.update(parameters)
    elif page in PAGES:
        for key, default in _LINKED_WIDGETS.get(page, {}).items():
            st.session_state[key] = parameters.get(key, default)
        # A widget that has never been drawn does not write its value to the URL, so the link does.
        st.session_state.destination = (page, parameters)


def go_to_destination() -> None:
    if "destination" in st.session_state:
        page, parameters = st.session_state.pop("destination")
        st.switch_page(page_file(page), query_params=parameters)

"""Ending a tab's Streamlit session when the tab goes.

Streamlit would keep it for a reconnection, with its widgets' values and callbacks, until another session ends: on a
quiet server, never. The address holds all that a reconnection needs.
"""

import asyncio

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx


def _end(session: str) -> None:
    if not runtime.get_instance().is_active_session(session):
        runtime.get_instance().close_session(session)


def _end_soon(session: str) -> None:
    """Streamlit calls this on its event loop, just before it puts the session aside."""
    asyncio.get_running_loop().call_soon(_end, session)


@st.cache_resource(scope="session", on_release=_end_soon, show_spinner=False)
def end_on_disconnect() -> str:
    context = get_script_run_ctx()
    return context.session_id if context else ""

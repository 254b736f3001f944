"""What a tab's Streamlit session may hold, and for how long.

Streamlit keeps the callback of every widget that a session has ever drawn. It keeps a disconnected session until
another one ends, and the last session of all for good. So callbacks, which hold their page's scores, are kept here, and
a session is emptied when its tab goes. The address holds all that a reconnection needs.
"""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import ScriptRunContext, get_script_run_ctx

_Callbacks = dict[str, Callable[[], object]]


class _Session(NamedTuple):
    context: ScriptRunContext | None
    callbacks: _Callbacks


def _callbacks() -> _Callbacks:
    callbacks: _Callbacks = st.session_state.setdefault("callbacks", {})
    return callbacks


def _call(key: str) -> None:
    if action := _callbacks().get(key):
        action()


def callback(key: str, action: Callable[[], object]) -> Callable[[], None]:
    """What to hand to the widget with this key, in place of `action`."""
    _callbacks()[key] = action
    st.session_state.setdefault("drawn", set()).add(key)
    return partial(_call, key)


def forget_other_callbacks() -> None:
    """At the end of a run, those of widgets that are no longer drawn."""
    for key in _callbacks().keys() - st.session_state.pop("drawn", set()):
        del _callbacks()[key]


def _end(session: _Session) -> None:
    server, context = runtime.get_instance(), session.context
    if context is None or server.is_active_session(context.session_id):
        return
    session.callbacks.clear()
    server.close_session(context.session_id)
    # Only names and typed text are left, which no public call reaches. The data is gone even if this fails.
    context.session_state._state.clear()
    context.session_state._state._new_widget_state.widget_metadata.clear()


def _end_soon(session: _Session) -> None:
    """Streamlit calls this on its event loop, just before it puts the session aside."""
    asyncio.get_running_loop().call_soon(_end, session)


@st.cache_resource(scope="session", on_release=_end_soon, show_spinner=False)
def end_on_disconnect() -> _Session:
    return _Session(get_script_run_ctx(), _callbacks())

"""A visitor's uploads stay in memory, and go soon after the visitor does."""

import gc
import threading
import time

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from asrscore import limits

# How often per `server.disconnectedSessionTTL` to look, and after how many absences a session is closed.
_CHECKS, _ABSENCES = 10, 8


def _close_abandoned(server: runtime.Runtime, absences: dict[str, int], seconds: float) -> None:
    """Streamlit drops an expired session only when another one ends, which on a quiet server may be never."""
    while True:
        time.sleep(seconds)
        for session in list(absences):
            absences[session] = 0 if server.is_active_session(session) else absences[session] + 1
        gone = [session for session, count in absences.copy().items() if count >= _ABSENCES]
        for session in gone:
            server.close_session(session)
            del absences[session]
        if gone:
            gc.collect()


@st.cache_resource(show_spinner=False)
def _watched_sessions() -> dict[str, int]:
    # By default an upload of more than a megabyte passes through a temporary file.
    MultiPartParser.spool_max_size = 2 * limits.UPLOAD_MEGABYTES * 2**20
    absences: dict[str, int] = {}
    seconds = st.get_option("server.disconnectedSessionTTL") / _CHECKS
    threading.Thread(target=_close_abandoned, args=(runtime.get_instance(), absences, seconds), daemon=True).start()
    return absences


def watch_this_session() -> None:
    if context := get_script_run_ctx():
        _watched_sessions()[context.session_id] = 0

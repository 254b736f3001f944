"""A visitor's uploads stay in memory, and go soon after the visitor does."""

import gc
import threading
import time
from dataclasses import dataclass, field

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state import SessionState

from asrscore import limits


@dataclass
class _Visitor:
    state: SessionState
    seen: float = field(default_factory=time.monotonic)


def _forget_absent(server: runtime.Runtime, visitors: dict[str, _Visitor], patience: float) -> bool:
    now, before = time.monotonic(), len(visitors)
    for session, visitor in visitors.copy().items():
        if server.is_active_session(session):
            visitor.seen = now
        elif now - visitor.seen > patience:
            visitors.pop(session).state.clear()
            # Widgets' callbacks hold their page's scores.
            visitor.state._new_widget_state.widget_metadata.clear()
            server.uploaded_file_mgr.remove_session_files(session)
            server.media_file_mgr.clear_session_refs(session)
            server.media_file_mgr.remove_orphaned_files()
    return len(visitors) < before


def _sweep(server: runtime.Runtime, visitors: dict[str, _Visitor], lifetime: float) -> None:
    """Streamlit drops an expired session only when another one ends, which on a quiet server may be never."""
    while True:
        time.sleep(lifetime / 10)
        if _forget_absent(server, visitors, lifetime * 9 / 10):
            gc.collect()


@st.cache_resource(show_spinner=False)
def _visitors() -> dict[str, _Visitor]:
    # By default an upload of more than a megabyte passes through a temporary file.
    MultiPartParser.spool_max_size = 2 * limits.UPLOAD_MEGABYTES * 2**20
    visitors: dict[str, _Visitor] = {}
    lifetime = st.get_option("server.disconnectedSessionTTL")
    threading.Thread(target=_sweep, args=(runtime.get_instance(), visitors, lifetime), daemon=True).start()
    return visitors


def watch_this_session() -> None:
    if context := get_script_run_ctx():
        _visitors()[context.session_id] = _Visitor(context.session_state._state)

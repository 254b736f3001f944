"""Starting the server, and fitting `server/` onto Streamlit's public hooks."""

import asyncio
import gc
import logging
import os
import webbrowser
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from starlette.middleware import Middleware

from asrscore.errors import InputError
from asrscore.server.disk_store import DiskStore, data_folder
from asrscore.server.memory_store import MemoryStore
from asrscore.server.middleware import VisitorMiddleware
from asrscore.server.routes import routes
from asrscore.server.site import Site
from asrscore.server.start import Start
from asrscore.server.visitors import is_loopback
from asrscore.ui import shell

_DEFAULT_MEGABYTES = 4_096
# A dropped connection can take a minute to be noticed, which the promised five minutes must include.
_SHARE_OF_THE_PROMISE = 0.75
_SWEEPS_PER_LIFETIME = 30
_OBJECTS_BETWEEN_COLLECTIONS = 50_000

# The entry script is imported in this process, and finds here what the command line named.
_start = Start()


def entry_script() -> Path:
    """A wheel carries a copy of the checkout's app.py and .streamlit/."""
    packaged = Path(__file__).parent / "entry" / "app.py"
    return packaged if packaged.exists() else Path(__file__).parents[2] / "app.py"


def serve(start: Start, port: int | None) -> None:
    from streamlit.web import cli

    global _start
    _start = start
    cli.main(["run", str(entry_script()), *(["--server.port", str(port)] if port else [])], prog_name="streamlit")


def _site() -> Site:
    """Only a server that listens on loopback alone keeps anything on disk."""
    megabytes = os.environ.get("ASRSCORE_MEMORY_MB") or str(_DEFAULT_MEGABYTES)
    if not megabytes.isdecimal():
        raise InputError(f"ASRSCORE_MEMORY_MB must be a whole number of megabytes, not {megabytes!r}")
    memory = MemoryStore(int(megabytes) * 2**20, _SHARE_OF_THE_PROMISE * st.get_option("server.disconnectedSessionTTL"))
    is_local = is_loopback(st.get_option("server.address")) and not os.environ.get("ASRSCORE_HOSTED")
    return Site(_start, memory, DiskStore(data_folder()) if is_local else None)


def _base_path() -> str:
    return f"/{st.get_option('server.baseUrlPath').strip('/')}".rstrip("/")


def app_arguments() -> dict[str, Any]:
    """What `st.App` takes."""
    site = _site()
    # Scoring makes millions of objects and no cycles, so look for cycles seldom, and never among the modules.
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    cross_site = st.get_option("server.xsrfCookieSameSite") == "none"
    return {
        "script_path": partial(shell.run, site),
        "routes": routes(site, _base_path()),
        "middleware": [Middleware(VisitorMiddleware, site, cross_site=cross_site)],
        "lifespan": partial(_lifespan, site),
    }


async def sweep_forever(memory: MemoryStore) -> None:
    while True:
        await asyncio.sleep(memory.seconds_kept / _SWEEPS_PER_LIFETIME)
        try:
            memory.sweep()
        except Exception:
            logging.getLogger(__name__).exception("A sweep failed; the next one tries again")


@asynccontextmanager
async def _lifespan(site: Site, app: object) -> AsyncIterator[None]:
    sweeping = asyncio.create_task(sweep_forever(site.memory))
    _welcome(site)
    try:
        yield
    finally:
        sweeping.cancel()


def _welcome(site: Site) -> None:
    host, port = st.get_option("server.address") or "0.0.0.0", st.get_option("server.port")
    scheme = "https" if st.get_option("server.sslCertFile") else "http"
    address = f"{scheme}://{f'[{host}]' if ':' in host else host}:{port}{_base_path()}/"
    if not site.disk:
        print(f"asrscore is at {address}\nVisitors' projects stay in memory.", flush=True)
        return
    print(f"Open {address}?key={site.key}\nProjects are kept in {site.disk.projects}", flush=True)
    if not st.get_option("server.headless"):
        opening = partial(webbrowser.open, f"{address}?key={site.single_use_key()}")
        asyncio.get_running_loop().run_in_executor(None, opening)

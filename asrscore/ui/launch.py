"""Starting the app from the command line."""

from dataclasses import dataclass, field
from pathlib import Path

from asrscore.corpus.layout import Hints
from asrscore.read.table import Table
from asrscore.settings import Settings


@dataclass(frozen=True, eq=False)
class Startup:
    """What every visitor first sees. With no tables, that is the demo."""

    tables: tuple[Table, ...] = ()
    hints: tuple[Hints, ...] = ()
    audio_root: Path | None = None
    settings: Settings = field(default_factory=Settings)


DEMO = Startup()
# The server runs in this process, so the entry script finds it here.
startup = DEMO


def entry_script() -> Path:
    """A wheel carries a copy of the checkout's app.py and .streamlit/."""
    packaged = Path(__file__).parent / "entry" / "app.py"
    return packaged if packaged.exists() else Path(__file__).parents[2] / "app.py"


def serve(first: Startup, port: int | None) -> None:
    from streamlit.web import cli

    global startup
    startup = first
    cli.main(["run", str(entry_script()), *(["--server.port", str(port)] if port else [])], prog_name="streamlit")

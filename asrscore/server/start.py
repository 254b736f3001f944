"""What the server was started with."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from asrscore.plan.files import Given
from asrscore.project import Project


@dataclass(frozen=True)
class Start:
    """A project or files named on the command line, if any, and the settings that its options overrule."""

    project: Project | None = None
    audio_root: Path | None = None
    files: Given | None = None
    overrides: Mapping[str, Any] = field(default_factory=dict)

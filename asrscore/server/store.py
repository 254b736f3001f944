"""Where visitors' projects are kept: on the user's disk, or in a host's memory."""

import secrets
from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import Protocol

from asrscore.project import Project, ProjectFile
from asrscore.server.opened import Opened
from asrscore.server.visitors import Visitor


class Store(Protocol):
    """Every method reaches the projects of that one visitor."""

    def recent(self, visitor: Visitor) -> list[str]:
        """The ids of the projects that the visitor has had open, latest first. Shared ones are among them."""

    def note_visit(self, visitor: Visitor, project_id: str) -> None: ...

    def file(self, visitor: Visitor, project_id: str) -> ProjectFile | None: ...

    def open(self, visitor: Visitor, project_id: str) -> Opened | None: ...

    def create(self, visitor: Visitor, name: str, fill: Callable[[Project], object]) -> Opened:
        """A new project, once `fill` has put something into it."""

    def delete(self, visitor: Visitor, project_id: str) -> None: ...

    def room(self) -> AbstractContextManager[Callable[[int], None]]:
        """While an upload is read, a function that is told its size so far, and raises if there is no room for it."""


def new_project_id() -> str:
    return secrets.token_hex(8)

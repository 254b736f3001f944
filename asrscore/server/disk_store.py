"""Projects on the user's machine.

Under the data folder, `projects/` holds the files. `browsers/<visitor>/` holds a small file per project that the
browser may open, with the project's path in it and the time of the last visit as its own.
"""

import os
import re
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec
import platformdirs

from asrscore.plan.files import Given
from asrscore.project import Project, ProjectError, ProjectFile
from asrscore.project.file import checksum, sha256
from asrscore.read.source import PROJECT_SUFFIX
from asrscore.server.opened import Opened
from asrscore.server.store import new_project_id
from asrscore.server.visitors import Visitor

_ID = re.compile(r"[0-9a-f]{16}")
_OWNER = ".owner"
# A project that is open holds its scores in memory.
_KEPT_OPEN = 3


def data_folder() -> Path:
    return Path(os.environ.get("ASRSCORE_HOME") or platformdirs.user_data_path("asrscore", appauthor=False)).resolve()


def _short_hash(data: bytes) -> str:
    return sha256(data)[:16]


class DiskStore:
    def __init__(self, folder: Path) -> None:
        self.projects, self._browsers = folder / "projects", folder / "browsers"
        self._open: dict[str, Opened] = {}
        self._lock = threading.Lock()

    def recent(self, visitor: Visitor) -> list[str]:
        visits = {}
        for pointer in (self._browsers / visitor.id).glob("[0-9a-z]*"):
            with suppress(OSError):
                visits[pointer.name] = pointer.stat().st_mtime_ns
        return sorted(visits, key=visits.__getitem__, reverse=True)

    def note_visit(self, visitor: Visitor, project_id: str) -> None:
        """A browser that has only seen the demo leaves no trace. On a full disk the order of the list may be lost."""
        with suppress(OSError):
            pointer = self._browsers / visitor.id / project_id
            pointer.touch()
            os.utime(pointer, ns=(time.time_ns(), time.time_ns()))

    def file(self, visitor: Visitor, project_id: str) -> ProjectFile | None:
        with suppress(OSError):
            if _ID.fullmatch(project_id) and (path := (self._browsers / visitor.id / project_id).read_bytes()):
                return ProjectFile(os.fsdecode(path), Path(os.fsdecode(path)))
        return None

    def open(self, visitor: Visitor, project_id: str) -> Opened | None:
        file = self.file(visitor, project_id)
        if file is None:
            return None
        if not (opened := self._open.get(project_id)):
            file.check()
        return self._keep(opened or Opened(project_id, Project(file)))

    def create(self, visitor: Visitor, name: str, fill: Callable[[Project], object]) -> Opened:
        project_id = new_project_id()
        opened = Opened(project_id, self._project(name, project_id))
        # It is listed first, so that no kill can leave a saved project that nobody can find.
        self.grant(visitor, opened)
        try:
            fill(opened.project)
        except Exception:
            self.delete(visitor, project_id)
            raise
        return opened

    def delete(self, visitor: Visitor, project_id: str) -> None:
        """A project that the user named is theirs to delete, so it only leaves the list."""
        if file := self.file(visitor, project_id):
            with self._writing():
                if file.path and self.holds(file):
                    file.path.unlink(missing_ok=True)
                (self._browsers / visitor.id / project_id).unlink(missing_ok=True)
            self._open.pop(project_id, None)

    @contextmanager
    def room(self) -> Iterator[Callable[[int], None]]:
        yield lambda size: None

    def holds(self, file: ProjectFile) -> bool:
        return file.path is not None and file.path.parent == self.projects

    def named(self, project: Project) -> Opened:
        """A project from the command line. Its id follows from its path, so its addresses outlast the server."""
        path = Path(project.file.path or "")
        own_id = path.stem.rpartition("-")[2]
        is_ours = self.holds(project.file) and _ID.fullmatch(own_id)
        return Opened(own_id if is_ours else _short_hash(bytes(path)), project)

    def of_files(self, given: Given) -> Opened:
        """The project for files from the command line. The same files lead to the same one, with its changes."""
        read = [(checksum(each.table.sources), each.plan, list(map(str, each.table.folders))) for each in given.tables]
        project_id = _short_hash(msgspec.json.encode(read))
        project = self._project(given.name, project_id)
        if not project.state().inputs:
            project.add(given, name=given.name, needs_outputs=True)
        return Opened(project_id, project)

    def grant(self, visitor: Visitor, opened: Opened) -> None:
        with self._writing():
            self._folder(self._browsers / visitor.id)
            pending = self._browsers / visitor.id / f".{new_project_id()}"
            pending.write_bytes(bytes(opened.project.file.path or Path()))
            pending.replace(pending.with_name(opened.id))
        self.note_visit(visitor, opened.id)
        self._keep(opened)

    def is_owner(self, visitor: Visitor) -> bool:
        """Whether the browser has ever shown a key, which only the account that runs the server can read."""
        return os.path.exists(self._browsers / visitor.id / _OWNER)

    def make_owner(self, visitor: Visitor) -> None:
        with self._writing():
            (self._folder(self._browsers / visitor.id) / _OWNER).touch()

    def _project(self, name: str, project_id: str) -> Project:
        with self._writing():
            folder = self._folder(self.projects)
        slug = re.sub(r"[^a-z0-9]+", "-", name.lower())[:40].strip("-") or "project"
        return Project.open(folder / f"{slug}-{project_id}{PROJECT_SUFFIX}", new=True)

    def _keep(self, opened: Opened) -> Opened:
        with self._lock:
            self._open[opened.id] = kept = self._open.pop(opened.id, opened)
            for oldest in list(self._open)[:-_KEPT_OPEN]:
                del self._open[oldest]
        return kept

    def _folder(self, folder: Path) -> Path:
        """Other accounts may not look into it."""
        for each in (self.projects.parent, folder.parent, folder):
            each.mkdir(mode=0o700, parents=True, exist_ok=True)
        return folder

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise ProjectError(f"{self.projects.parent} cannot be written: {str(error.strerror).lower()}") from error

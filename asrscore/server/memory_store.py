"""Projects on a host: in memory alone, within a cap, and gone soon after their visitor."""

import gc
import math
import threading
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from time import monotonic

import msgspec

from asrscore.corpus import Corpus
from asrscore.errors import NoRoomError
from asrscore.project import Project, ProjectFile, State
from asrscore.server.opened import Opened
from asrscore.server.store import new_project_id
from asrscore.server.visitors import Visitor

# What a project comes to hold once every page has been visited, in bytes; docs/performance.md gives the measurements.
_PER_PROJECT = 2_000_000
_PER_TEXT_BYTE = 16
_PER_AUDIO_BYTE = 2
_PER_OUTPUT = 1_000
# While an upload is read it exists as the request's body, as text and as a table.
_PER_UPLOADED_BYTE = 4
_AT_HOME = "or run asrscore on your own machine"


@dataclass
class _Holdings:
    """One visitor's projects, latest last; a shared one is None."""

    left_at: float
    projects: dict[str, Opened | None] = field(default_factory=dict)
    open_tabs: int = 0


class MemoryStore:
    def __init__(self, cap_bytes: int, seconds_kept: float) -> None:
        self._cap, self.seconds_kept = cap_bytes, seconds_kept
        self._visitors: dict[str, _Holdings] = {}
        # Bytes by project id and kind, and by upload under way.
        self._claims: dict[Hashable, int] = {}
        self._lock = threading.RLock()

    def recent(self, visitor: Visitor) -> list[str]:
        return list(self._of(visitor).projects)[::-1]

    def note_visit(self, visitor: Visitor, project_id: str) -> None:
        with self._lock:
            projects = self._of(visitor).projects
            projects[project_id] = projects.pop(project_id, None)

    def file(self, visitor: Visitor, project_id: str) -> ProjectFile | None:
        opened = self.open(visitor, project_id)
        return opened.project.file if opened else None

    def open(self, visitor: Visitor, project_id: str) -> Opened | None:
        return self._of(visitor).projects.get(project_id)

    def create(self, visitor: Visitor, name: str, fill: Callable[[Project], object]) -> Opened:
        opened = Opened(new_project_id(), Project.in_memory(name))
        opened.project.admit = partial(self._admit, opened.id)
        with self._lock:
            self._claims[opened.id, "files"] = self._claims[opened.id, "scores"] = 0
        try:
            fill(opened.project)
        except BaseException:
            self._release(opened.id)
            raise
        with self._lock:
            self._of(visitor).projects[opened.id] = opened
        return opened

    def delete(self, visitor: Visitor, project_id: str) -> None:
        with self._lock:
            if self._of(visitor).projects.pop(project_id, None):
                self._release(project_id)

    @contextmanager
    def room(self) -> Iterator[Callable[[int], None]]:
        upload = object()
        try:
            yield lambda size: self._claim(upload, _PER_UPLOADED_BYTE * size)
        finally:
            with self._lock:
                self._claims.pop(upload, None)

    @contextmanager
    def presence(self, visitor: Visitor) -> Iterator[None]:
        """For as long as one of the visitor's tabs is connected."""
        with self._lock:
            holdings = self._of(visitor)
            holdings.open_tabs += 1
        try:
            yield
        finally:
            with self._lock:
                holdings.open_tabs -= 1
                holdings.left_at = monotonic()

    def sweep(self) -> None:
        """Forget the visitors who have been away too long."""
        with self._lock:
            had_projects = [self._forget_if_gone(visitor) for visitor in list(self._visitors)]
        if any(had_projects):
            gc.collect()

    def _of(self, visitor: Visitor) -> _Holdings:
        with self._lock:
            # Even if sweeping has stopped, nothing is handed out after its time.
            self._forget_if_gone(visitor.id)
            return self._visitors.setdefault(visitor.id, _Holdings(monotonic()))

    def _forget_if_gone(self, visitor: str) -> bool:
        holdings = self._visitors.get(visitor)
        if not holdings or holdings.open_tabs or monotonic() - holdings.left_at < self.seconds_kept:
            return False
        for project_id in self._visitors.pop(visitor).projects:
            self._release(project_id)
        return any(holdings.projects.values())

    def _release(self, project_id: str) -> None:
        with self._lock:
            for kind in ("files", "scores"):
                self._claims.pop((project_id, kind), None)

    def _admit(self, project_id: str, state: State, corpora: Sequence[Corpus]) -> None:
        stored = sum(each.size for each in state.inputs) + len(msgspec.json.encode(state))
        with self._lock:
            if (project_id, "files") not in self._claims:
                raise NoRoomError("the project is gone")
            audio = sum(batch.size for batch in state.audio)
            self._claim((project_id, "files"), _PER_PROJECT + _PER_TEXT_BYTE * stored + _PER_AUDIO_BYTE * audio)
            if corpora:
                # Parquet and Excel hold more text than bytes, and a sparse table more outputs than rows.
                columns = [corpus.references for corpus in corpora]
                columns += (run.transcripts for corpus in corpora for run in corpus.runs)
                letters = sum(sum(map(len, filter(None, column.texts))) for column in columns)
                outputs = sum(len(corpus.ids) * len(corpus.runs) for corpus in corpora)
                self._claim((project_id, "scores"), _PER_TEXT_BYTE * max(letters - stored, 0) + _PER_OUTPUT * outputs)
            elif not state.having("used"):
                self._claim((project_id, "scores"), 0)

    def _claim(self, holder: Hashable, size: int) -> None:
        with self._lock:
            held = self._claims.get(holder, 0)
            free = self._cap - sum(self._claims.values())
            if size - held > free:
                needed = f"this server has no room for it: it needs at least {math.ceil(size / 2**20):,} MB of memory"
                if size > self._cap:
                    raise NoRoomError(
                        f"{needed}, and the server has {self._cap // 2**20:,} MB. Try fewer files, {_AT_HOME}"
                    )
                raise NoRoomError(f"{needed}, and {(free + held) // 2**20:,} MB is free. Try again later, {_AT_HOME}")
            self._claims[holder] = size

"""One server's projects, and which of them a visitor may open."""

import secrets
import threading
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from asrscore.errors import InputError, unused_name
from asrscore.plan.options import Reading
from asrscore.present.view import View
from asrscore.project import Project, ProjectFile, State
from asrscore.server.disk_store import DiskStore
from asrscore.server.memory_store import MemoryStore
from asrscore.server.opened import Opened
from asrscore.server.start import Start
from asrscore.server.store import Store
from asrscore.server.visitors import Visitor
from asrscore.settings import Settings

DEMO_FOLDER = Path(__file__).parents[1] / "demo"
# The demo's first set, on which the manual's examples run; then its calls, key terms and facts about arms.
DEMO_SENTENCES = (DEMO_FOLDER / "manifest.jsonl", DEMO_FOLDER / "results.jsonl")
DEMO_OTHERS = (
    DEMO_FOLDER / "calls.jsonl",
    *sorted(DEMO_FOLDER.glob("calls-*.jsonl")),
    DEMO_FOLDER / "terms.csv",
    DEMO_FOLDER / "arms.csv",
)
DEMO_FILES = (*DEMO_SENTENCES, *DEMO_OTHERS)
# The ids of shared projects: the demo, an empty one, and the one that a host was started on.
DEMO, EMPTY, SHOWN = "demo", "new", "shown"


class NoSuchProjectError(InputError):
    """Gone, or someone else's. A visitor is not told which."""


class LockedError(InputError):
    """The server was started on the user's own project, and this browser has not shown the key."""


@dataclass(frozen=True)
class Listed:
    """A project in a visitor's list. `problem` says why it has no `state`."""

    id: str
    file: ProjectFile
    state: State | None
    problem: str = ""


class Site:
    """`disk` is None on a host. Even with one, a visitor who is not plainly local is served from `memory`."""

    def __init__(self, start: Start, memory: MemoryStore, disk: DiskStore | None) -> None:
        self.memory, self.disk = memory, disk
        # The key in the printed link can be used again. The one that is handed to a browser shows in process lists.
        self.key, self._single_use_keys = secrets.token_urlsafe(24), set[str]()
        self.overrides: dict[str, Any] = dict(start.overrides) if disk else {}
        self._shared = {EMPTY: Project.in_memory("A new project"), DEMO: _demo()}
        self._named: Opened | None = None
        self._granted: set[Visitor] = set()
        self._lock = threading.Lock()
        if disk:
            self._named = _named(start, disk)
        else:
            if start.project or start.files:
                self._shared[SHOWN] = _shown(start)
            for project in self._shared.values():
                project.save_settings(**start.overrides)

    def visitor(self, headers: Mapping[str, str], secret: str | None = None) -> Visitor | None:
        return Visitor.of(headers, hosted=self.disk is None, secret=secret)

    def store(self, visitor: Visitor) -> Store:
        return self.disk if self.disk and visitor.is_local else self.memory

    def single_use_key(self) -> str:
        key = secrets.token_urlsafe(24)
        self._single_use_keys.add(key)
        return key

    def unlock(self, visitor: Visitor, key: str) -> None:
        """A browser that shows a key is the user's, and may open what the command line names, now and later."""
        if self.disk and visitor.is_local and (key in self._single_use_keys or _same(key, self.key)):
            self._single_use_keys.discard(key)
            self.disk.make_owner(visitor)
            self._granted.discard(visitor)

    def home(self, visitor: Visitor | None) -> str:
        """The project of an address that names none: the one that this browser had open last."""
        self._grant_named(visitor)
        if self._named and not self._is_owner(visitor):
            raise LockedError("this server was started on a project that opens only through the link in its terminal")
        recent = self.store(visitor).recent(visitor) if visitor else []
        return next(iter(recent), SHOWN if SHOWN in self._shared else DEMO)

    def open(self, visitor: Visitor | None, project_id: str) -> Opened:
        self._grant_named(visitor)
        if project_id in self._shared:
            return Opened(project_id, self._shared[project_id], is_shared=True)
        if visitor and (opened := self.store(visitor).open(visitor, project_id)):
            return opened
        raise NoSuchProjectError("this project is gone, or it belongs to another browser")

    def note_visit(self, visitor: Visitor | None, opened: Opened) -> None:
        if visitor and opened.id != EMPTY:
            self.store(visitor).note_visit(visitor, opened.id)

    def settings(self, visitor: Visitor | None, state: State) -> Settings:
        """The project's, as the command line's options overrule them."""
        return replace(state.saved_settings, **self.overrides if self._is_owner(visitor) else {})

    def stop_overruling(self, visitor: Visitor | None, setting: str) -> None:
        """Once the user has edited a list in the app, the command line's no longer stands in for it."""
        if self._is_owner(visitor):
            self.overrides.pop(setting, None)

    def entry(self, visitor: Visitor | None, project_id: str, state: State) -> View:
        """The view that opens a project with its settings."""
        return View(project=project_id).with_settings(self.settings(visitor, state))

    def shared(self) -> list[Listed]:
        return [Listed(key, own.file, own.state()) for key, own in self._shared.items() if key != EMPTY]

    def listed(self, visitor: Visitor | None) -> list[Listed]:
        """The visitor's own projects, latest first."""
        if visitor is None:
            return []
        self._grant_named(visitor)
        store, found = self.store(visitor), []
        for project_id in store.recent(visitor):
            if file := store.file(visitor, project_id):
                try:
                    found.append(Listed(project_id, file, file.state()))
                except InputError as error:
                    found.append(Listed(project_id, file, None, error.problem))
        return found

    def create(self, visitor: Visitor | None, name: str, fill: Callable[[Project], object]) -> Opened:
        """A project of the visitor's, under a name that their others do not have."""
        if visitor is None:
            raise InputError(
                "this browser blocks the app's cookie, so it cannot keep a project; open the app in its own tab"
            )
        name = unused_name(name, {each.state.name for each in self.listed(visitor) if each.state})

        def filled(project: Project) -> None:
            fill(project)
            project.rename(name)

        return self.store(visitor).create(visitor, name, filled)

    def _is_owner(self, visitor: Visitor | None) -> bool:
        return bool(self.disk and visitor and visitor.is_local and self.disk.is_owner(visitor))

    def _grant_named(self, visitor: Visitor | None) -> None:
        with self._lock:
            if self.disk and self._named and visitor and visitor not in self._granted and self._is_owner(visitor):
                self.disk.grant(visitor, self._named)
                self._granted.add(visitor)


def _same(key: str, other: str) -> bool:
    return secrets.compare_digest(key.encode(errors="replace"), other.encode())


def _demo() -> Project:
    project = Project.in_memory("Demo")
    project.add(Reading().read(DEMO_SENTENCES, set_name="sentences", short_names=True), name="Demo")
    project.add(Reading().read(DEMO_OTHERS, short_names=True))
    project.mark_as_demo()
    return project


def _named(start: Start, disk: DiskStore) -> Opened | None:
    if start.project and start.audio_root:
        start.project.look_for_audio_in(start.audio_root)
    if start.project:
        return disk.named(start.project)
    return disk.of_files(start.files) if start.files else None


def _shown(start: Start) -> Project:
    """A copy in memory, so that nothing is written to the host's disk and no message names a path on it."""
    project = Project.in_memory("The project")
    if start.project:
        project.copy_from(start.project)
        project.settle()
        if start.audio_root:
            project.look_for_audio_in(start.audio_root)
    elif start.files:
        project.add(start.files, needs_outputs=True)
    return project

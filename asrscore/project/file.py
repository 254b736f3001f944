"""The project file: a SQLite database, on disk or in memory. docs/projects.md describes its format."""

import hashlib
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from asrscore.errors import InputError
from asrscore.project.state import Input, State
from asrscore.read.source import Source

FORMAT_VERSION = 1

_APPLICATION_ID = int.from_bytes(b"ASRS")
_SCHEMA = (
    "CREATE TABLE state (json TEXT NOT NULL, sha256 TEXT NOT NULL)",
    "CREATE TABLE source (input TEXT NOT NULL, name TEXT NOT NULL, data BLOB NOT NULL)",
    "CREATE INDEX source_by_input ON source (input)",
    "CREATE TABLE audio (batch TEXT NOT NULL, name TEXT NOT NULL, sha256 TEXT NOT NULL, data BLOB NOT NULL)",
    "CREATE UNIQUE INDEX audio_by_name ON audio (batch, name)",
)
_SECONDS_TO_WAIT_FOR_A_WRITER = 60
_NOT_A_PROJECT = "it is not an asrscore project"
_DAMAGED = "the project is damaged"
# By the start of SQLite's name for the error.
_CAUSES = {
    "SQLITE_NOTADB": _NOT_A_PROJECT,
    "SQLITE_FULL": "the disk is full, so the change was not saved",
    "SQLITE_IOERR": "the disk failed or is full, so nothing was changed",
    "SQLITE_READONLY": "it or its folder is read-only, so the change was not saved",
    "SQLITE_BUSY": "another program keeps it locked; try again",
    "SQLITE_CANTOPEN": "it cannot be opened; check that its folder exists and that you may use it",
    "SQLITE_TOOBIG": "it cannot hold a file of more than 1 GB; split that file",
}


class ProjectError(InputError):
    """The project file cannot be read or written. It is as it was."""


def size_of(sources: Iterable[Source]) -> int:
    return sum(len(source.data) for source in sources)


def checksum(sources: Iterable[Source]) -> str:
    sha = hashlib.sha256()
    for source in sources:
        sha.update(f"{source.name}\0{len(source.data)}\0".encode())
        sha.update(source.data)
    return sha.hexdigest()


def sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


class ProjectFile:
    """A change is one transaction, so a kill or a full disk leaves the file as it was before that change.

    `name` is what messages call it. With no `path` it lives in memory. A file that is `new` need not exist yet, and
    is created by the first change.
    """

    def __init__(self, name: str, path: Path | None = None, *, new: bool = False) -> None:
        self.name, self.path, self._new = name, path, new or path is None
        self._lock = threading.RLock()
        self._memory = None if path else _connect(":memory:")

    @classmethod
    def open(cls, path: Path, *, new: bool = False) -> ProjectFile:
        file = cls(str(path), path.resolve(), new=new)
        file.check()
        return file

    @classmethod
    def of_bytes(cls, name: str, data: bytes) -> ProjectFile:
        file = cls(name)
        file._new = False
        if not data:
            raise file._error(_NOT_A_PROJECT)
        with file._connection() as database:
            database.deserialize(data)
        file.check()
        return file

    def to_bytes(self) -> bytes:
        with self._connection() as database:
            return database.serialize()

    def check(self) -> None:
        """Refuse a file that is not a whole project of a known version."""
        if self._is_unwritten():
            return
        with self._transaction() as database:
            self._state(database)
            if database.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise self._error(_DAMAGED)

    def state(self) -> State:
        if self._is_unwritten():
            return State()
        with self._transaction() as database:
            return self._state(database)

    def sources(self, of: Input) -> list[Source]:
        query = "SELECT CAST(name AS TEXT), CAST(data AS BLOB) FROM source WHERE input = ? ORDER BY rowid"
        with self._transaction() as database:
            rows = database.execute(query, [of.id]).fetchall()
        sources = [Source(name, data) for name, data in rows]
        if not sources or checksum(sources) != of.checksum or size_of(sources) != of.size:
            raise self._error(f"{_DAMAGED}: its copy of {of.name} is not as it was saved")
        return sources

    def audio_index(self, batch: str) -> dict[str, str]:
        """The SHA-256 of each of a batch's files, by name."""
        with self._transaction() as database:
            return dict(database.execute("SELECT CAST(name AS TEXT), sha256 FROM audio WHERE batch = ?", [batch]))

    def audio(self, batch: str, name: str) -> Source:
        query = "SELECT sha256, CAST(data AS BLOB) FROM audio WHERE batch = ? AND name = ?"
        with self._transaction() as database:
            row = database.execute(query, [batch, name]).fetchone()
        if not row or row[0] != sha256(row[1]):
            raise self._error(f"{_DAMAGED}: its copy of {name} is not as it was saved")
        return Source(name, row[1])

    def audio_bytes(self, batch: str, name: str, start: int, most: int) -> tuple[bytes, int]:
        """At most so many bytes of an audio file from `start`, and the file's size. The rest is not read."""
        with self._transaction() as database:
            row = database.execute("SELECT rowid FROM audio WHERE batch = ? AND name = ?", [batch, name]).fetchone()
            if not row:
                raise self._error(f"{_DAMAGED}: its copy of {name} is gone")
            with database.blobopen("audio", "data", row[0], readonly=True) as blob:
                blob.seek(min(start, len(blob)))
                return blob.read(most), len(blob)

    def commit(self, before: State, after: State, sources: Mapping[str, Sequence[Source]]) -> bool:
        """Store `after`, with the sources of its new inputs and batches of audio, by their ids.

        If the file no longer holds `before`, store nothing.
        """
        with self._transaction(write=True) as database:
            if self._state(database) != before:
                return False
            if _is_blank(database):
                database.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
                database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
                for statement in _SCHEMA:
                    database.execute(statement)
            _store_sources(database, before, after, sources)
            _store_audio(database, before, after, sources)
            document = msgspec.json.encode(after)
            database.execute("DELETE FROM state")
            database.execute("INSERT INTO state VALUES (?, ?)", [document.decode(), sha256(document)])
        if self.path is not None:
            # From now on, a file that is missing or empty has been lost.
            self._new = False
        return True

    def _is_unwritten(self) -> bool:
        return self._new and self.path is not None and not self.path.exists()

    def _state(self, database: sqlite3.Connection) -> State:
        if self._new and _is_blank(database):
            return State()
        if database.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
            raise self._error(_NOT_A_PROJECT)
        (version,) = database.execute("PRAGMA user_version").fetchone()
        if version > FORMAT_VERSION:
            raise self._error(
                f"its format is version {version}, and this asrscore reads up to version {FORMAT_VERSION}; "
                "upgrade asrscore to open it"
            )
        # A view or a trigger in a file from elsewhere must never run.
        if {statement for (statement,) in database.execute("SELECT sql FROM sqlite_master")} != set(_SCHEMA):
            raise self._error(f"{_DAMAGED}: its tables are not those of a project")
        rows = database.execute("SELECT CAST(json AS BLOB), sha256 FROM state").fetchall()
        if len(rows) != 1 or sha256(rows[0][0]) != rows[0][1]:
            raise self._error(f"{_DAMAGED}: its settings are not as they were saved")
        try:
            state = msgspec.json.decode(rows[0][0], type=State)
            state.saved_settings  # noqa: B018 (reading them validates them)
        except (msgspec.DecodeError, RecursionError) as error:
            raise self._error(f"{_DAMAGED}: {error}") from error
        return state

    @contextmanager
    def _connection(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            if self._memory:
                with self._lock:
                    yield self._memory
            elif self.path:
                if not self._new and not self.path.is_file():
                    raise self._error("no such project")
                # Reading opens it for writing too, where allowed, so that a killed writer's change is rolled back.
                mode = "rwc" if write and self._new else "rw"
                with closing(_connect(f"{self.path.as_uri()}?mode={mode}")) as database:
                    yield database
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorname", "")
            raise self._error(next((_CAUSES[key] for key in _CAUSES if code.startswith(key)), _DAMAGED)) from error
        except UnicodeError as error:
            raise self._error(_DAMAGED) from error
        except OSError as error:
            raise self._error(str(error.strerror).lower()) from error

    @contextmanager
    def _transaction(self, *, write: bool = False) -> Iterator[sqlite3.Connection]:
        with self._connection(write=write) as database:
            if write and _is_blank(database):
                # The file then shrinks when something is erased.
                database.execute("PRAGMA auto_vacuum = FULL")
            database.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with database:
                yield database

    def _error(self, cause: str) -> ProjectError:
        return ProjectError(f"{self.name}: {cause}")


def _store_sources(
    database: sqlite3.Connection, before: State, after: State, sources: Mapping[str, Sequence[Source]]
) -> None:
    old, new = {each.id for each in before.inputs}, {each.id for each in after.inputs}
    database.executemany("DELETE FROM source WHERE input = ?", [[gone] for gone in old - new])
    rows = ((added, own.name, own.data) for added in sorted(new - old) for own in sources[added])
    database.executemany("INSERT INTO source VALUES (?, ?, ?)", rows)


def _store_audio(
    database: sqlite3.Connection, before: State, after: State, sources: Mapping[str, Sequence[Source]]
) -> None:
    old, new = {batch.id for batch in before.audio}, {batch.id for batch in after.audio}
    database.executemany("DELETE FROM audio WHERE batch = ?", [[gone] for gone in old - new])
    rows = ((added, own.name, sha256(own.data), own.data) for added in sorted(new - old) for own in sources[added])
    database.executemany("INSERT INTO audio VALUES (?, ?, ?, ?)", rows)


def _is_blank(database: sqlite3.Connection) -> bool:
    return not database.execute("SELECT 1 FROM sqlite_master").fetchone()


def _connect(address: str) -> sqlite3.Connection:
    database = sqlite3.connect(
        address, timeout=_SECONDS_TO_WAIT_FOR_A_WRITER, isolation_level=None, check_same_thread=False, uri=True
    )
    for pragma in ("trusted_schema = OFF", "temp_store = MEMORY", "secure_delete = ON", "synchronous = EXTRA"):
        database.execute(f"PRAGMA {pragma}")
    return database

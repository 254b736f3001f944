"""A project's state to its tables and its corpus."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path

import msgspec

from asrscore.cache import Cache
from asrscore.corpus import Corpus, Run, join
from asrscore.errors import InputError, quoted, unused_name
from asrscore.plan import PlannedTable, plan_tables
from asrscore.project.file import ProjectFile
from asrscore.project.state import Input, State
from asrscore.read.formats import read_file
from asrscore.read.source import Source
from asrscore.read.table import Table, merge

_TABLES = 10_000
# Those of the state on file, and of the change being tried.
_CORPORA = 2


class Reader:
    """Reads each stored file once, and joins the files again only when they or their plans change."""

    def __init__(self, file: ProjectFile, cache: Cache) -> None:
        self._file, self._cache = file, cache
        self._unsaved: dict[str, Table] = {}

    @contextmanager
    def about_to_store(self, tables: Mapping[str, Table]) -> Iterator[None]:
        """While a change is tried, its new inputs are read from these tables, which are by input id."""
        self._unsaved.update(tables)
        try:
            yield
            for input_id, table in tables.items():
                self._cache.get("table", (input_id, None), partial(replace, table), keep=_TABLES)
        finally:
            for input_id in tables:
                del self._unsaved[input_id]

    def table(self, of: Input) -> Table:
        if of.id in self._unsaved:
            read = self._unsaved[of.id]
            read = _read(of, read.sources) if of.read_as else read
        else:
            read = self._cache.get(
                "table", (of.id, of.read_as), lambda: _read(of, self._file.sources(of)), keep=_TABLES
            )
        folders = tuple(map(self.folder, of.folders))
        return replace(read, name=of.name, stem=of.stem, notices=of.notices, optional=of.optional, folders=folders)

    def folder(self, stored: str) -> Path:
        return self._file.path.parent / stored if self._file.path else Path(stored)

    def stored(self, folder: Path) -> str:
        """A folder beside or below the project is stored relative to it, so that the two can move together."""
        folder = folder.resolve()
        if self._file.path and folder.is_relative_to(self._file.path.parent):
            return folder.relative_to(self._file.path.parent).as_posix()
        return os.fspath(folder)

    def planned(self, inputs: Sequence[Input]) -> list[PlannedTable]:
        tables = list(map(self.table, inputs))
        planned = plan_tables(tables, [each.chosen for each in inputs], [each.plan for each in inputs])
        return [
            replace(own, addition=each.addition, arm_ids=each.arm_ids)
            for own, each in zip(planned, inputs, strict=True)
        ]

    def corpus(self, state: State) -> Corpus:
        used = state.having("used")
        if not used:
            raise InputError.at(
                self._file.name, None, f"there is nothing to score: {state.problem or 'it has no files'}"
            )
        waiting = [each.name for each in state.having("waiting")]

        def named() -> Corpus:
            joined = self._cache.get(
                "joined", msgspec.json.encode(used), lambda: join(self.planned(used)), keep=_CORPORA
            )
            notices = list(joined.notices)
            if waiting:
                notices.append(f"left out {quoted(waiting)}, which cannot be scored yet")
            runs = _arranged(joined.runs, state, notices)
            return replace(joined, name="demo" if state.is_demo else joined.name, runs=runs, notices=tuple(notices))

        return self._cache.get("corpus", msgspec.json.encode([used, state.arms, waiting]), named, keep=_CORPORA)


def _read(of: Input, sources: Sequence[Source]) -> Table:
    tables = [read_file(source, of.read_as) for source in sources]
    return tables[0] if len(tables) == 1 and tables[0].shape != "files" else merge(of.name, of.stem, tables)


def _arranged(joined: Sequence[Run], state: State, notices: list[str]) -> tuple[Run, ...]:
    """The runs under their arms' names, with those that replace or fill another merged into it."""
    runs = {run.id: run for run in joined}
    names: list[str] = []
    for arm in state.live_arms:
        if arm.id in runs:
            names.append(unused_name(arm.name, names))
            runs[arm.id] = replace(runs[arm.id], name=names[-1], hidden=arm.hidden)
    merges: dict[str, list[str]] = {}
    for arm in state.merged_arms:
        if arm.id in runs and arm.namesake in runs:
            earlier, later = runs[arm.namesake], runs.pop(arm.id)
            if arm.merge == "replace":
                runs[earlier.id] = replace(later, id=earlier.id, name=earlier.name, hidden=earlier.hidden)
                merges[earlier.name] = [f"{state.file_of(arm)} replaces its earlier outputs"]
            else:
                runs[earlier.id] = earlier.filled_from(later)
                gaps = runs[earlier.id].answered.sum() - earlier.answered.sum()
                merges.setdefault(earlier.name, []).append(f"{state.file_of(arm)} fills {gaps:,} of its gaps")
    notices += (f"{name}: {merge}" for name, own in merges.items() for merge in own)
    if all(run.hidden for run in runs.values()):
        return tuple(replace(run, hidden=False) for run in runs.values())
    return tuple(runs.values())

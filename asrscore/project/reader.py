"""A project's state to its tables, its sets' corpora and their audio."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from asrscore import limits
from asrscore.cache import Cache
from asrscore.corpus import Corpus, Run, join
from asrscore.corpus.audio import Audio, Upload, match_audio
from asrscore.corpus.build import chosen_set
from asrscore.corpus.review import Review
from asrscore.errors import InputError, counted, quoted, unused_name
from asrscore.plan import Plan, PlannedTable, Planning, plan_tables
from asrscore.plan.layout import LAYOUT, layout_of, read_files
from asrscore.project.file import ProjectFile
from asrscore.project.state import Arm, AudioBatch, Input, State
from asrscore.review.applying import with_reviews

_TABLES = 10_000
# The state on file, and the change being tried.
_STATES = 2


class Reader:
    """Reads each stored file once, and joins the files again only when they or their plans change."""

    def __init__(self, file: ProjectFile, cache: Cache) -> None:
        self._file, self._cache = file, cache
        self._unsaved: dict[str, PlannedTable] = {}

    @contextmanager
    def about_to_store(self, tables: Mapping[str, PlannedTable]) -> Iterator[None]:
        """While a change is tried, its new inputs are read from these tables, which are by input id."""
        self._unsaved.update(tables)
        try:
            yield
            for input_id, read in tables.items():
                self._keep(input_id, read.plan, read)
                self._keep(input_id, Input.as_found(read).overruled_by(read.plan.choices()), read)
        finally:
            for input_id in tables:
                del self._unsaved[input_id]

    def _keep(self, input_id: str, plan: Plan, read: PlannedTable) -> PlannedTable:
        return self._cache.get("table", (input_id, layout_of(plan)), lambda: read, keep=_TABLES)

    def _read(self, of: Input, wanted: Plan) -> PlannedTable:
        if unsaved := self._unsaved.get(of.id):
            pairs = zip(layout_of(wanted), layout_of(unsaved.plan), strict=True)
            if all(asked in ("", found) for asked, found in pairs):
                return unsaved
            return read_files(of.name, of.stem, unsaved.table.sources, wanted)

        def read() -> PlannedTable:
            found = read_files(of.name, of.stem, self._file.sources(of), wanted)
            return self._keep(of.id, found.plan, found)

        return self._cache.get("table", (of.id, layout_of(wanted)), read, keep=_TABLES)

    def table(self, of: Input) -> PlannedTable:
        """With its settled plan, or else with what the user chose and what reading it decided."""
        plan = of.plan or of.found.overruled_by(of.chosen)
        read = self._read(of, plan)
        layout: dict[str, Any] = {name: getattr(read.plan, name) for name in LAYOUT}
        layout = {name: decision and (getattr(plan, name) or decision) for name, decision in layout.items()}
        return PlannedTable(
            replace(read.table, name=of.name, stem=of.stem, folders=tuple(map(self.folder, of.folders))),
            of.plan or replace(plan, **layout),
            is_settled=of.plan is not None,
            is_optional=of.is_optional,
            is_first=of.is_first,
            skipped=of.skipped,
            addition=of.addition,
            arm_ids=of.arm_ids,
        )

    def folder(self, stored: str) -> Path:
        return self._file.path.parent / stored if self._file.path else Path(stored)

    def stored(self, folder: Path) -> str:
        """A folder beside or below the project is stored relative to it, so that the two can move together."""
        folder = folder.resolve()
        if self._file.path and folder.is_relative_to(self._file.path.parent):
            return folder.relative_to(self._file.path.parent).as_posix()
        return os.fspath(folder)

    def planning(self, inputs: Sequence[Input]) -> Planning:
        key = msgspec.json.encode(inputs)
        return self._cache.get("planning", key, lambda: plan_tables(list(map(self.table, inputs))), keep=_STATES)

    def corpus(self, state: State, set_name: str = "") -> Corpus:
        """That set's, or the first's."""
        used, sets = state.having("used"), state.sets
        if not sets:
            cause = f"there is nothing to score: {state.problem or 'it has no files'}"
            raise InputError.at(self._file.name, None, cause)
        set_name, keep = chosen_set(sets, set_name or sets[0]), _STATES * len(sets)
        waiting = [each.name for each in state.having("waiting")]

        def named() -> Corpus:
            key = msgspec.json.encode([used, set_name])
            joined = self._cache.get("joined", key, lambda: join(self.planning(used), set_name), keep=keep)
            notices = list(joined.notices)
            if waiting:
                notices.append(f"left out {quoted(waiting)}, which cannot be scored yet")
            runs = _arranged(joined.runs, state, notices)
            all_arms = tuple(dict.fromkeys([*(arm.name for arm in state.live_arms), *(run.name for run in runs)]))
            return replace(
                joined,
                runs=runs,
                notices=tuple(notices),
                all_arms=all_arms,
                project_name=state.name,
                is_demo=state.is_demo,
            )

        key = msgspec.json.encode([used, set_name, state.arms, waiting, state.name, state.is_demo])
        loaded, reviews = self._cache.get("corpus", key, named, keep=keep), state.reviews_of(set_name)
        if not reviews:
            return loaded
        reviewed = partial(_reviewed, loaded, reviews, self._cache)
        return self._cache.get("reviewed", (loaded, msgspec.json.encode(reviews)), reviewed, keep=keep)

    def audio(self, corpus: Corpus, batches: Sequence[AudioBatch]) -> Audio:
        def matched() -> Audio:
            uploads = [[Upload(batch.id, name) for name in self._file.audio_index(batch.id)] for batch in batches]
            return match_audio(corpus.as_loaded, *uploads)

        key = (corpus.as_loaded, *(batch.id for batch in batches))
        return self._cache.get("audio", key, matched, keep=limits.SETS)


def _reviewed(loaded: Corpus, by_id: Mapping[str, Review], cache: Cache) -> Corpus:
    reviews = {at: by_id[utterance] for at, utterance in enumerate(loaded.ids) if utterance in by_id}
    if len(reviews) == len(by_id):
        return with_reviews(loaded, reviews, cache=cache)
    gone = sorted(by_id.keys() - set(loaded.ids))
    unused = f"the corrections and notes of {counted(len(gone), 'utterance')} that the references now lack"
    return with_reviews(loaded, reviews, f"left out {unused} ({quoted(gone)})", cache=cache)


def _as_arm(run: Run, arm: Arm, name: str) -> Run:
    return replace(run, id=arm.id, name=name, hidden=arm.hidden, facts=arm.facts)


def _arranged(joined: Sequence[Run], state: State, notices: list[str]) -> tuple[Run, ...]:
    """The runs under their arms' names, with those that replace or fill another merged into it."""
    runs = {run.id: run for run in joined}
    names: list[str] = []
    for arm in state.live_arms:
        if arm.id in runs:
            names.append(unused_name(arm.name, names))
            runs[arm.id] = _as_arm(runs[arm.id], arm, names[-1])
    merges: dict[str, list[str]] = {}
    for arm in state.merged_arms:
        if arm.id in runs and arm.namesake not in runs:
            # The earlier run lacks this set.
            namesake, later = next(each for each in state.arms if each.id == arm.namesake), runs.pop(arm.id)
            runs[namesake.id] = _as_arm(later, namesake, namesake.name)
        elif arm.id in runs and arm.namesake:
            earlier, later = runs[arm.namesake], runs.pop(arm.id)
            if arm.merge == "replace":
                runs[earlier.id] = replace(
                    later, id=earlier.id, name=earlier.name, hidden=earlier.hidden, facts=earlier.facts
                )
                merges[earlier.name] = [f"{state.file_of(arm)} replaces its earlier outputs"]
            else:
                runs[earlier.id] = earlier.filled_from(later)
                gaps = runs[earlier.id].answered.sum() - earlier.answered.sum()
                merges.setdefault(earlier.name, []).append(f"{state.file_of(arm)} fills {gaps:,} of its gaps")
    notices += (f"{name}: {merge}" for name, own in merges.items() for merge in own)
    if all(run.hidden for run in runs.values()):
        return tuple(replace(run, hidden=False) for run in runs.values())
    return tuple(runs.values())

"""A project, and the changes that a user can make to it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from asrscore.corpus import Corpus
from asrscore.corpus.audio import AudioFinder, Clip
from asrscore.errors import InputError, NoOutputsError
from asrscore.plan import Plan
from asrscore.plan.files import Given
from asrscore.plan.model import CHOSEN
from asrscore.project import settling
from asrscore.project.addition import Addition
from asrscore.project.file import ProjectFile, size_of
from asrscore.project.reader import Reader
from asrscore.project.state import Input, Merge, ReadAs, State
from asrscore.scoring import Progress, Scorer
from asrscore.scoring.blocks import blocks_of


class Project:
    """The file is the only truth: each change starts from what it holds now, and is on file when the call returns.

    So two tabs, or a command beside an open app, cannot undo each other's work.
    """

    def __init__(self, file: ProjectFile) -> None:
        self.file, self.scorer = file, Scorer()
        self.reader = Reader(file, self.scorer.cache)
        # Told of each state before it is scored or stored, with its corpus if it has one. It may refuse by raising.
        self.admit: Callable[[State, Corpus | None], object] = lambda state, corpus: None

    @classmethod
    def open(cls, path: Path, *, new: bool = False) -> "Project":
        return cls(ProjectFile.open(path, new=new))

    @classmethod
    def in_memory(cls, name: str) -> "Project":
        return cls(ProjectFile(name))

    def state(self) -> State:
        return self.file.state()

    def corpus(self, state: State | None = None) -> Corpus:
        return self.reader.corpus(state or self.state())

    def state_when_settled(self) -> State:
        """With the files in use that were saved but not yet tried, as after a kill. Nothing is written."""
        state = self.state()
        return settling.using_what_fits(state, self.reader, lambda state: state) if state.is_untried else state

    def audio_finder(self, state: State) -> AudioFinder:
        corpus = self.corpus(state)
        return self.scorer.cache.get(
            "audio", (corpus, state.audio_size), lambda: AudioFinder(corpus, self.file.audio_index())
        )

    def audio(self, clip: Clip) -> bytes:
        return clip.file.read_bytes() if isinstance(clip.file, Path) else self.file.audio(clip.file).data

    def copy_from(self, other: "Project", *, keep_folders: bool = True, keep_removed: bool = True) -> None:
        """Fill this empty project. Without `keep_folders`, it names no path on any machine."""
        state, inputs = other.state(), []
        for each in state.inputs if keep_removed else state.having("used", "waiting"):
            folders = (self.reader.stored(other.reader.folder(folder)) for folder in each.folders if keep_folders)
            inputs.append(replace(each, folders=tuple(folders)))
        audio = [other.file.audio(name) for name in other.file.audio_index()]
        copied = _without_spare_arms(replace(state, inputs=tuple(inputs), audio_size=size_of(audio)))
        self.admit(copied, None)
        self.file.commit(State(), copied, {each.id: other.file.sources(each) for each in inputs}, audio)
        self.scorer = other.scorer.copy()
        self.reader = Reader(self.file, self.scorer.cache)

    def add(
        self,
        given: Given,
        *,
        name: str = "",
        merge: Merge = "undecided",
        needs_outputs: bool = False,
        progress: Progress | None = None,
        **settings: Any,
    ) -> list[str]:
        """Add files and save settings, or refuse and change nothing. Returns notices.

        `name` is for a project that has none yet. References may come before any outputs, unless `needs_outputs`.
        """

        def finish(addition: Addition) -> State:
            before, state = addition.before, addition.state
            if not state.inputs:
                raise InputError("name at least one file")
            state = _with_settings(replace(state, name=before.name or name or state.name), settings)
            check = partial(self._checked, before, progress, settings)
            try:
                state = settling.using_all(state, self.reader, check)
            except InputError as error:
                if isinstance(error, NoOutputsError) and not needs_outputs:
                    addition.notices.append(f"{error.problem} yet")
                    return replace(state, problem=error.problem)
                # What was already waiting need not stop the rest.
                waited = {each.id for each in before.having("waiting")}
                state = settling.using_what_fits(state, self.reader, check) if waited else state
                if not (waited and state.having("used") and waited >= {each.id for each in state.having("waiting")}):
                    raise
            return addition.with_later_runs(state, merge)

        return self._take(given, finish)

    def receive(self, given: Given) -> list[str]:
        """Store files at once, to wait for `settle`. Returns notices."""
        return self._take(given, lambda addition: addition.state)

    def settle(self, progress: Progress | None = None) -> None:
        """Bring into use the waiting files that can be scored."""
        self._edit(lambda state: state, progress)

    def remove(self, input_id: str) -> None:
        self._edit_input(input_id, lambda state, each: state.with_inputs([replace(each, status="removed")]))

    def restore(self, input_id: str) -> None:
        def restored(state: State, each: Input) -> State:
            return state.with_inputs([replace(each, status="waiting")]) if each.status == "removed" else state

        self._edit_input(input_id, restored)

    def erase(self, input_ids: Collection[str]) -> None:
        """Delete files that are not in use, for good."""

        def erased(state: State) -> State:
            kept = (each for each in state.inputs if each.status == "used" or each.id not in input_ids)
            return _without_spare_arms(replace(state, inputs=tuple(kept)))

        self._edit(erased)
        self.scorer.cache.clear()

    def correct(self, input_id: str, chosen: Plan, read_as: ReadAs | None = None) -> None:
        """Say how a file is to be read."""

        def corrected(state: State, each: Input) -> State:
            earlier = each.plan or Plan()
            # The name that its arm was given may have depended on the files beside it.
            guessed_arm = earlier.arm if earlier.arm and earlier.arm.why != CHOSEN else None
            choices = replace(chosen, arm=chosen.arm or guessed_arm)
            changed = replace(each, chosen=choices, plan=None, status="waiting", read_as=read_as or each.read_as)
            # A file that cannot be read that way is refused, and not left waiting.
            self.reader.table(changed)
            if chosen.role and earlier.role and chosen.role.value != earlier.role.value:
                # The roles of the files that came with it were guessed from its old one.
                together = (other for other in state.having("used", "waiting") if other.addition == each.addition)
                state = state.with_inputs(replace(other, plan=None, status="waiting") for other in together)
            return state.with_inputs([changed])

        self._edit_input(input_id, corrected)

    def arrange(self, names: Mapping[str, str], hidden: Mapping[str, bool]) -> None:
        """Rename, hide and show arms, by id."""

        def arranged(state: State) -> State:
            state = state.with_arms(
                replace(arm, name=names.get(arm.id, arm.name), hidden=hidden.get(arm.id, arm.hidden))
                for arm in state.arms
            )
            live = state.live_arms
            if len({arm.name for arm in live}) < len(live):
                raise InputError("two arms cannot have the same name")
            on_show = {run.id for run in self.corpus(state).runs}
            if all(arm.hidden for arm in live if arm.id in on_show):
                raise InputError("at least one arm must stay on show")
            return state

        self._change(arranged)

    def merge_arm(self, arm_id: str, merge: Merge) -> None:
        """Decide what a later run does to the arm whose name it came with. Both runs stay on file."""
        self._change(lambda state: state.with_arms(replace(arm, merge=merge) for arm in state.arms if arm.id == arm_id))

    def rename(self, name: str) -> None:
        self._change(lambda state: replace(state, name=name))

    def mark_as_demo(self) -> None:
        self._change(lambda state: replace(state, is_demo=True))

    def save_settings(self, **settings: Any) -> None:
        self._change(lambda state: _with_settings(state, settings))

    def edit_list(self, setting: str, shown: Sequence[object], edited: Sequence[object]) -> None:
        """Save the edit of a list as it was `shown`, keeping what was added to it elsewhere since."""

        def merged(state: State) -> State:
            known = {*shown, *edited}
            added_since = [entry for entry in getattr(state.saved_settings, setting) if entry not in known]
            return _with_settings(state, {setting: (*edited, *added_since)})

        self._change(merged)

    def look_for_audio_in(self, folder: Path) -> None:
        def changed(state: State) -> State:
            first = self.reader.stored(folder)
            return state.with_inputs(
                replace(each, folders=tuple(dict.fromkeys([first, *each.folders]))) for each in state.inputs
            )

        self._change(changed)

    def _change(self, change: Callable[[State], State]) -> None:
        """If the file changed while this change was worked out, it is worked out again."""
        while True:
            before = self.state()
            after = change(before)
            if after == before:
                return
            self.admit(after, None)
            if self.file.commit(before, after, {}):
                return

    def _edit(self, edit: Callable[[State], State], progress: Progress | None = None) -> None:
        """A change after which other files may fit, or no longer fit."""
        self._change(
            lambda state: settling.using_what_fits(
                edit(state), self.reader, partial(self._checked, state, progress, {})
            )
        )

    def _edit_input(self, input_id: str, edit: Callable[[State, Input], State]) -> None:
        def edited(state: State) -> State:
            for each in state.inputs:
                if each.id == input_id:
                    return edit(state, each)
            raise InputError("that file has been erased from the project")

        self._edit(edited)

    def _checked(self, before: State, progress: Progress | None, asked: Mapping[str, Any], state: State) -> State:
        """Score the arms that are new since `before`, or all under settings that were just `asked` for."""
        corpus = self.corpus(state)
        self.admit(state, corpus)
        if "block" not in asked:
            try:
                blocks_of(corpus, state.saved_settings.block)
            except InputError:
                # Its field went with a file.
                state = _with_settings(state, {"block": "auto"})
        scored = set() if asked else {arm.id for arm in before.live_arms}
        if new := [run.name for run in corpus.runs if run.id not in scored]:
            self.scorer.score(corpus, state.saved_settings, new, progress)
        return state

    def _take(self, given: Given, finish: Callable[[Addition], State]) -> list[str]:
        """As `_change`, with files to store."""
        while True:
            addition = Addition(self.state(), given, self.file, self.reader)
            sources = {input_id: table.sources for input_id, table in addition.tables.items()}
            with self.reader.about_to_store(addition.tables):
                after = finish(addition)
                self.admit(after, None)
                if self.file.commit(addition.before, after, sources, addition.audio):
                    return addition.notices


def _with_settings(state: State, settings: Mapping[str, Any]) -> State:
    changed = replace(state.saved_settings, **settings).changed()
    return replace(state, settings=msgspec.json.decode(msgspec.json.encode(changed)))


def _without_spare_arms(state: State) -> State:
    held = {arm for each in state.inputs for arm in each.arm_ids.values()}
    return replace(state, arms=tuple(arm for arm in state.arms if arm.id in held))

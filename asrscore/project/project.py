"""A project, and the changes that a user can make to it."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from asrscore.corpus import Corpus
from asrscore.corpus.audio import Audio
from asrscore.errors import InputError, NoOutputsError, root_causes
from asrscore.plan import Plan
from asrscore.plan.files import Given
from asrscore.project import replacements, replanning, settling
from asrscore.project.addition import Addition
from asrscore.project.file import ProjectFile
from asrscore.project.reader import Reader
from asrscore.project.reviewer import Reviewer
from asrscore.project.state import Input, Merge, State
from asrscore.read.source import Source
from asrscore.scoring import Progress, Scorer
from asrscore.scoring.scorer import with_its_metric


class Project:
    """The file is the only truth: each change starts from what it holds now, and is on file when the call returns.

    So two tabs, or a command beside an open app, cannot undo each other's work.
    """

    def __init__(self, file: ProjectFile) -> None:
        self.file, self.scorer = file, Scorer()
        self.reader = Reader(file, self.scorer.cache)
        # Told of each state before it is scored or stored, with its sets' corpora if they are known.
        # It may refuse by raising.
        self.admit: Callable[[State, Sequence[Corpus]], object] = lambda state, corpora: None

    @classmethod
    def open(cls, path: Path, *, new: bool = False) -> Project:
        return cls(ProjectFile.open(path, new=new))

    @classmethod
    def in_memory(cls, name: str) -> Project:
        return cls(ProjectFile(name))

    def state(self) -> State:
        return self.file.state()

    def corpus(self, state: State | None = None, set_name: str = "") -> Corpus:
        """The corpus of a set, by default the first, in that state or else the one on file."""
        return self.reader.corpus(state or self.state(), set_name)

    def corpora(self, state: State) -> list[Corpus]:
        return [self.corpus(state, name) for name in state.sets]

    def state_when_settled(self) -> State:
        """The state as `settle` would leave it, for reading a project that was killed before that."""
        state = self.state()
        return settling.settled(state, self.reader, lambda state: state)[0] if state.is_untried else state

    def audio(self, state: State, set_name: str = "") -> Audio:
        return self.reader.audio(self.corpus(state, set_name), state.audio_in_use(set_name or state.sets[0]))

    def copy_from(self, other: Project, *, keep_folders: bool = True, keep_removed: bool = True) -> None:
        """Fill this empty project. Without `keep_folders`, it names no path on any machine.

        Without `keep_removed`, it holds no removed file, and no step to undo, since one may hold a deleted note.
        """
        state = other.state()
        if not keep_removed:
            state = replanning.erased(
                replace(state, history=()),
                {each.id for each in state.having("removed")} | {each.id for each in state.audio},
            )
        inputs = []
        for each in state.inputs:
            folders = (self.reader.stored(other.reader.folder(folder)) for folder in each.folders if keep_folders)
            inputs.append(replace(each, folders=tuple(folders)))
        copied = replace(state, inputs=tuple(inputs))
        self.admit(copied, ())
        sources = {each.id: other.file.sources(each) for each in inputs}
        for batch in state.audio:
            sources[batch.id] = [other.file.audio(batch.id, name) for name in other.file.audio_index(batch.id)]
        self.file.commit(State(), copied, sources)
        self.scorer = other.scorer.copy()
        self.reader = Reader(self.file, self.scorer.cache)

    def add(
        self,
        given: Given,
        *,
        name: str = "",
        merge: Merge = "undecided",
        needs_outputs: bool = False,
        corrections: Source | None = None,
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
            state = replace(state, name=before.name or name or state.name).with_settings(settings)
            state, problems = settling.settled(state, self.reader, partial(self._checked, before, progress, settings))
            # What was already waiting need not stop the rest.
            waited = {each.id for each in before.having("waiting")} if state.sets else set()
            errors = root_causes(error for input_id, error in problems.items() if input_id not in waited)
            only_lacks_outputs = all(isinstance(error, NoOutputsError) for error in errors)
            if not only_lacks_outputs or (needs_outputs and not state.sets):
                raise InputError.of_all(errors)
            addition.notices += (f"{error.problem} yet" for error in errors)
            state = addition.with_later_runs(state, merge) if state.sets else state
            return self.reviewer.with_corrections(state, corrections, addition.notices) if corrections else state

        return self._take(given, finish, replaces_namesakes=merge == "replace")

    def receive(self, given: Given, set_on_show: str = "") -> list[str]:
        """Store files at once, to wait for `settle`, and return notices. Audio alone prefers the set on show."""
        notices = self._take(given, lambda addition: addition.state)
        if given.audio and not self.state().is_untried:
            self._change(lambda state: settling.with_audio_in_sets(state, self.reader, set_on_show))
        return notices

    def replacement(self, input_id: str, files: Sequence[Source]) -> Given:
        """Uploads that take an input's place, to `receive`."""
        state = self.state()
        given = replacements.read(state, _input(state, input_id), self.file, files)
        if not self.file.path:
            # On a host, an uploaded file must not lead to any of the server's.
            return given
        return given.with_audio_in(*map(self.reader.folder, _input(state, input_id).folders))

    def settle(self, progress: Progress | None = None) -> None:
        """Bring into use the waiting files that can be scored."""
        self._edit(lambda state: state, progress)

    def remove(self, input_id: str) -> None:
        self._edit(lambda state: replanning.removed(state, _input(state, input_id)))

    def restore(self, input_id: str) -> None:
        self._edit(lambda state: replanning.restored(state, _input(state, input_id)))

    def correct(self, input_id: str, chosen: Plan) -> None:
        """Say how a file is to be read, in place of all that was said of it before."""
        self._edit(lambda state: replanning.corrected(state, _input(state, input_id), chosen))

    def erase(self, ids: Collection[str]) -> None:
        """Delete inputs and batches of audio that are not in use, for good."""
        self._edit(lambda state: replanning.erased(state, ids))
        self.scorer.cache.clear()

    def remove_audio(self, batch_id: str) -> None:
        self._change(
            lambda state: state.with_audio(
                replace(each, is_removed=True) for each in state.audio if each.id == batch_id
            )
        )

    def move_audio(self, batch_id: str, set_name: str = "") -> None:
        """Put a batch of audio into use, in that set or else in the one that it matches best."""

        def moved(state: State) -> State:
            owner = next((each.id for each in state.references_of(set_name)), "")
            own = (each for each in state.audio if each.id == batch_id)
            state = state.with_audio(replace(each, references=owner, is_removed=False) for each in own)
            return settling.with_audio_in_sets(state, self.reader)

        self._change(moved)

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
            on_show = {run.id for corpus in self.corpora(state) for run in corpus.runs}
            if all(arm.hidden for arm in live if arm.id in on_show):
                raise InputError("at least one arm must stay on show")
            return state

        self._change(arranged)

    def set_fact(self, name: str, values: Mapping[str, str]) -> None:
        """Say one thing, such as the price, of arms by their ids. It overrules a table of facts."""
        self._change(
            lambda state: state.with_arms(
                replace(arm, facts=arm.facts | {name: values[arm.id]}) for arm in state.arms if arm.id in values
            )
        )

    def merge_arm(self, arm_id: str, merge: Merge) -> None:
        """Decide what a later run does to the arm whose name it came with. Both runs stay on file."""
        self._change(lambda state: state.with_arms(replace(arm, merge=merge) for arm in state.arms if arm.id == arm_id))

    def rename(self, name: str) -> None:
        self._change(lambda state: replace(state, name=name))

    def mark_as_demo(self) -> None:
        self._change(lambda state: replace(state, is_demo=True))

    def save_settings(self, **settings: Any) -> None:
        self._change(lambda state: state.with_settings(settings))

    def edit_list(self, setting: str, shown: Sequence[object], edited: Sequence[object]) -> None:
        """Save the edit of a list as it was `shown`, keeping what was added to it elsewhere since."""

        def merged(state: State) -> State:
            known = {*shown, *edited}
            added_since = [entry for entry in getattr(state.saved_settings, setting) if entry not in known]
            return state.with_settings({setting: (*edited, *added_since)})

        self._change(merged)

    @property
    def reviewer(self) -> Reviewer:
        """For corrections, notes, tags and exclusions."""
        return Reviewer(self.reader, self.scorer, self._change)

    def look_for_audio_in(self, folder: Path) -> None:
        def changed(state: State) -> State:
            first = self.reader.stored(folder)
            return state.with_inputs(
                replace(each, folders=tuple(dict.fromkeys([first, *each.folders]))) for each in state.inputs
            )

        self._change(changed)

    def _change(self, change: Callable[[State], State]) -> None:
        """Store the state that `change` makes of the one on file. If the file changed meanwhile, start again."""
        while True:
            before = self.state()
            after = change(before)
            if after == before:
                return
            self.admit(after, ())
            if self.file.commit(before, after, {}):
                return

    def _edit(self, edit: Callable[[State], State], progress: Progress | None = None) -> None:
        """As `_change`, and then settle the inputs, since after this edit others may fit or no longer fit."""

        def edited(before: State) -> State:
            state, _ = settling.settled(edit(before), self.reader, partial(self._checked, before, progress, {}))
            return settling.with_audio_in_sets(state, self.reader)

        self._change(edited)

    def _checked(self, before: State, progress: Progress | None, asked: Mapping[str, Any], state: State) -> State:
        """The state, once it is shown to be fit for scoring. Raises `InputError` if it is not.

        Only arms that are new since `before` are scored, or all of them if any settings were just `asked` for.
        """
        corpora = self.corpora(state)
        self.admit(state, corpora)
        state = settling.with_known_fields(state, corpora, self.scorer, asked)
        sets = self.scorer.sets(corpora, state.saved_settings)
        if "metric" in asked:
            with_its_metric(self.scorer.score_sets(sets, state.saved_settings, progress=progress))
        loaded_as = {corpus.name: name for name, corpus in zip(state.sets, corpora, strict=True)}
        for corpus in sets:
            name = loaded_as[corpus.part_of or corpus.name]
            earlier = (each for each in before.having("used") if each.set_name == name)
            scored = {arm for each in earlier for arm in each.arm_ids.values()}
            if new := [run.name for run in corpus.runs if asked or run.id not in scored]:
                self.scorer.score(corpus, state.saved_settings, new, progress)
        return state

    def _take(
        self, given: Given, finish: Callable[[Addition], State], *, replaces_namesakes: bool = False
    ) -> list[str]:
        """As `_change`, with files to store."""
        while True:
            addition = Addition(self.state(), given, self.file, self.reader, replaces_namesakes=replaces_namesakes)
            sources = {input_id: each.table.sources for input_id, each in addition.tables.items()}
            with self.reader.about_to_store(addition.tables):
                after = finish(addition)
                self.admit(after, ())
                if self.file.commit(addition.before, after, {**sources, **addition.audio}):
                    return addition.notices


def _input(state: State, input_id: str) -> Input:
    for each in state.inputs:
        if each.id == input_id:
            return each
    raise InputError("that file has been erased from the project")

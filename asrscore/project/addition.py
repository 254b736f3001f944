"""Files that are given to a project together: which are new, and what they are called there."""

import secrets
from collections.abc import Collection, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from asrscore.corpus.audio import MAX_AUDIO_FOLDERS
from asrscore.errors import InputError, counted, quoted, unused_name
from asrscore.plan import Plan
from asrscore.plan.files import Given
from asrscore.project.file import ProjectFile, checksum, sha256, size_of
from asrscore.project.reader import Reader
from asrscore.project.state import Input, Merge, State
from asrscore.read.source import Source
from asrscore.read.table import Table


class Addition:
    """`state` is `before` with the new files waiting. `tables`, by input id, and `audio` are what must be stored."""

    def __init__(self, before: State, given: Given, file: ProjectFile, reader: Reader) -> None:
        self.before, self.state, self._reader = before, before, reader
        self.tables: dict[str, Table] = {}
        self.audio: list[Source] = []
        self.notices: list[str] = []
        # The inputs that were given again, by id.
        self._repeated: list[str] = []
        self._number = max((each.addition for each in before.inputs), default=0) + 1
        for table, chosen in zip(given.tables, given.chosen, strict=True):
            self._take_table(table, chosen)
        if given.audio:
            self._take_audio(given.audio, file.audio_index())

    def _take_table(self, table: Table, chosen: Plan) -> None:
        state = self.state
        same = next(
            (each for each in self.before.having("used", "waiting") if self._is_same(each, table, chosen)), None
        )
        if same is None:
            added = self._input(table, chosen)
            self.tables[added.id] = table
            self.state = replace(state, name=state.name or table.stem, inputs=(*state.inputs, added), problem="")
        elif same.status == "waiting" and chosen != Plan():
            self.state = replace(state.with_inputs([replace(same, chosen=chosen, plan=None)]), problem="")
        else:
            self._repeated.append(same.id)
            self.notices.append(f"{table.name} is already in the project")

    def _is_same(self, each: Input, table: Table, chosen: Plan) -> bool:
        """Two runs can be alike to the byte, so a file of outputs is the same only under the same arm name."""
        if each.size != size_of(table.sources) or self._reader.table(each).digest() != table.digest():
            return False
        if each.plan is None or not each.plan.hyp_columns:
            return True
        is_same_arm = chosen.arm.value in each.arm_ids if chosen.arm else each.stem == table.stem
        return is_same_arm and chosen.columns in ({}, each.chosen.columns)

    def _input(self, table: Table, chosen: Plan) -> Input:
        for name in (*(source.name for source in table.sources), *map(str, table.folders)):
            if name != name.encode(errors="replace").decode():
                raise InputError.at(name, None, "a project cannot hold a name that is not UTF-8; rename it")
        return Input(
            id=secrets.token_hex(6),
            addition=self._number,
            name=_unused_file_name(table.name, {each.name for each in self.state.having("used", "waiting")}),
            stem=table.stem,
            size=size_of(table.sources),
            checksum=checksum(table.sources),
            chosen=chosen,
            notices=table.notices,
            optional=table.optional,
            folders=tuple(map(self._reader.stored, table.folders[:MAX_AUDIO_FOLDERS])),
        )

    def _take_audio(self, audio: Sequence[Source], known: dict[str, str]) -> None:
        clashing = []
        for clip in audio:
            if clip.name not in known:
                known[clip.name] = sha256(clip.data)
                self.audio.append(clip)
            elif known[clip.name] != sha256(clip.data):
                clashing.append(clip.name)
        if clashing:
            files = counted(len(clashing), "audio file")
            self.notices.append(f"did not add {files} named like one in the project: {quoted(clashing)}")
        self.state = replace(self.state, audio_size=self.state.audio_size + size_of(self.audio))

    def with_later_runs(self, settled: State, merge: Merge) -> State:
        """With `merge` decided for the runs among these files that have an earlier arm's name."""
        ids = {*self.tables, *(self._repeated if merge != "undecided" else ())}
        given = {arm for each in settled.inputs if each.id in ids for arm in each.arm_ids.values()}
        later = [arm for arm in settled.arms if arm.id in given and arm.namesake]
        if merge == "undecided":
            names = {arm.id: arm.name for arm in settled.arms}
            for arm in later:
                self.notices.append(
                    f"there is already an arm {names[str(arm.namesake)]!r}, so the new run is {arm.name!r}"
                )
        elif not later:
            raise InputError(f"--{merge} found no later run with the name of an arm", "--arm gives a run that name")
        return settled.with_arms(replace(arm, merge=merge) for arm in later)


def _unused_file_name(name: str, taken: Collection[str]) -> str:
    suffix = PurePosixPath(name).suffix
    stems = {other.removesuffix(suffix) for other in taken if other.endswith(suffix)}
    return unused_name(name.removesuffix(suffix), stems) + suffix

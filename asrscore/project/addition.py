"""Files that are given to a project together: which are new, and what they are called there."""

import secrets
from collections import defaultdict
from collections.abc import Collection
from dataclasses import replace
from pathlib import PurePosixPath

from asrscore.errors import InputError, counted, unused_name
from asrscore.plan import Plan, PlannedTable
from asrscore.plan.files import Given
from asrscore.plan.model import SIDE_TABLES
from asrscore.project import replanning
from asrscore.project.file import ProjectFile, checksum, sha256, size_of
from asrscore.project.reader import Reader
from asrscore.project.state import AudioBatch, Input, Merge, State
from asrscore.read.source import Source


class Addition:
    """`state` is `before` with the new files waiting. `tables` and `audio`, by their ids, are what must be stored.

    A file takes the place of a waiting one of its name. With `replaces_namesakes` it does so for one in use too,
    unless that holds only outputs, whose arms decide what a later run does.
    """

    def __init__(
        self, before: State, given: Given, file: ProjectFile, reader: Reader, *, replaces_namesakes: bool = False
    ) -> None:
        self.before, self.state, self._reader = before, before, reader
        self.tables: dict[str, PlannedTable] = {}
        self.audio: dict[str, list[Source]] = {}
        self.notices: list[str] = []
        # The inputs that were given again, by id.
        self._repeated: list[str] = []
        self._has_replaced = False
        numbers = [each.addition for each in before.inputs] + [batch.addition for batch in before.audio]
        self._number = max(numbers, default=0) + 1
        for planned, replaced_id in zip(given.tables, given.replaces or [""] * len(given.tables), strict=True):
            self._take_table(planned, replaced_id, replaces_namesakes)
        self._take_audio(given, file)

    def _take_table(self, planned: PlannedTable, replaced_id: str, replaces_namesakes: bool) -> None:
        table, chosen, earlier = planned.table, planned.plan.choices(), self.before.having("used", "waiting")
        if not table.sources:
            raise InputError.of_all(table.faults)
        same = next((each for each in earlier if self._is_same(each, planned)), None)
        namesakes = (each for each in earlier if _is_namesake(each, planned) or each.id == replaced_id)
        old = next((each for each in namesakes if self._gives_way(each, replaced_id, replaces_namesakes)), None)
        if same and old in (None, same):
            self._take_again(same, chosen)
            return
        if same and not same.arm_ids:
            self.state = replanning.removed(self.state, same)
        added = self._input(planned, {each.name for each in self.state.having("used", "waiting") if each != old})
        self.tables[added.id] = planned
        state = replace(self.state, name=self.state.name or table.stem, problem="")
        if old:
            self.state, self._has_replaced = replanning.replaced(state, old, added), True
            self.notices.append(f"{table.name} takes the place of the earlier file, which is among the removed ones")
        else:
            self.state = replace(state, inputs=(*state.inputs, added))

    def _take_again(self, same: Input, chosen: Plan) -> None:
        if same.status == "waiting" and chosen != Plan():
            self.state = replace(self.state.with_inputs([replace(same, chosen=chosen)]), problem="")
        else:
            self._repeated.append(same.id)
            self.notices.append(f"{same.name} is already in the project")

    def _gives_way(self, each: Input, replaced_id: str, replaces_namesakes: bool) -> bool:
        """Whether a new file of its name takes this input's place."""
        if replaced_id:
            return each.id == replaced_id
        if each.status == "waiting":
            return bool(self._reader.table(each).table.faults) or replaces_namesakes
        return replaces_namesakes and (each.holds_references or not each.arm_ids)

    def _is_same(self, each: Input, planned: PlannedTable) -> bool:
        """Whether a table is this input, given again.

        Equal bytes are not enough: two arms can give the same outputs, and a perfect run equals the references.
        """
        table, chosen = planned.table, planned.plan.choices()
        if each.size != size_of(table.sources) or each.found.value("sheet") != planned.plan.value("sheet"):
            return False
        if self._reader.table(each).table.digest() != table.digest():
            return False
        if chosen.test_set and chosen.test_set.value != each.set_name and each.plan:
            return False
        if each.plan is None or not each.plan.hyp_columns:
            return each.stem == table.stem or each.name == table.name
        is_same_arm = chosen.arm.value == each.plan.value("arm") if chosen.arm else _has_same_name(each, planned)
        return is_same_arm and chosen.columns in ({}, each.chosen.columns)

    def _input(self, planned: PlannedTable, taken_names: Collection[str]) -> Input:
        table = planned.table
        for name in (*(source.name for source in table.sources), *map(str, table.folders), *planned.skipped):
            if name != name.encode(errors="replace").decode():
                raise InputError.at(name, None, "a project cannot hold a name that is not UTF-8; rename it")
        return Input(
            id=secrets.token_hex(6),
            addition=self._number,
            name=_unused_file_name(table.name, taken_names),
            stem=table.stem,
            size=size_of(table.sources),
            checksum=checksum(table.sources),
            found=Input.as_found(planned),
            chosen=planned.plan.choices(),
            is_optional=planned.is_optional,
            is_first=planned.is_first and not self.before.having("used", "waiting"),
            skipped=dict(planned.skipped),
            folders=tuple(map(self._reader.stored, table.folders)),
        )

    def _take_audio(self, given: Given, file: ProjectFile) -> None:
        """Put new audio into batches: one for each folder that holds tables too, or else for each top folder."""
        held = {pair for batch in self.before.audio_in_use() for pair in file.audio_index(batch.id).items()}
        new = [clip for clip in given.audio if (clip.name, sha256(clip.data)) not in held]
        if len(new) < len(given.audio):
            self.notices.append(
                f"the project already has {counted(len(given.audio) - len(new), 'audio file')} of these"
            )
        table_folders = {PurePosixPath(each.table.name).parent for each in given.tables}
        by_folder: defaultdict[str, dict[str, Source]] = defaultdict(dict)
        for clip in new:
            folders = clip.path.parents[:-1]
            folder = next((each for each in folders if each in table_folders), folders[-1] if folders else "")
            by_folder[str(folder)][clip.name] = clip
        for folder, clips in by_folder.items():
            batch = AudioBatch(secrets.token_hex(6), self._number, folder, len(clips), size_of(clips.values()))
            self.audio[batch.id] = list(clips.values())
            self.state = replace(self.state, audio=(*self.state.audio, batch))

    def with_later_runs(self, settled: State, merge: Merge) -> State:
        """With `merge` decided for the runs among these files that have an earlier arm's name."""
        ids = set(self.tables)
        if merge != "undecided":
            ids.update(self._repeated)
        given = {arm for each in settled.inputs if each.id in ids for arm in each.arm_ids.values()}
        later = [arm for arm in settled.arms if arm.id in given and arm.namesake]
        if merge == "undecided":
            names = {arm.id: arm.name for arm in settled.arms}
            for arm in later:
                if arm.merge == "undecided":
                    earlier = names[str(arm.namesake)]
                    self.notices.append(f"there is already an arm {earlier!r}, so the new run is {arm.name!r}")
            return settled
        if not later and not self._has_replaced:
            cause = f"--{merge} found no later run with the name of an arm"
            raise InputError(cause, "--arm gives a run that name")
        return settled.with_arms(replace(arm, merge=merge) for arm in later)


def _has_same_name(each: Input, planned: PlannedTable) -> bool:
    """Whether they have one stem and, where a folder names the arm as in `step2000/calls.jsonl`, one folder."""
    earlier, folder = (PurePosixPath(name).parent.name for name in (each.name, planned.table.name))
    return each.stem == planned.table.stem and (earlier not in each.arm_ids or folder in ("", earlier))


def _is_namesake(each: Input, planned: PlannedTable) -> bool:
    """Whether they have one name. For a table of facts or terms, of which a project has few, one stem is enough."""
    is_side_table = each.plan is not None and each.plan.value("role") in SIDE_TABLES
    return each.name == planned.table.name or (is_side_table and each.stem == planned.table.stem)


def _unused_file_name(name: str, taken: Collection[str]) -> str:
    suffix = PurePosixPath(name).suffix
    stems = {other.removesuffix(suffix) for other in taken if other.endswith(suffix)}
    return unused_name(name.removesuffix(suffix), stems) + suffix

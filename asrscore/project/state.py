"""A project apart from its files' bytes, as plain data. It is stored as JSON, so these fields are the file format."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import msgspec

from asrscore.plan import Plan
from asrscore.settings import Settings

# What a run does to the earlier arm whose name it came with. While it is undecided, it stands apart.
Merge = Literal["undecided", "apart", "replace", "fill"]
ReadAs = Literal["kaldi", "trn", "lines", "transcript"]


@dataclass(frozen=True)
class Input:
    """A file, or a folder's files, that is read as one table."""

    id: str
    # Files that were given together share this number.
    addition: int
    name: str
    stem: str
    # The bytes of its sources, and a SHA-256 of them and of their names.
    size: int
    checksum: str
    # An input waits until it can be scored with the others. A removed one stays, so that it can be restored.
    status: Literal["used", "waiting", "removed"] = "waiting"
    chosen: Plan = field(default_factory=Plan)
    plan: Plan | None = None
    read_as: ReadAs | None = None
    # The arm id for each arm name that it holds.
    arm_ids: dict[str, str] = field(default_factory=dict)
    notices: tuple[str, ...] = ()
    optional: bool = False
    # Where audio may be looked for. An upload has none.
    folders: tuple[str, ...] = ()


@dataclass(frozen=True)
class Arm:
    """`id` never changes. `namesake` is the id of the earlier arm whose name this one came with."""

    id: str
    name: str
    hidden: bool = False
    namesake: str | None = None
    merge: Merge = "apart"


@dataclass(frozen=True)
class State:
    name: str = ""
    is_demo: bool = False
    inputs: tuple[Input, ...] = ()
    arms: tuple[Arm, ...] = ()
    # The settings that the user chose; the others have their defaults.
    settings: dict[str, Any] = field(default_factory=dict)
    # Why the waiting inputs cannot be scored. It is empty until that has been tried.
    problem: str = ""
    # The bytes of uploaded audio.
    audio_size: int = 0

    def having(self, *statuses: str) -> list[Input]:
        return [each for each in self.inputs if each.status in statuses]

    @property
    def live_arms(self) -> list[Arm]:
        """Those with a run among the inputs in use."""
        ids = {arm for each in self.having("used") for arm in each.arm_ids.values()}
        return [arm for arm in self.arms if arm.id in ids]

    @property
    def merged_arms(self) -> list[Arm]:
        """The later runs that replace or fill another arm, in order. One whose namesake has gone stands apart."""
        standing, merged = {arm.id for arm in self.live_arms}, []
        for arm in self.live_arms:
            if arm.merge in ("replace", "fill") and arm.namesake in standing - {arm.id}:
                standing.discard(arm.id)
                merged.append(arm)
        return merged

    def file_of(self, arm: Arm) -> str:
        return next(each.name for each in self.having("used") if arm.id in each.arm_ids.values())

    @property
    def is_untried(self) -> bool:
        """Whether inputs were saved and have yet to be scored."""
        return bool(self.having("waiting")) and not self.problem

    @property
    def saved_settings(self) -> Settings:
        return msgspec.convert(self.settings, Settings)

    def with_inputs(self, changed: Iterable[Input]) -> "State":
        by_id = {each.id: each for each in changed}
        return replace(self, inputs=tuple(by_id.get(each.id, each) for each in self.inputs))

    def with_arms(self, changed: Iterable[Arm]) -> "State":
        by_id = {arm.id: arm for arm in changed}
        return replace(self, arms=tuple(by_id.get(arm.id, arm) for arm in self.arms))

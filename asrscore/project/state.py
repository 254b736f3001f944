"""A project apart from its files' bytes, as plain data. It is stored as JSON, so these fields are the file format."""

import hashlib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import msgspec

from asrscore.corpus.review import Review
from asrscore.plan import Plan, PlannedTable
from asrscore.plan.families import ONE_OF_MANY
from asrscore.read.lists import TermEntry
from asrscore.settings import Settings

# What a run does to the earlier arm whose name it came with. While it is undecided, it stands apart.
Merge = Literal["undecided", "apart", "replace", "fill"]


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
    # What was decided when its files were sorted into tables: the sheet, or that each file is one transcript.
    found: Plan = field(default_factory=Plan)
    chosen: Plan = field(default_factory=Plan)
    # How it is read, while it is in use.
    plan: Plan | None = None
    # The arm id for each arm name that it holds.
    arm_ids: dict[str, str] = field(default_factory=dict)
    # As in `PlannedTable`.
    is_optional: bool = False
    is_first: bool = False
    skipped: dict[str, str] = field(default_factory=dict)
    # For a removed one, the id of the input that took its place.
    replaced_by: str = ""
    # Where audio may be looked for. An upload has none.
    folders: tuple[str, ...] = ()

    @staticmethod
    def as_found(planned: PlannedTable) -> Plan:
        """The decisions to store as `found`: those that reading the stored files again could not make anew."""
        plan = planned.plan
        read_as = ONE_OF_MANY if plan.read_as and len(planned.table.sources) > 1 else plan.read_as
        sheet = plan.sheet and replace(plan.sheet, basis="default")
        is_transcript = planned.table.shape == "files" and read_as and not read_as.is_chosen
        return Plan(sheet=sheet, read_as=read_as if is_transcript else None)

    @property
    def set_name(self) -> str:
        return self.plan.value("test_set") if self.plan else ""

    @property
    def holds_references(self) -> bool:
        return bool(self.plan and self.plan.ref_column)


@dataclass(frozen=True)
class AudioBatch:
    """Audio files that were uploaded together, from the folder `name` if from any."""

    id: str
    addition: int
    name: str
    files: int
    size: int
    # The id of the input with the references of its set; "" until it matches one. It is removed with that input.
    references: str = ""
    is_removed: bool = False


@dataclass(frozen=True)
class Arm:
    """`id` never changes. `namesake` is the id of the earlier arm whose name this one came with."""

    id: str
    name: str
    hidden: bool = False
    namesake: str | None = None
    merge: Merge = "apart"
    # What the user typed in about it, such as its price. "" says that it is not known.
    facts: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Reviewed:
    """An utterance's review. It is of the set that the input `references` holds or, once that is gone, of `set`."""

    references: str
    set: str
    id: str
    review: Review


@dataclass(frozen=True)
class ReviewStep:
    """What it takes to undo one step: the reviews as they were before it, and the entries that it added to lists."""

    label: str
    before: tuple[Reviewed, ...] = ()
    terms: tuple[TermEntry, ...] = ()
    equivalents: tuple[tuple[str, ...], ...] = ()

    @property
    def key(self) -> str:
        """What a page asks to undo it by. Two steps can have one label."""
        return hashlib.sha256(msgspec.json.encode(self)).hexdigest()[:16]


@dataclass(frozen=True)
class State:
    name: str = ""
    is_demo: bool = False
    inputs: tuple[Input, ...] = ()
    arms: tuple[Arm, ...] = ()
    # The settings that the user chose; the others have their defaults.
    settings: dict[str, Any] = field(default_factory=dict)
    # Why the waiting inputs cannot be scored, a line for each cause. It is empty until that has been tried.
    problem: str = ""
    audio: tuple[AudioBatch, ...] = ()
    reviews: tuple[Reviewed, ...] = ()
    # The latest steps of reviewing, oldest first.
    history: tuple[ReviewStep, ...] = ()

    def having(self, *statuses: str) -> list[Input]:
        return [each for each in self.inputs if each.status in statuses]

    @property
    def sets(self) -> list[str]:
        """The names of the sets that can be scored."""
        return list(dict.fromkeys(each.set_name for each in self.having("used") if each.holds_references))

    def references_of(self, set_name: str) -> list[Input]:
        """The inputs in use that hold a set's references."""
        return [each for each in self.having("used") if each.holds_references and each.set_name == set_name]

    def audio_in_use(self, set_name: str | None = None) -> list[AudioBatch]:
        """The batches of that set. With no name, all that are not removed."""
        owners = {each.id: each.set_name for each in self.having("used", "waiting")} | {"": ""}
        in_use = [batch for batch in self.audio if not batch.is_removed and batch.references in owners]
        if set_name is None:
            return in_use
        return [batch for batch in in_use if owners[batch.references] == set_name]

    def sets_of(self, reviews: Iterable[Reviewed]) -> list[str]:
        """The present name of each review's set, which may have been renamed since."""
        owners = {each.id: each.set_name for each in self.having("used") if each.holds_references}
        return [owners.get(each.references, each.set) for each in reviews]

    def reviews_of(self, set_name: str) -> dict[str, Review]:
        """A set's reviews, by the utterance's id."""
        pairs = zip(self.reviews, self.sets_of(self.reviews), strict=True)
        return {each.id: each.review for each, name in pairs if name == set_name}

    @property
    def live_arms(self) -> list[Arm]:
        """The arms with a run among the inputs in use."""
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

    def with_settings(self, settings: Mapping[str, Any]) -> State:
        changed = replace(self.saved_settings, **settings).changed()
        return replace(self, settings=msgspec.json.decode(msgspec.json.encode(changed)))

    def with_inputs(self, changed: Iterable[Input]) -> State:
        by_id = {each.id: each for each in changed}
        return replace(self, inputs=tuple(by_id.get(each.id, each) for each in self.inputs))

    def with_audio(self, changed: Iterable[AudioBatch]) -> State:
        by_id = {batch.id: batch for batch in changed}
        return replace(self, audio=tuple(by_id.get(batch.id, batch) for batch in self.audio))

    def with_arms(self, changed: Iterable[Arm]) -> State:
        by_id = {arm.id: arm for arm in changed}
        return replace(self, arms=tuple(by_id.get(arm.id, arm) for arm in self.arms))

"""The names of arms and of sets: a file's stem, or what tells it from others with that stem."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import PurePosixPath

from asrscore.errors import unused_name
from asrscore.plan import set_names, shards
from asrscore.plan.ids import UNMATCHED
from asrscore.plan.model import Decision, PlannedTable
from asrscore.plan.utterances import Utterances
from asrscore.read import names
from asrscore.read.cells import labels

# The name of the rows that hold the mean over all sets.
AVERAGE = "average"

_STEM = "it is the name of the file or folder"
_FOLDER = "it is the file's folder, and its stem is not unique"
_MOST_FOLDERS = 10


def _possible_names(planned: PlannedTable) -> Iterator[Decision]:
    """Its stem, its sheet, its folders from the nearest on, and its whole name. One that it lacks is ""."""
    path = PurePosixPath(planned.table.name)
    yield Decision(planned.table.stem, _STEM)
    yield Decision(planned.plan.value("sheet"), "it is the name of the sheet")
    folders = [*reversed(path.parent.parts), *[""] * _MOST_FOLDERS]
    yield from (Decision(folder, _FOLDER) for folder in folders[:_MOST_FOLDERS])
    yield Decision(path.name, "it is the name of a file whose stem is not unique")
    yield Decision(str(path), "it is the path of a file whose name is not unique")


def told_apart(tables: Sequence[PlannedTable]) -> list[Decision]:
    """For each table, the same kind of name: the first kind in which all differ."""
    if not tables:
        return []
    stems, *longer = zip(*map(_possible_names, tables), strict=True)
    for kind in (stems, *longer):
        decisions = [name if name.value else stem for name, stem in zip(kind, stems, strict=True)]
        if len({decision.value for decision in decisions}) == len(tables):
            return decisions
    taken: list[str] = []
    for each in tables:
        taken.append(unused_name(each.table.stem, taken))
    return [Decision(name, "another file has the same name") for name in taken]


def _from_arms_files(sets: Sequence[Utterances]) -> dict[Utterances, Decision]:
    """For sets whose files each hold the references and one arm, and are named as `de-whisper` is."""
    own = [each for each in sets if each.first.plan.hyp_columns and _is_single(each.first)]
    stems = [[planned.table.stem for planned in each.tables if planned.plan.hyp_columns] for each in own]
    found = set_names.shared_by_stems(stems) if len(own) > 1 else None
    why = "its files' names have that in common, and the rest recurs in other sets"
    return {each: Decision(name, why, "name") for each, name in zip(own, found, strict=True)} if found else {}


def name_sets(sets: Sequence[Utterances]) -> None:
    """A set is named after its references, unless it has a name. Its tables' plans then say so."""
    by_stem = defaultdict(list)
    for utterances in sets:
        by_stem[utterances.first.table.stem].append(utterances)
    usual: dict[Utterances, Decision] = {}
    for namesakes in by_stem.values():
        usual |= zip(namesakes, told_apart([each.first for each in namesakes]), strict=True)
    for utterances, name in (usual | _from_arms_files(sets)).items():
        first, *others = utterances.tables
        if utterances.name:
            name = first.plan.test_set or name
        else:
            utterances.name = unused_name(name.value, {AVERAGE, *(each.name for each in sets)})
        matched = Decision(utterances.name, f"it matches {first.table.name}")
        utterances.tables = [
            _deciding(first, test_set=replace(name, value=utterances.name)),
            *(_deciding(each, test_set=each.plan.test_set or matched) for each in others),
        ]


def _deciding(planned: PlannedTable, **decisions: Decision | None) -> PlannedTable:
    return planned if planned.is_settled else planned.deciding(**decisions)


def with_arm_names(tables: Sequence[PlannedTable], set_name: str) -> list[PlannedTable]:
    """One set's tables, references first. Those given together get names that keep their runs apart.

    Among several sets, `set_name` is no part of an arm's name, so that the arm is the same in all.
    """
    together = defaultdict(list)
    for each in tables:
        if each.plan.hyp_columns and not each.plan.is_chosen("arm"):
            together[each.addition].append(each)
    arms: dict[PlannedTable, Decision] = {}
    for own in together.values():
        arms |= _of_single_arms([each for each in own if _is_single(each)], tables[0], set_name)
        arms |= _of_colliding_runs([each for each in own if not _is_single(each)])
    return [_deciding(each, arm=arms[each]) if each in arms else each for each in tables]


def _is_single(planned: PlannedTable) -> bool:
    return len(planned.plan.hyp_columns) == 1 and not planned.plan.arm_columns


def _usual_name(planned: PlannedTable, references: PlannedTable, set_name: str) -> Decision:
    plan, (column,) = planned.plan, planned.plan.hyp_columns
    if plan.sheet and not plan.ref_column and planned.table.stem == references.table.stem and references.plan.sheet:
        return Decision(plan.sheet.value, "it is the name of the sheet")
    is_plain = names.canonical(column) in names.TEXT or names.words(column) & (names.OUTPUT_WORDS | {"asr"})
    if plan.ref_column and not is_plain and not plan.columns[column].is_chosen:
        return Decision(column, "it is the name of the output column")
    if arm := set_names.leaderboard_name(planned, "arm"):
        return arm
    if set_name and (rest := set_names.without_set(planned.table.stem, set_name)):
        return Decision(rest, "it is the file's name without that of its set", "name")
    folder = PurePosixPath(planned.table.name).parent.name
    if planned.table.stem == set_name and folder not in ("", set_name):
        return Decision(folder, "it is the file's folder, and its stem is the set's name")
    if planned.table.stem == set_name and not plan.ref_column:
        return Decision("unnamed", "its stem is the set's name, and nothing else names it")
    return Decision(planned.table.stem, _STEM)


def _of_single_arms(
    tables: Sequence[PlannedTable], references: PlannedTable, set_name: str
) -> dict[PlannedTable, Decision]:
    arms = {each: _usual_name(each, references, set_name) for each in tables}
    by_name = defaultdict(list)
    for each, arm in arms.items():
        by_name[arm.value].append(each)
    for name, namesakes in by_name.items():
        if len(namesakes) > 1:
            arms |= zip(namesakes, told_apart(namesakes), strict=True)
        # Kaldi calls both the references and every run `text`.
        elif name == references.table.stem == "text" and references not in namesakes:
            folder = PurePosixPath(namesakes[0].table.name).parent
            if folder.name and folder != PurePosixPath(references.table.name).parent:
                arms |= dict.fromkeys(namesakes, Decision(folder.name, _FOLDER))
    return arms | _of_parts_of_a_run(tables)


def _of_parts_of_a_run(tables: Sequence[PlannedTable]) -> dict[PlannedTable, Decision]:
    """A folder's files that each have other utterances of one set are one run."""
    folders = defaultdict(list)
    for each in tables:
        if each.is_optional and each.table.shape == "rows" and not each.plan.ref_column:
            folders[PurePosixPath(each.table.name).parent].append(each)
    why = "it is the folder of files that each hold other utterances"
    arms: dict[PlannedTable, Decision] = {}
    for folder, own in folders.items():
        parts = [each.table for each in own]
        if shards.are_named_as_sets(parts, [part.stem for part in parts]) and shards.continue_one_another(parts):
            arms |= dict.fromkeys(own, Decision(folder.name, why))
    return arms


def _of_colliding_runs(tables: Sequence[PlannedTable]) -> dict[PlannedTable, Decision]:
    """Two providers' files may both call their arm `whisper-large`. The files' names then come before that."""
    if len(tables) < 2:
        return {}
    answered = {each: _answered(each) for each in tables}
    pairs = (pair for pair in combinations(tables, 2) if _are_two_runs(answered[pair[0]], answered[pair[1]]))
    colliding = list(dict.fromkeys(each for pair in pairs for each in pair))
    why = "another file has the same arms' outputs too"
    return {
        each: Decision(name.value, why, "contents") for each, name in zip(colliding, told_apart(colliding), strict=True)
    }


def _answered(planned: PlannedTable) -> dict[tuple[str, str], set[int]]:
    """The utterances that each of its arms has an output for."""
    answered = defaultdict(set)
    plan, keys = planned.plan, planned.arm_keys()
    for column in plan.hyp_columns:
        for key, at, cell in zip(keys, planned.positions, labels(planned.table.columns[column]), strict=True):
            if at != UNMATCHED and cell:
                answered[key, column if len(plan.hyp_columns) > 1 else ""].add(at)
    return answered


def _are_two_runs(first: dict[tuple[str, str], set[int]], second: dict[tuple[str, str], set[int]]) -> bool:
    """Whether both files have mostly the same utterances for some arm, as a retry or a shard would not."""
    shared = ((first[arm], second[arm]) for arm in first.keys() & second.keys())
    return any(2 * len(own & theirs) > max(len(own), len(theirs)) for own, theirs in shared)


def under_chosen_name(planned: PlannedTable) -> PlannedTable:
    """The user's name stands for the table's one arm, or comes before the names of its several."""
    plan = planned.plan
    if plan.is_chosen("arm") and plan.arm_columns and len(set(planned.arm_keys())) == 1:
        return planned.giving(plan.arm_columns, Decision("ignored", "you named the arm"))
    return planned

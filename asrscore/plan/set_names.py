"""What files' names say about their sets and arms, as in `de-whisper.jsonl` beside `de.jsonl`."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import PurePosixPath

from asrscore.plan import contents
from asrscore.plan.hints import Hint, hint_of
from asrscore.plan.model import WITHOUT_A_SET, Decision, PlannedTable
from asrscore.read import names

# The Open ASR Leaderboard's: the model, then the data's repository, its name and its split.
_LEADERBOARD = re.compile(r"MODEL_(?P<arm>.+)_DATASET_(?:[^_]+_)?(?P<set>.+)")
_BETWEEN = "-_. "
_SEPARATOR = re.compile(f"[{_BETWEEN}]+")
_ROLE_WORDS = "|".join(sorted(names.REFERENCE_WORDS | names.REFERENCE_FILE_WORDS))
_ROLE_AT_AN_END = re.compile(rf"^(?:{_ROLE_WORDS})[{_BETWEEN}]+|[{_BETWEEN}]+(?:{_ROLE_WORDS})$", re.IGNORECASE)
_FEWEST_LINES = 5
_SPLITS = frozenset(("test", "dev", "val", "valid", "validation", "eval", "clean", "other"))

_Namer = Callable[[Sequence[PlannedTable]], list[Decision]]


def leaderboard_name(planned: PlannedTable, part: str) -> Decision | None:
    """The name of the "arm" or the "set", if the file is named as the Open ASR Leaderboard's results are."""
    found = _LEADERBOARD.fullmatch(planned.table.stem)
    return Decision(found[part], "the file is named as the Open ASR Leaderboard's are", "name") if found else None


def without_set(stem: str, set_name: str) -> str | None:
    """The rest of a stem that starts or ends with the set's name, and None for any other.

    >>> without_set("de-whisper-small", "de_reference"), without_set("whisper.de", "de"), without_set("deepgram", "de")
    ('whisper-small', 'whisper', None)
    """
    key = re.escape(_ROLE_AT_AN_END.sub("", set_name))
    found = re.fullmatch(rf"{key}[{_BETWEEN}]+(.+)|(.+?)[{_BETWEEN}]+{key}", stem, re.IGNORECASE)
    return (found[1] or found[2]) if found else None


def are_lines_of_sets(files: Sequence[PlannedTable]) -> bool:
    """Whether text files are line-aligned sets, as `de-ref.txt` and `de-tiny.txt` are, and not one recording each."""
    references = [each.table for each in files if hint_of(each.table.stem) > Hint.NONE]
    outputs = [each.table for each in files if each.table not in references]
    return (
        len(references) > 1
        and all(len(table) >= _FEWEST_LINES and table.shape == "lines" for table in references)
        and bool(outputs)
        and all(
            any(len(own) == len(table) and without_set(table.stem, own.stem) for own in references) for table in outputs
        )
    )


def _holds_only_references(planned: PlannedTable) -> bool:
    plan = planned.plan
    is_named = plan.ref_column or plan.value("role") == "references" or hint_of(planned.table.stem) > Hint.NONE
    return bool(is_named) and not plan.hyp_columns


def _set_name(references: PlannedTable) -> str:
    return references.plan.value("test_set") or references.table.stem


def _followers_by_stem(tables: Sequence[PlannedTable]) -> dict[PlannedTable, list[PlannedTable]]:
    """For each table that may hold a set's references, the others whose stems hold its name."""
    leaders = [
        each
        for each in tables
        if _holds_only_references(each)
        or not (each.plan.hyp_columns or each.plan.arm_columns or each.plan.role or hint_of(each.table.stem))
    ]
    followers = defaultdict(list)
    for each in tables:
        if _holds_only_references(each):
            continue
        fitting = [leader for leader in leaders if without_set(each.table.stem, _set_name(leader))]
        # Of `test` and `test-other`, the longer name counts, unless it is itself an arm's file of the shorter.
        named = [leader for leader in fitting if _holds_only_references(leader)]
        if leader := max(named, key=_name_length, default=None) or min(fitting, key=_name_length, default=None):
            followers[leader].append(each)
    if len({_set_name(leader) for leader in followers}) < len(followers):
        return {}
    # Plain names show references only if an arm recurs: `small` and `small-int8` may both be arms.
    arms = [{without_set(each.table.stem, _set_name(leader)) for each in own} for leader, own in followers.items()]
    are_plain = not all(map(_holds_only_references, followers))
    has_references = any(_holds_only_references(each) or each.plan.ref_column for each in tables)
    if are_plain and (has_references or not set.intersection(*arms)):
        return {}
    return followers


def _name_length(references: PlannedTable) -> int:
    return len(_set_name(references))


def _followers_by_folder(tables: Sequence[PlannedTable]) -> dict[PlannedTable, list[PlannedTable]]:
    """Folders that each have references and several arms. With one arm each, they are more often runs on one set."""
    folders = defaultdict(list)
    for each in tables:
        folders[PurePosixPath(each.table.name).parent].append(each)
    followers = {}
    for folder, own in folders.items():
        references = list(filter(_holds_only_references, own))
        others = [each for each in own if each not in references]
        has_arms = len(others) > 1 or any(len(set(each.arm_keys())) > 1 for each in others if each.plan.arm_columns)
        if folder.name and len(references) == 1 and has_arms:
            followers[references[0]] = others
    stems = {leader.table.stem for leader in followers}
    names_of_folders = {PurePosixPath(leader.table.name).parent.name for leader in followers}
    return followers if len(stems) == 1 and len(names_of_folders) == len(followers) else {}


def _covered_together(tables: Sequence[PlannedTable]) -> list[PlannedTable]:
    """The tables of references, if they share no id and another table has ids of several."""
    references = [each for each in tables if _holds_only_references(each)]
    if len(references) < 2 or any(each.plan.test_set for each in references):
        return []
    ids = {each: set(contents.named_ids(each.table)) for each in references}
    if sum(map(len, ids.values())) > len(set().union(*ids.values())):
        return []
    others = (set(contents.named_ids(each.table)) for each in tables if each not in ids and not each.plan.role)
    covered = ([each for each in references if not ids[each].isdisjoint(own)] for own in others)
    return list(dict.fromkeys(each for own in covered if len(own) > 1 for each in own))


def with_shared_outputs(tables: Sequence[PlannedTable], names_for: _Namer) -> list[PlannedTable]:
    """A table belongs to one set, so references that share a file of outputs are loaded as one and split later."""
    parts = _covered_together(_usable(tables))
    own_names = dict(zip(parts, names_for(parts), strict=True))
    joint = Decision("+".join(name.value for name in own_names.values()), "one file of outputs covers all of those")
    return [each.deciding(test_set=joint, part=own_names[each]) if each in own_names else each for each in tables]


def _usable(tables: Sequence[PlannedTable]) -> list[PlannedTable]:
    return [each for each in tables if not each.problem and each.plan.value("role") not in WITHOUT_A_SET]


def with_sets_by_name(tables: Sequence[PlannedTable]) -> list[PlannedTable]:
    """With the set that a table's name plainly gives it. So the same sentences in noise are a set of their own."""
    usable = _usable(tables)
    sets = {each: name for each in usable if (name := leaderboard_name(each, "set"))}
    roles = {}
    if len(by_stem := _followers_by_stem(usable)) > 1 or any(leader.is_settled for leader in by_stem):
        for leader, followers in by_stem.items():
            sets[leader] = Decision(_set_name(leader), "it is the name of the file or folder")
            sets |= dict.fromkeys(followers, Decision(_set_name(leader), "its name starts or ends with that", "name"))
            if not _holds_only_references(leader):
                roles[leader] = Decision("references", "other files' names add an arm to its name", "name")
    elif len(by_folder := _followers_by_folder([each for each in usable if not each.plan.test_set])) > 1:
        for leader, followers in by_folder.items():
            name = Decision(PurePosixPath(leader.table.name).parent.name, "it is the file's folder")
            sets |= dict.fromkeys([leader, *followers], name)

    def decided(each: PlannedTable) -> PlannedTable:
        if each.is_settled or each not in sets:
            return each
        return each.deciding(test_set=sets[each], role=roles.get(each, each.plan.role))

    return list(map(decided, tables))


def _cuts(stem: str, *, is_set_first: bool) -> list[tuple[str, str]]:
    """Each way to part a stem into a set and an arm, from the shortest set on."""
    parts = [(stem[: found.start()], stem[found.end() :]) for found in _SEPARATOR.finditer(stem)]
    cuts = parts if is_set_first else [(last, first) for first, last in reversed(parts)]
    return [(name, arm) for name, arm in cuts if name and arm and not _starts_with_split(arm if is_set_first else name)]


def _starts_with_split(name: str) -> bool:
    return _SEPARATOR.split(name)[0].lower() in _SPLITS


def shared_by_stems(sets: Sequence[Sequence[str]]) -> list[str] | None:
    """Each set's name, from the stems of its files that hold an arm's outputs too. None unless arms recur.

    >>> shared_by_stems([["ami-test-whisper-small", "ami-test-whisper-large"], ["ted-whisper-small"]])
    ['ami-test', 'ted']
    """
    for is_set_first in (True, False):
        arms_by_name = []
        for stems in sets:
            cuts = [dict(_cuts(stem, is_set_first=is_set_first)) for stem in stems]
            arms_by_name.append(
                {name: {own[name] for own in cuts} for name in cuts[0] if all(name in own for own in cuts)}
            )
        found = []
        for own in arms_by_name:
            elsewhere = {arm for other in arms_by_name if other is not own for arms in other.values() for arm in arms}
            recurring = {name: len(arms & elsewhere) for name, arms in own.items() if arms & elsewhere}
            found.append(max(recurring, key=recurring.__getitem__, default=""))
        if all(found) and len(set(found)) == len(found):
            return found
    return None

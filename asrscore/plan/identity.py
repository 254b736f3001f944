"""What tells a table's utterances apart, and what tells its arms apart where an utterance has several rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from asrscore.errors import InputError
from asrscore.plan import contents
from asrscore.plan.model import Decision, PlannedTable
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import FILE, FOLDER, Table

_GROUP_WORDS = frozenset(("set", "dataset", "corpus", "split", "subset", "folder", "language", "lang", "speaker"))


class Strength(IntEnum):
    """How far columns can be trusted as ids before the text is looked at."""

    ROW_NUMBER = 0
    NAMED_NUMBER = 1
    IDENTIFIER = 2
    NAMED = 3


class Key(NamedTuple):
    columns: tuple[str, ...]
    strength: Strength


def possible_keys(planned: PlannedTable, among: Sequence[str]) -> Iterator[Key]:
    """The columns that could be ids, the likeliest first. Their order in the table plays no part."""
    table = planned.table
    start, folder = names.find(among, names.START), names.find(among, (FOLDER, *names.SPEAKER))
    named = [column for column in names.find_all(among, names.ID + names.AUDIO) if contents.sample(table, column)]
    for column in named:
        is_file = table.shape == "files" and column == FILE
        strength = Strength.NAMED_NUMBER if contents.counts_rows(table, column) and not is_file else Strength.NAMED
        if start and names.canonical(column) in names.AUDIO:
            # As in NeMo, several segments may share one audio file.
            yield Key((column, start), strength)
        yield Key((column,), strength)
    if start and (recording := names.find(among, names.RECORDING)):
        yield Key((recording, start), Strength.NAMED)
    others = sorted(column for column in among if column not in named and contents.could_identify(table, column))
    others = [column for column in others if not names.words(column) & (names.CLIP_WORDS | names.RETRY_WORDS)]
    for column in sorted(others, key=lambda column: contents.counts_rows(table, column)):
        yield Key((column,), Strength.ROW_NUMBER if contents.counts_rows(table, column) else Strength.IDENTIFIER)
    if folder and named:
        yield Key((folder, named[0]), Strength.NAMED)


def complete_keys(planned: PlannedTable) -> list[str]:
    if not planned.plan.id_columns:
        raise InputError.at(planned.table.name, None, "it has no column of ids", "name one with --id-column")
    keys = planned.keys(planned.plan.id_columns)
    if "" in keys:
        raise planned.table.error(keys.index(""), f"the row has no {planned.plan.id_columns[-1]!r}")
    return keys


def spaced(texts: Iterable[object]) -> list[str]:
    written = list(map(str, texts))
    # A long table repeats each reference for every arm.
    by_text = {text: " ".join(text.split()) for text in set(written)}
    return list(map(by_text.__getitem__, written))


class _Rows:
    """The rows of a table of references: each one's arm, and the facts that belong to its clip."""

    def __init__(self, planned: PlannedTable) -> None:
        self.planned, self.arms = planned, planned.arm_keys()
        self.arm_count = len(set(self.arms))

    def are_distinct(self, keys: Sequence[str]) -> bool:
        return len(set(zip(self.arms, keys, strict=True)) if self.arm_count > 1 else set(keys)) == len(keys)

    def clips(self) -> list[tuple[str, ...]]:
        table = self.planned.table
        about_clips = names.find_all(table.columns, (*names.AUDIO, *names.START, FOLDER))
        about_clips += [column for column in self.planned.spare_columns if names.words(column) & names.CLIP_WORDS]
        references = spaced(table.columns[str(self.planned.plan.ref_column)])
        return list(zip(references, *(labels(table.columns[column]) for column in about_clips), strict=True))

    def fit(self, keys: Sequence[str]) -> bool:
        """Whether rows with one key are one clip, and several arms' rows for a clip have one key."""
        if not self.are_distinct(keys):
            return len(set(zip(self.arms, keys, strict=True))) == len(
                set(zip(self.arms, keys, self.clips(), strict=True))
            )
        if self.arm_count > 1 and len(set(keys)) == len(keys):
            return len(set(self.clips())) > len(keys) * 0.75
        return True


def identified(planned: PlannedTable) -> PlannedTable:
    """A table of references with its id columns, under which no two utterances collide."""
    if planned.plan.value("match") == "order":
        return planned.without(planned.plan.id_columns)
    rows = _Rows(planned)
    if not planned.plan.id_columns:
        planned = _with_best_key(rows)
    if not planned.plan.id_columns:
        return with_colliding_arms(planned, labels(planned.table.columns[str(planned.plan.ref_column)]))
    keys = complete_keys(planned)
    if rows.are_distinct(keys):
        return planned
    if not _Rows(planned).fit(keys):
        return planned.deciding(repeats=Decision("separate", "their references or their clips differ", "contents"))
    planned = with_colliding_arms(planned, keys)
    return planned if _Rows(planned).are_distinct(keys) else planned.deciding(repeats=_meaning_of_repeats(planned))


def _with_best_key(rows: _Rows) -> PlannedTable:
    planned = rows.planned
    keys = (key for key in possible_keys(planned, planned.spare_columns) if key.strength > Strength.ROW_NUMBER)
    first_named = None
    for key in keys:
        is_named = key.strength != Strength.IDENTIFIER
        values = planned.keys(key.columns)
        if is_named and not first_named and rows.fit(values):
            return planned.giving(key.columns, Decision.by_name("id"))
        if first_named and not is_named and (qualified := _qualified(rows, first_named)):
            return qualified
        if "" not in values and rows.fit(values) and (is_named or _looks_like_ids(rows, values)):
            why = (
                f"{first_named.columns[0]!r} does not tell the utterances apart"
                if first_named
                else "its values are distinct"
            )
            return planned.giving(key.columns, Decision("id", why, "contents" if first_named else "default"))
        if is_named and not rows.are_distinct(values):
            first_named = first_named or key
    if not first_named:
        return planned
    return _qualified(rows, first_named) or planned.giving(first_named.columns, Decision.by_name("id"))


def _looks_like_ids(rows: _Rows, values: Sequence[str]) -> bool:
    """A column of words may be an arm's outputs, and one that is distinct in a few rows may be anything."""
    is_coded = all(any(map(str.isdigit, value)) or "." in value or "_" in value for value in values[:50])
    first = next(iter(rows.planned.table.columns))
    is_first = labels(rows.planned.table.columns[first]) == values and not any(" " in value for value in values[:50])
    return (is_coded or is_first) and (len(set(values)) > 1 or len(values) == rows.arm_count)


def _qualified(rows: _Rows, key: Key) -> PlannedTable | None:
    """With the column that says whose id it is, as the speaker's folder does for `001`."""
    planned, table = rows.planned, rows.planned.table
    wanted = len(set(zip(planned.keys(key.columns), rows.clips(), strict=True)))
    qualifiers = [column for column in planned.spare_columns if column not in key.columns]
    for column in sorted(qualifiers, key=lambda column: (not names.words(column) & _GROUP_WORDS, column)):
        if not contents.could_identify(table, column) or contents.is_row_number(table, column):
            continue
        is_group = names.words(column) & _GROUP_WORDS or len(set(labels(table.columns[column]))) <= len(table) / 2
        values = planned.keys((column, *key.columns))
        if is_group and len(set(values)) == wanted and rows.fit(values):
            return planned.giving(
                (column, *key.columns), Decision("id", "only together they name one utterance", "contents")
            )
    return None


def _meaning_of_repeats(planned: PlannedTable) -> Decision:
    """FLEURS gives one id to all readings of a sentence. A retry has a status, or names the same audio file."""
    table, plan = planned.table, planned.plan
    is_log = any(names.words(column) & names.RETRY_WORDS for column in table.columns)
    if plan.hyp_columns and not is_log and not names.find(table.columns, names.AUDIO):
        rows = list(zip(planned.arm_keys(), planned.keys(plan.id_columns), strict=True))
        outputs = [labels(table.columns[column]) for column in plan.hyp_columns]
        if len(set(zip(rows, *outputs, strict=True))) > len(set(rows)) and all(map(all, outputs)):
            return Decision("separate", "their outputs differ, and nothing marks them as retries", "contents")
    return Decision("retries", "they are for one clip")


def with_colliding_arms(planned: PlannedTable, utterances: Sequence[object]) -> PlannedTable:
    """With a further arm column, if each of its values answers most utterances once, as two providers of a model do."""
    table, arms = planned.table, planned.arm_keys()
    if any(role.is_chosen for column, role in planned.plan.columns.items() if role.value == "arm"):
        return planned
    pairs = len(set(zip(arms, utterances, strict=True)))
    if pairs == len(table):
        return planned
    for column in sorted(planned.spare_columns, key=lambda column: (not names.words(column) & names.ARM_WORDS, column)):
        if names.words(column) & (names.RETRY_WORDS | names.CLIP_WORDS):
            continue
        values = labels(table.columns[column])
        is_ours = names.canonical(column) == "mode" and "acc" in values
        if not is_ours and "" not in values and _splits_into_runs(arms, values, utterances, pairs):
            why = Decision("arm", "it tells apart rows that would otherwise repeat", "contents")
            earlier = {name: planned.plan.columns[name] for name in planned.plan.arm_columns}
            split = planned.without(earlier).giving([column], why)
            return split.deciding(columns=split.plan.columns | earlier)
    return planned


def _splits_into_runs(arms: Sequence[str], values: Sequence[str], utterances: Sequence[object], pairs: int) -> bool:
    if len(set(values)) > max(len(values) // 2, 2) or max(map(len, values)) > 100:
        return False
    runs: defaultdict[tuple[str, str], set[object]] = defaultdict(set)
    for arm, value, utterance in zip(arms, values, utterances, strict=True):
        runs[arm, value].add(utterance)
    whole = Counter(arm for arm, _ in set(zip(arms, utterances, strict=True)))
    is_crossed = all(len(own) > whole[arm] / 2 for (arm, _), own in runs.items())
    # Two retries of one utterance differ in any column that varies.
    return is_crossed and max(whole.values()) > 1 and sum(map(len, runs.values())) > pairs


def occurrences(*columns: Sequence[object]) -> list[int]:
    """For each row, how many earlier rows have the same cells."""
    seen: defaultdict[object, int] = defaultdict(int)
    numbers = []
    for cells in zip(*columns, strict=True):
        numbers.append(seen[cells])
        seen[cells] += 1
    return numbers


def row_ids(planned: PlannedTable) -> list[str]:
    """The utterance of each row of references. Those that share an id are `a`, `a#2`, and so on."""
    plan = planned.plan
    if plan.id_columns and plan.value("repeats") != "separate":
        return complete_keys(planned)
    arms = planned.arm_keys()
    in_order = [str(number + 1) for number in occurrences(arms)]
    if not plan.id_columns and (not plan.arm_columns or plan.value("match") == "order"):
        return in_order
    texts = spaced(planned.table.columns[str(plan.ref_column)])
    keys = complete_keys(planned) if plan.id_columns else [""] * len(texts)
    # Each arm may list the utterances in an order of its own, so they are known by their references.
    utterances = list(zip(keys, texts, occurrences(arms, keys, texts), strict=True))
    distinct = list(dict.fromkeys(utterances))
    numbers = dict(zip(distinct, occurrences([key for key, _, _ in distinct]), strict=True))
    if plan.id_columns:
        return [f"{each[0]}#{numbers[each] + 1}" if numbers[each] else each[0] for each in utterances]
    has_equal_arms = len(set(Counter(arms).values())) == 1
    if has_equal_arms and len(distinct) > len(set(in_order)):
        return in_order
    return [str(numbers[each] + 1) for each in utterances]


def different_references(key: str, table: Table, row: int, earlier: Table, earlier_row: int) -> InputError:
    file, line = earlier.file_of(earlier_row), earlier.lines[earlier_row]
    place = f"on line {line}" if line and file == table.file_of(row) else f"in {file}"
    return table.error(row, f"the id {key!r} already has a different reference, {place}")

"""The columns that could be a table's ids, and the id of each of its rows."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple

from asrscore.errors import InputError
from asrscore.plan import contents
from asrscore.plan.model import PlannedTable
from asrscore.read import names
from asrscore.read.table import FILE, FOLDER, Table


class Strength(IntEnum):
    """How far columns can be trusted as ids before the text is looked at."""

    # Small whole numbers, which may only count the rows.
    ROW_NUMBER = 0
    # The same under a name such as `id`.
    NAMED_NUMBER = 1
    # Values that look like ids, under any name.
    IDENTIFIER = 2
    # The same under a name such as `id` or `path`.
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
    """Each row's id as written. Raises `InputError` if any row has none."""
    if not planned.plan.id_columns:
        raise InputError.at(planned.table.name, None, "it has no column of ids", "name one with --id-column")
    keys = planned.keys(planned.plan.id_columns)
    if "" in keys:
        raise planned.table.error(keys.index(""), f"the row has no {planned.plan.id_columns[-1]!r}")
    return keys


def spaced(texts: Iterable[object]) -> list[str]:
    """The texts with single spaces between their words, for comparing."""
    written = list(map(str, texts))
    # A long table repeats each reference for every arm.
    by_text = {text: " ".join(text.split()) for text in set(written)}
    return list(map(by_text.__getitem__, written))


def occurrences(*columns: Sequence[object]) -> list[int]:
    """For each row, how many earlier rows have the same cells.

    >>> occurrences(["a", "b", "a", "a"])
    [0, 0, 1, 2]
    """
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

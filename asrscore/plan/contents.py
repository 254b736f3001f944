"""What kind of values a column holds, judged from a sample."""

import re
from statistics import fmean

from asrscore.plan.resemblance import spread, word_count
from asrscore.read import names, segments
from asrscore.read.cells import labels
from asrscore.read.table import Table

_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+([eE][-+]?\d+)?%?")
_LONGEST_ID = 400


def sample(table: Table, column: str) -> list[str]:
    """Some of the cells that are not empty."""
    cells = table.columns[column]
    if filled := list(filter(None, labels(list(spread(cells))))):
        return filled
    # The column is so sparse that all of it must be searched.
    return list(spread(list(filter(None, labels(cells)))))


def holds_numbers(table: Table, column: str) -> bool:
    cells = sample(table, column)
    return bool(cells) and all(map(_NUMBER.fullmatch, cells))


def holds_fractions(table: Table, column: str) -> bool:
    return holds_numbers(table, column) and not all(cell.removesuffix(".0").isdigit() for cell in sample(table, column))


def holds_records(table: Table, column: str) -> bool:
    """Whether its cells are structures of some kind, and neither texts nor lists of texts."""
    for cell in spread(table.columns[column]):
        first = cell[0] if isinstance(cell, list) and cell else cell
        if isinstance(first, bytes | bool | list) or (
            isinstance(first, dict) and not names.find(first, names.TEXT + names.HYP)
        ):
            return True
    return False


def words_per_cell(table: Table, column: str) -> float:
    return fmean(map(word_count, sample(table, column) or [""]))


def characters_per_cell(table: Table, column: str) -> float:
    return fmean(map(len, labels(list(spread(table.columns[column], 1_000)))))


def named_ids(table: Table) -> list[str]:
    """The cells of the column that is named as the id, or else as the audio."""
    column = names.find(table.columns, names.ID + names.AUDIO)
    return labels(table.columns[column]) if column else []


def holds_prose(table: Table, column: str) -> bool:
    """Whether it holds several words a cell, which are not the same few throughout."""
    cells = sample(table, column)
    if not cells or holds_numbers(table, column) or holds_records(table, column):
        return False
    return words_per_cell(table, column) >= (2 if len(set(cells)) > len(cells) / 2 else 4)


def counts_rows(table: Table, column: str) -> bool:
    """Whether it holds small whole numbers, as a row number does, also after rows were sorted or filtered."""
    cells = [cell.removesuffix(".0") for cell in sample(table, column)]
    return bool(cells) and all(cell.isdecimal() and len(cell) < 10 and int(cell) <= 3 * len(table) for cell in cells)


def is_measure(table: Table, column: str) -> bool:
    if names.words(column) & names.MEASURE_WORDS:
        return holds_numbers(table, column)
    return holds_fractions(table, column)


def could_identify(table: Table, column: str) -> bool:
    """Whether its values could name utterances or arms. A duration or a sentence does not."""
    cells = sample(table, column)
    if not cells or is_measure(table, column) or holds_records(table, column):
        return False
    return max(map(len, cells)) <= _LONGEST_ID and fmean(len(cell.split()) for cell in cells) < 3


def is_one_recording(table: Table) -> bool:
    """Whether its rows are segments, with times or speakers but nothing that names a clip."""
    if table.shape != "rows" or not segments.text_column(table):
        return False
    key = names.find(table.columns, names.ID)
    if names.find(table.columns, names.AUDIO + names.RECORDING) or (key and not counts_rows(table, key)):
        return False
    return bool(names.find(table.columns, names.START if key else names.START + names.SPEAKER))


def is_row_number(table: Table, column: str) -> bool:
    """Whether it is the index that pandas or a spreadsheet added."""
    is_unnamed = names.words(column) - {"0", "1"} <= {"column", "unnamed", "index", "idx", "level", "row", "no"}
    return is_unnamed and counts_rows(table, column)

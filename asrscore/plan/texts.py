"""A column's cells as transcripts: one text each, without what nobody spoke."""

import ast
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from statistics import fmean
from typing import Any

from asrscore.plan import unspoken
from asrscore.plan.model import Decision, PlannedTable
from asrscore.plan.resemblance import resemblance, spread, word_count
from asrscore.plan.utterances import Utterances
from asrscore.read import names
from asrscore.read.cells import SPREADSHEET_ERRORS, as_text, labels
from asrscore.read.transcript import Cell, Transcript

BETWEEN_LABELS = "; "

_SAVED_BY_PYTHON = ("['", '["', "[{'", '[{"', "{'", '{"', "b'", 'b"')
# NumPy writes no commas between an array's items.
_BETWEEN_ARRAY_ITEMS = re.compile(r"""(?<=[^,\[:]['"])\s+(?=['"])""")
_COUNTERPARTS = 2_000


def _unpacked(cells: list[Any]) -> list[Any]:
    """A list or a dict that Python saved into a CSV is one again, and bytes are text."""
    filled = [cell for cell in spread(cells) if cell and cell != "[]"]
    if not filled or not all(isinstance(cell, str) and cell.startswith(_SAVED_BY_PYTHON) for cell in filled):
        return cells

    def parsed(cell: Any) -> Any:
        with suppress(ValueError, TypeError, SyntaxError, RecursionError, MemoryError):
            value = ast.literal_eval(_BETWEEN_ARRAY_ITEMS.sub(",", cell) if cell.startswith("[") else cell)
            if isinstance(value, bytes):
                return value.decode()
            return value if isinstance(value, list | dict) else cell
        return cell

    return [parsed(cell) if isinstance(cell, str) else cell for cell in cells]


def _inner_text(value: Any) -> Any:
    """A result such as `{"text": …, "score": …}` stands for its text."""
    key = names.find(map(str, value), (*names.TEXT, *names.HYP, "word")) if isinstance(value, dict) else None
    return value[key] if key else value


def _meaning_of_lists(columns: Sequence[list[Any]], references: Sequence[Any]) -> Decision | None:
    """Whether cells that are lists hold rival hypotheses, or the parts of one transcript."""
    lists = [list(map(_inner_text, cell)) for cells in columns for cell in spread(cells) if isinstance(cell, list)]
    several = [each for each in lists if len(each) > 1]
    if not several:
        return None
    if fmean(resemblance(each[0], each[1]) for each in several) >= 0.4:
        return Decision("hypotheses", "the items of each list resemble each other", "contents")
    said = fmean(map(word_count, references)) if references else 0
    first = fmean(word_count(str(each[0])) for each in several)
    whole = fmean(word_count(" ".join(map(str, each))) for each in several)
    if said and abs(first - said) < abs(whole - said):
        return Decision("hypotheses", "one item is as long as a reference", "contents")
    return Decision("parts", "its items are words or phrases")


def _texts(planned: PlannedTable, column: str) -> list[Cell]:
    table = planned.table
    cells = _unpacked(table.columns[column])
    if set(map(type, cells)) <= {str, Transcript, type(None)}:
        return cells
    are_hypotheses = planned.plan.value("lists") == "hypotheses"
    texts: list[Cell] = []
    for row, cell in enumerate(map(_inner_text, cells)):
        if isinstance(cell, list) and all(isinstance(_inner_text(item), str) for item in cell):
            cell = " ".join(map(_inner_text, cell[:1] if are_hypotheses else cell))
        if isinstance(cell, list | dict | bytes):
            raise table.error(row, f"{column!r} holds a {type(cell).__name__}, not text")
        texts.append(cell if isinstance(cell, Transcript) else as_text(cell))
    return texts


def check_for_spreadsheet_errors(planned: PlannedTable) -> None:
    """Refuse a cell such as #N/A in a column that is scored or matched by. Elsewhere it does no harm."""
    table = planned.table
    # Only CSV, TSV and Excel files have a decision about their header.
    if not planned.plan.header:
        return
    for column in planned.plan.having("id", "reference", "output", "arm"):
        cells = labels(table.columns[column])
        if found := SPREADSHEET_ERRORS.intersection(cells):
            row = min(map(cells.index, found))
            raise table.error(row, f"{column!r} holds the spreadsheet error {cells[row]}")


def _counterparts(planned: PlannedTable, utterances: Utterances) -> Sequence[Any]:
    """The other side's texts."""
    with_outputs = [each for each in utterances.tables if each.plan.hyp_columns]
    if planned.plan.hyp_columns or not with_outputs:
        return utterances.texts
    return with_outputs[0].table.columns[with_outputs[0].plan.hyp_columns[0]]


def with_structure(planned: PlannedTable, utterances: Utterances) -> PlannedTable:
    """With the decisions about lists, speaker labels and timestamps."""
    columns, counterparts = planned.plan.having("reference", "output"), _counterparts(planned, utterances)
    if planned.is_settled or not columns:
        return planned
    lists = _meaning_of_lists(
        [_unpacked(list(spread(planned.table.columns[each]))) for each in columns], spread(counterparts)
    )
    planned = planned.deciding(lists=lists)
    texts = [_texts(planned, column) for column in columns]
    other_side = [cell for cell in spread(counterparts, _COUNTERPARTS) if isinstance(cell, str | Transcript)]
    if found := sorted({label for cells in texts for label in unspoken.find_labels(cells, other_side)}):
        why = "they recur or are usual ones"
        planned = planned.deciding(labels=Decision(BETWEEN_LABELS.join(found), why, "contents"))
    if any(map(unspoken.has_timestamps, texts)):
        planned = planned.deciding(timestamps=Decision("structure", "they are laid out as timestamps are", "contents"))
    return planned


def transcripts(planned: PlannedTable, column: str) -> Sequence[Cell]:
    """A column as it is scored. A cell is a `Transcript` only where the file holds more than its text."""
    plan, table = planned.plan, planned.table
    typed = plan.value("labels").split(BETWEEN_LABELS.strip())
    # A name may have a comma, and a user may put commas between names.
    parts = [part for label in typed for part in label.split(",")] if plan.is_chosen("labels") else []
    speakers = list(filter(None, map(str.strip, typed + parts)))
    cells = unspoken.spoken(_texts(planned, column), speakers, timestamps=plan.value("timestamps") == "structure")
    if table.shape == "files":
        return [
            " ".join(cell.split()) if isinstance(cell, str) else cell for cell in _with_words(planned, column, cells)
        ]
    return _with_words(planned, column, cells)


def words_column(planned: PlannedTable) -> str | None:
    """The column of word lists, if the table has one column of outputs for them to belong to."""
    return names.find(planned.plan.having("measure"), ("words",)) if len(planned.plan.hyp_columns) == 1 else None


def _with_words(planned: PlannedTable, column: str, cells: Sequence[Cell]) -> Sequence[Cell]:
    word_lists = words_column(planned)
    if not word_lists or column not in planned.plan.hyp_columns:
        return cells

    def with_words(cell: Cell, words: object) -> Cell:
        if cell is None or not words or not isinstance(words, list):
            return cell
        return replace(cell, word_list=words) if isinstance(cell, Transcript) else Transcript(cell, words)

    return list(map(with_words, cells, planned.table.columns[word_lists], strict=True))

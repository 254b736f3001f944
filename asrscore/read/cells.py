"""A column's cells as text, exactly as they were typed."""

from dataclasses import replace
from typing import Any

from asrscore.read.table import Table
from asrscore.read.transcript import Transcript


def as_text(value: Any) -> str | None:
    """None for a missing cell. A spreadsheet's 7.0 is "7", so that ids compare as text."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float):
        return None if value != value else str(int(value)) if value.is_integer() else str(value)
    return str(value)


def labels(values: list[Any]) -> list[str]:
    """Ids, names and metadata: trimmed, and "" when missing."""
    try:
        return list(map(str.strip, values))
    except TypeError:
        return [(as_text(value) or "").strip() for value in values]


def transcripts(table: Table, column: str, words_column: str | None = None) -> list[str | Transcript | None]:
    """A cell is a `Transcript` only where the file holds more than its text."""
    cells = table.columns[column]
    if not set(map(type, cells)) <= {str, Transcript, type(None)}:
        cells = [_transcript(table, column, row) for row in range(len(cells))]
    if words_column:
        cells = list(map(_with_words, cells, table.columns[words_column]))
    return cells


def _transcript(table: Table, column: str, row: int) -> str | Transcript | None:
    value = table.columns[column][row]
    if isinstance(value, list) and all(isinstance(word, str) for word in value):
        return " ".join(value)
    if isinstance(value, list | dict | bytes):
        raise table.error(row, f"{column!r} holds a {type(value).__name__}, not text")
    return value if isinstance(value, Transcript) else as_text(value)


def _with_words(cell: str | Transcript | None, words: object) -> str | Transcript | None:
    if cell is None or not words or not isinstance(words, list):
        return cell
    return replace(cell, word_list=words) if isinstance(cell, Transcript) else Transcript(cell, words)

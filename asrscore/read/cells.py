"""A column's cells as text, exactly as they were typed."""

from typing import Any

from asrscore.read.table import Table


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


def transcripts(table: Table, column: str) -> list[str | None]:
    values = table.columns[column]
    if set(map(type, values)) <= {str, type(None)}:
        return values
    texts = []
    for row, value in enumerate(values):
        if isinstance(value, list) and all(isinstance(word, str) for word in value):
            value = " ".join(value)
        if isinstance(value, list | dict | bytes):
            raise table.error(row, f"{column!r} holds a {type(value).__name__}, not text")
        texts.append(as_text(value))
    return texts

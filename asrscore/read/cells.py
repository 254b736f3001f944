"""Cells as text, exactly as they were typed, and as times."""

import math
from typing import Any

SPREADSHEET_ERRORS = frozenset(("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"))


def as_text(value: Any) -> str | None:
    """None for a missing cell. A spreadsheet's 7.0 is "7", so that ids compare as text."""
    if value is None or isinstance(value, str):
        return value
    if isinstance(value, float) and math.isnan(value):
        return None
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def labels(values: list[Any]) -> list[str]:
    """Ids, names and metadata: trimmed, and "" when missing."""
    try:
        return list(map(str.strip, values))
    except TypeError:
        return [(as_text(value) or "").strip() for value in values]


def seconds(value: Any, column: str = "") -> float | None:
    """None for what is no time. A column whose name ends in "ms" counts milliseconds.

    >>> seconds("1:02,5"), seconds(1500, "start_ms"), seconds("soon")
    (62.5, 1.5, None)
    """
    total = 0.0
    try:
        for part in str(value).removesuffix("s").replace(",", ".").split(":"):
            total = 60 * total + float(part)
    except ValueError:
        return None
    if not math.isfinite(total):
        return None
    return total / 1000 if column.lower().rstrip(")]").endswith("ms") else total

"""Cells as text, exactly as they were typed, and as times."""

import math
import string
from functools import lru_cache
from typing import Any

from asrscore.read import names

SPREADSHEET_ERRORS = frozenset(("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#SPILL!"))
# The pattern that makes a spreadsheet run a cell as a formula.
FORMULA_START = r"\s*[=+\-@＝＋－＠]"

_UNIT_LETTERS = string.ascii_lowercase + "µ"
_SECONDS_IN = {
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "µs", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nanoseconds"), 1e-9),
    **dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0),
    **dict.fromkeys(("min", "mins", "minutes"), 60.0),
}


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


def duration(cell: str, column: str) -> float | None:
    """In seconds, by the cell's unit or else the column's. None for what is no length of time.

    >>> duration("500ms", "time"), duration("2", "time_min"), duration("1:30", "time"), duration("n/a", "time")
    (0.5, 120.0, 90.0, None)
    """
    number = cell.lower().rstrip(_UNIT_LETTERS)
    unit = cell[len(number) :].lower() or _unit_of(column)
    value = seconds(number)
    return None if value is None or unit not in _SECONDS_IN else value * _SECONDS_IN[unit]


@lru_cache(maxsize=64)
def _unit_of(column: str) -> str:
    return next((unit for unit in _SECONDS_IN if unit in names.words(column)), "s")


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

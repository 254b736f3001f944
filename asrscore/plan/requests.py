"""The columns `status`, `error` and `mode`, which are asrscore's only where their values say so."""

import re
from collections.abc import Sequence
from typing import Any

from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import Table

ACCURACY_MODES = ("", "acc")

_OUR_MODES = frozenset(("acc", "latency"))
_ERROR_NAMES, _NO_ERROR = ("error", "error_message"), ("", "0", "false", "none", "null", "nan")
_SUCCESS = re.compile(r"|2\d\d( ok)?|ok|success(ful)?|succeeded|completed?|done|finished|true")
_FAILURE = re.compile(
    r"[45]\d\d\b.*|false|.*(error|fail|time(d.?)?out|exception|refus|abort|cancel|limit|quota|invalid|unavailable|denied).*",
    re.DOTALL,
)


def is_success(column: str, value: str) -> bool:
    return value in _NO_ERROR if names.canonical(column) in _ERROR_NAMES else _SUCCESS.fullmatch(value) is not None


def values(cells: Sequence[Any]) -> dict[Any, str]:
    """Each distinct cell, and its text in lower case. A list or a dict stands as its `repr`."""
    distinct = list(set(hashable(cells)))
    return {cell: label.lower().removesuffix(".0") for cell, label in zip(distinct, labels(distinct), strict=True)}


def hashable(cells: Sequence[Any]) -> Sequence[Any]:
    return list(map(repr, cells)) if {list, dict} & set(map(type, cells)) else cells


def describes_requests(table: Table, column: str, outputs: str) -> bool:
    """Whether a column says which requests failed or count.

    A status of "reviewed" beside an output is somebody's note, and a mode of "streaming" a fact about the arm.
    """
    name = names.canonical(column)
    if name not in ("status", "mode", *_ERROR_NAMES):
        return False
    found = values(table.columns[column])
    if name == "mode":
        return not _OUR_MODES.isdisjoint(found.values())
    unknown = {cell for cell, text in found.items() if not is_success(column, text)}
    # A status may say that it is a failure. An error is known only by standing where there is no output.
    if name == "status":
        unknown = {cell for cell in unknown if not _FAILURE.fullmatch(found[cell][:200])}
    if not unknown:
        return True
    pairs = zip(hashable(table.columns[column]), labels(table.columns[outputs]), strict=True)
    return len(unknown) < len(found) and not any(output for cell, output in pairs if cell in unknown)

"""The columns `status` and `mode`, which are asrscore's only where their values say so."""

import re
from collections.abc import Sequence
from typing import Any

from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import Table

ACCURACY_MODES = ("", "acc")

_OUR_MODES = frozenset(("acc", "latency"))
_SUCCESS = re.compile(r"|2\d\d( ok)?|ok|success(ful)?|succeeded|completed?|done|finished|true")
_FAILURE = re.compile(
    r"[45]\d\d\b.*|false|.*(error|fail|time(d.?)?out|exception|refus|abort|cancel|limit|quota|invalid|unavailable|denied).*",
    re.DOTALL,
)


def is_success(status: str) -> bool:
    return _SUCCESS.fullmatch(status) is not None


def values(cells: Sequence[Any]) -> dict[Any, str]:
    """Each distinct cell, and its text in lower case. A list or a dict stands as its `repr`."""
    distinct = list(set(hashable(cells)))
    return {cell: label.lower().removesuffix(".0") for cell, label in zip(distinct, labels(distinct), strict=True)}


def hashable(cells: Sequence[Any]) -> Sequence[Any]:
    return list(map(repr, cells)) if {list, dict} & set(map(type, cells)) else cells


def is_ours(table: Table, column: str, outputs: str) -> bool:
    """A status of "reviewed" beside an output is somebody's note, and a mode of "streaming" a fact about the arm."""
    name = names.canonical(column)
    if name not in ("status", "mode"):
        return False
    found = values(table.columns[column])
    if name == "mode":
        return not _OUR_MODES.isdisjoint(found.values())
    unknown = {cell for cell, text in found.items() if not is_success(text) and not _FAILURE.fullmatch(text[:200])}
    if not unknown:
        return True
    pairs = zip(hashable(table.columns[column]), labels(table.columns[outputs]), strict=True)
    return len(unknown) < len(found) and not any(output for cell, output in pairs if cell in unknown)

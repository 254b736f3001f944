"""What lies in a folder without being data: a stray file among transcripts, or a table that fits nothing."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from asrscore.errors import InputError, NoReferencesError, WhichReferencesError
from asrscore.plan import ids
from asrscore.plan.hints import Hint, hint_of, is_only_paperwork, is_paperwork
from asrscore.plan.model import Decision, PlannedTable
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import FILE, Table

_STRAY = "it is unlike the folder's other files, and nothing matches it"


def without_stray_files(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """A file with an odd name is skipped if no other table has its id. Any other file must be readable."""
    table = planned.table
    odd = _odd_rows(table) if table.shape == "files" and len(table) > 1 else set()
    if odd:
        odd = _unmatched(table, odd, others)
    if odd and len(odd) < len(table):
        strays = {table.file_of(row) for row in odd}
        table = table.taking([row for row in range(len(table)) if row not in odd])
        table = replace(table, faults=tuple(fault for fault in table.faults if fault.file not in strays))
        planned = replace(planned, table=table, skipped={**planned.skipped, **dict.fromkeys(sorted(strays), _STRAY)})
    if table.faults:
        return replace(planned, problem=InputError.of_all(table.faults))
    return planned if len(table) else replace(planned, problem=InputError.at(table.name, None, "the file has no rows"))


def _unmatched(table: Table, rows: set[int], others: Sequence[PlannedTable]) -> set[int]:
    """Those of these rows whose files no other table has among its ids."""
    for other in others:
        for column in names.find_all(other.table.columns, names.ID + names.AUDIO):
            if known := labels(other.table.columns[column]):
                found = ids.positions(ids.comparable(known, table.columns[FILE], are_files=True))
                # Each folder may have its own notes.txt.
                rows = {row for row in rows if found[row] == ids.UNMATCHED or _is_stray_in(other.table, found[row])}
    return rows


def skipped_if_stray(planned: PlannedTable, used: Sequence[PlannedTable]) -> PlannedTable:
    """A table with a problem is skipped if it was only found beside others, unless it was plainly meant.

    `used` are the tables of outputs that can be scored.
    """
    table, problem = planned.table, planned.problem
    if not problem or not planned.is_optional or planned.plan.is_chosen("role"):
        return planned
    why = "its name and its contents are not those of transcripts"
    if planned.plan.hyp_columns or not _holds_paperwork(planned):
        why = problem.parts[0].cause
        is_like_used = any(_suffixes(each.table) == _suffixes(table) for each in used)
        is_named = planned.plan.hyp_columns or hint_of(table.stem) <= Hint.A_SYSTEM
        is_meant = is_named or is_like_used or len(table.faults) < len(table)
        if not used or isinstance(problem, NoReferencesError | WhichReferencesError) or (table.faults and is_meant):
            return planned
    return replace(planned, problem=None).deciding(role=Decision("ignored", why, "contents"), columns={})


def _holds_paperwork(planned: PlannedTable) -> bool:
    stems = [planned.plan.value("sheet") or source.stem for source in planned.table.sources]
    return bool(stems) and all(map(is_paperwork, stems))


def _suffixes(table: Table) -> set[str]:
    return {source.suffix for source in table.sources}


def _is_stray_in(table: Table, row: int) -> bool:
    return table.shape == "files" and is_only_paperwork(table.columns[FILE][row])


def _odd_rows(table: Table) -> set[int]:
    """The files that are named as paperwork, or without the suffix or the number that most names have."""
    stems = table.columns[FILE]
    suffixes = [PurePosixPath(table.file_of(row)).suffix.lower() for row in range(len(table))]
    odd = {row for row, stem in enumerate(stems) if is_only_paperwork(stem)}
    if len(odd) == len(table):
        return set()
    for values in (suffixes, ["numbered" if any(map(str.isdigit, stem)) else "" for stem in stems]):
        usual, count = Counter(values).most_common(1)[0]
        if usual and count >= 2 / 3 * len(table):
            odd.update(row for row, value in enumerate(values) if value != usual)
    return odd

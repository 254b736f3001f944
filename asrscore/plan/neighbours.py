"""Readings of a file that only the files beside it can settle."""

from collections.abc import Sequence
from dataclasses import replace

from asrscore.errors import InputError, quoted
from asrscore.plan import contents, layout, recordings, unspoken
from asrscore.plan.ids import most_are_among
from asrscore.plan.model import WITHOUT_A_SET, Basis, Decision, PlannedTable
from asrscore.read import names, plain
from asrscore.read.cells import labels
from asrscore.read.table import Table

_LINES_SEARCHED = 500


def fitted(tables: Sequence[PlannedTable]) -> list[PlannedTable]:
    """The tables, each in the reading under which it fits the others."""
    result = list(tables)
    steps = (
        _with_ids_in_lines,
        recordings.with_whole_recordings,
        _as_one_transcript,
        _cut_to_fit,
        recordings.fitted_to_stm,
    )
    for step in steps:
        readable = [each for each in result if not each.problem and each.plan.value("role") not in WITHOUT_A_SET]
        changed = {each: step(each, [other for other in readable if other is not each]) for each in readable}
        result = [changed.get(each, each) for each in result]
    return result


def _first_words(table: Table) -> list[str]:
    return [first for first, _ in plain.split_ids(list(filter(None, labels(table.columns["text"]))))]


def _with_ids_in_lines(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """A first word such as "10" or "alpha" is an id if another file has it as one."""
    table = planned.table
    own = _first_words(table) if table.shape == "lines" and planned.is_open_to_reading else []
    if not own or len(set(own)) < len(own):
        return planned
    are_numbers = len(own) > 1 and all(map(str.isdecimal, own))
    for other in others:
        if other.table.shape != "lines":
            has_them = most_are_among(own, contents.named_ids(other.table))
        elif are_numbers and own == _first_words(other.table):
            cause = f"cannot tell whether the numbers that start its lines ({quoted(own)}) are ids or speech"
            option = "--read-as kaldi takes them as ids, and --read-as lines as speech"
            return replace(planned, problem=InputError.at(table.name, None, cause, option))
        else:
            # The same numbers in another order can only be ids.
            has_them = are_numbers and other.is_open_to_reading and sorted(own) == sorted(_first_words(other.table))
        if has_them:
            why = f"its lines start with the ids of {other.table.name}"
            return layout.read_again(planned, Decision("kaldi", why, "contents"))
    return planned


def _written_lines(table: Table) -> int:
    """The rows up to the last that is not blank."""
    if table.shape != "lines":
        return len(table)
    texts = table.columns["text"]
    return next((rows for rows in range(len(texts), 0, -1) if texts[rows - 1].strip()), 0)


def _lines_up(table: Table, other: Table) -> bool:
    """Whether they could be matched by order: they have as many rows, and the same starts if both have times."""
    if other.shape == "files" or max(_written_lines(table), _written_lines(other)) > min(len(table), len(other)):
        return False
    starts = [names.find(each.columns, names.START) for each in (table, other)]
    return not (starts[0] and starts[1]) or labels(table.columns[starts[0]]) == labels(other.columns[starts[1]])


def _is_unkeyed(table: Table) -> bool:
    return table.shape == "lines" or contents.is_one_recording(table)


def _is_whole(planned: PlannedTable) -> bool:
    """Whether it is a whole recording's transcript, or a folder of them."""
    table = planned.table
    if table.shape == "lines" and _written_lines(table) > 1:
        # A dialogue's lines are its turns, which another file need not share.
        return planned.is_open_to_reading and bool(
            unspoken.find_labels(["\n".join(table.columns["text"][:_LINES_SEARCHED])])
        )
    return table.shape == "files" or (table.shape == "lines" and _written_lines(table) == 1)


def _as_one_transcript(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """Lines and segments are matched by their order, unless they stand beside a whole transcript."""
    table = planned.table
    if not planned.is_open_to_reading or not _is_unkeyed(table):
        return planned
    has_peer = _written_lines(table) > 1 and any(_lines_up(table, other.table) for other in others)
    if has_peer and any(other.is_settled and _lines_up(table, other.table) for other in others):
        return planned
    if any(other.is_settled and other.table.shape == "lines" and len(other.table) > 1 for other in others):
        return planned
    # A stray file must not break up files that line up.
    named = [other for other in others if not (other.is_optional and has_peer)]
    unequal = [other for other in named if not _lines_up(table, other.table)]
    is_beside_whole = any(_is_whole(other) or contents.is_one_recording(other.table) for other in unequal)
    is_whole_itself = _is_whole(planned) or table.shape == "rows"
    if not is_beside_whole and not (is_whole_itself and any(_is_unkeyed(other.table) for other in unequal)):
        return planned
    basis: Basis = "contents" if _written_lines(table) > 1 else "default"
    return layout.read_again(planned, Decision("transcript", "its rows do not line up with the others'", basis))


def _cut_to_fit(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """Blank lines at a file's end are no rows, unless another file has something to set against them."""
    table = planned.table
    if table.shape != "lines":
        return planned
    lengths = (_written_lines(other.table) for other in (planned, *others) if other.table.shape != "files")
    rows = max((length for length in lengths if length <= len(table)), default=0)
    return replace(planned, table=table.taking(range(max(rows, 1)))) if rows < len(table) else planned

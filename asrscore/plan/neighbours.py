"""Readings of a file that only the files beside it can settle."""

from collections.abc import Sequence
from dataclasses import replace

from asrscore.errors import InputError, quoted
from asrscore.plan import contents, ids, layout, unspoken
from asrscore.plan.model import Decision, PlannedTable
from asrscore.read import names, plain, sclite, segments
from asrscore.read.cells import labels
from asrscore.read.table import Table

_LINES_SEARCHED = 500


def fitted(tables: Sequence[PlannedTable]) -> list[PlannedTable]:
    """The tables, each in the reading under which it fits the others."""
    result = list(tables)
    for step in (_with_ids_in_lines, _with_whole_recordings, _as_one_transcript, _cut_to_fit, _cut_to_stm):
        readable = [each for each in result if not each.problem and each.plan.value("role") != "ignored"]
        changed = {each: step(each, [other for other in readable if other is not each]) for each in readable}
        result = [changed.get(each, each) for each in result]
    return result


def _is_open(planned: PlannedTable) -> bool:
    return not planned.is_settled and not planned.plan.is_chosen("read_as")


def _named_ids(table: Table) -> list[str]:
    column = names.find(table.columns, names.ID + names.AUDIO)
    return labels(table.columns[column]) if column else []


def _first_words(table: Table) -> list[str]:
    return [first for first, _ in plain.split_ids(list(filter(None, labels(table.columns["text"]))))]


def _most_are_among(own: Sequence[str], theirs: Sequence[str], *, are_files: bool = False) -> bool:
    if not own or not theirs:
        return False
    return 2 * ids.comparable(theirs, own, are_files=are_files).shared() > len(set(own))


def _with_ids_in_lines(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """A first word such as "10" or "alpha" is an id if another file has it as one."""
    if planned.table.shape != "lines" or not _is_open(planned):
        return planned
    own = _first_words(planned.table)
    if not own or len(set(own)) < len(own):
        return planned
    for other in others:
        theirs = _first_words(other.table) if other.table.shape == "lines" else _named_ids(other.table)
        if other.table.shape == "lines" and own == theirs and len(own) > 1 and all(map(str.isdecimal, own)):
            cause = f"cannot tell whether the numbers that start its lines ({quoted(own)}) are ids or speech"
            option = "--read-as kaldi takes them as ids, and --read-as lines as speech"
            return replace(planned, problem=InputError.at(planned.table.name, None, cause, option))
        is_reordered = own != theirs and len(own) > 2 and sorted(own) == sorted(theirs)
        # Reordered sentences have each other's first words too, but then the lines that share one are equal.
        if other.table.shape == "lines" and not (is_reordered and _is_open(other)):
            continue
        if _most_are_among(own, theirs) and (other.table.shape != "lines" or not any(map(str.isalpha, own))):
            why = f"its lines start with the ids of {other.table.name}"
            return layout.read_again(planned, Decision("kaldi", why, "contents"))
    return planned


def _recordings(table: Table) -> list[str]:
    return labels(table.columns[names.find_all(table.columns, names.RECORDING + names.AUDIO)[0]])


def _segment_places(table: Table) -> set[tuple[str, ...]]:
    times = names.find_all(table.columns, names.START + names.END + names.DURATION)
    return set(zip(_recordings(table), *(labels(table.columns[column]) for column in times), strict=True))


def _has_other_segments(table: Table, other: Table) -> bool:
    """Whether the other table has the same recordings, whole or cut otherwise."""
    if other.format == sclite.CTM or not segments.text_column(other):
        return False
    if not segments.are_of_recordings(other):
        theirs, are_files = _named_ids(other), other.shape == "files"
        is_cut = len(set(_recordings(table))) < len(table)
        has_own_ids = names.find(table.columns, names.ID) and _most_are_among(theirs, _named_ids(table))
        if has_own_ids or (not is_cut and table.format != sclite.STM):
            return False
        return len(set(theirs)) == len(theirs) and _most_are_among(theirs, _recordings(table), are_files=are_files)
    if not _most_are_among(_recordings(other), _recordings(table)):
        return False
    if table.format == other.format == sclite.STM:
        return _segment_places(table) != _segment_places(other)
    if names.find(table.columns, names.ID) and _most_are_among(_named_ids(other), _named_ids(table)):
        return False
    starts = [{place[:2] for place in _segment_places(each)} for each in (table, other)]
    return 2 * len(starts[0] & starts[1]) <= min(map(len, starts)) and len({start for _, start in starts[0]}) > 1


def _with_whole_recordings(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """Segments can be scored one by one only if both sides have the same ones."""
    if not _is_open(planned) or not segments.are_of_recordings(planned.table):
        return planned
    for other in others:
        is_whole = other.plan.value("read_as") == "recordings"
        if not _has_other_segments(planned.table, other.table) and not (
            is_whole and _shares_recordings(planned, other)
        ):
            continue
        if segments.are_of_recordings(other.table) and not _is_open(other):
            cause = f"its segments are not those of {other.table.name}, so that must be read as recordings too"
            return replace(planned, problem=InputError.at(planned.table.name, None, cause, "give --read-as recordings"))
        why = f"{other.table.name} does not have the same segments"
        return layout.read_again(planned, Decision("recordings", why, "contents"))
    return planned


def _shares_recordings(planned: PlannedTable, whole: PlannedTable) -> bool:
    return _most_are_among(_recordings(planned.table), _named_ids(whole.table))


def _written_lines(table: Table) -> int:
    """The rows up to the last that is not blank."""
    if table.shape != "lines":
        return len(table)
    texts = table.columns["text"]
    return next((rows for rows in range(len(texts), 0, -1) if texts[rows - 1].strip()), 0)


def _lines_up(table: Table, other: Table) -> bool:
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
        return _is_open(planned) and bool(unspoken.find_labels(["\n".join(table.columns["text"][:_LINES_SEARCHED])]))
    return table.shape == "files" or (table.shape == "lines" and _written_lines(table) == 1)


def _as_one_transcript(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """Lines and segments are matched by their order, unless they stand beside a whole transcript."""
    table = planned.table
    if not _is_open(planned) or not _is_unkeyed(table):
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
    basis = "contents" if _written_lines(table) > 1 else "default"
    return layout.read_again(planned, Decision("transcript", "its rows do not line up with the others'", basis))  # type: ignore[arg-type]


def _cut_to_fit(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """Blank lines at a file's end are no rows, unless another file has something to set against them."""
    table = planned.table
    if table.shape != "lines":
        return planned
    lengths = (_written_lines(other.table) for other in (planned, *others) if other.table.shape != "files")
    rows = max((length for length in lengths if length <= len(table)), default=0)
    return replace(planned, table=table.taking(range(max(rows, 1)))) if rows < len(table) else planned


def _cut_to_stm(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """A ctm's words go to the segments of the stm that has their recordings."""

    def is_pair(stm: PlannedTable, ctm: PlannedTable) -> bool:
        if (stm.table.format, ctm.table.format) != (sclite.STM, sclite.CTM) or "offset" not in stm.table.columns:
            return False
        return _most_are_among([recording for recording, _ in ctm.table.columns["channel"]], _recordings(stm.table))

    if any(is_pair(planned, other) for other in others):
        return replace(planned, table=sclite.merge_overlaps(planned.table))
    for other in others:
        if is_pair(other, planned):
            return replace(planned, table=sclite.cut_to_segments(planned.table, sclite.merge_overlaps(other.table)))
        if planned.table.format == other.table.format == sclite.STM and any(is_pair(other, each) for each in others):
            return replace(planned, table=sclite.merge_overlaps(planned.table))
    return planned

"""Segments of recordings: whether they are scored one by one, joined into whole recordings, or fitted to an stm."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from asrscore.errors import InputError
from asrscore.plan import contents, layout
from asrscore.plan.ids import most_are_among
from asrscore.plan.model import Decision, PlannedTable
from asrscore.read import names, sclite, segments
from asrscore.read.cells import labels
from asrscore.read.table import Format, Table


def with_whole_recordings(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """Segments can be scored one by one only if both sides have the same ones."""
    table = planned.table
    if not planned.is_open_to_reading or not segments.are_of_recordings(table):
        return planned
    for other in others:
        if other.table.format == Format.CTM or not segments.text_column(other.table):
            continue
        is_cut = segments.are_of_recordings(other.table)
        if not (_is_cut_otherwise(table, other.table) if is_cut else _has_them_whole(table, other.table)):
            continue
        if is_cut and not other.is_open_to_reading:
            cause = f"its segments are not those of {other.table.name}, so that must be read as recordings too"
            return replace(planned, problem=InputError.at(table.name, None, cause, "give --read-as recordings"))
        why = f"{other.table.name} does not have the same segments"
        return layout.read_again(planned, Decision("recordings", why, "contents"))
    return planned


def _has_them_whole(table: Table, other: Table) -> bool:
    """Whether the other table has a row for each recording, with the text of all its segments."""
    recordings, theirs = segments.recordings(table), contents.named_ids(other)
    if len(set(theirs)) < len(theirs) or not most_are_among(theirs, recordings, are_files=other.shape == "files"):
        return False
    if table.format in (Format.STM, Format.SEGLST):
        return not most_are_among(theirs, contents.named_ids(table))
    # Retries and further arms repeat an id too, but each of their rows is as long as the other side's.
    rows_each = len(table) / len(Counter(recordings))
    own, whole = (contents.characters_per_cell(each, str(segments.text_column(each))) for each in (table, other))
    return rows_each > 1 and abs(own * rows_each - whole) < abs(own - whole) and own < 0.8 * whole


def _is_cut_otherwise(table: Table, other: Table) -> bool:
    starts = [names.find(each.columns, names.START) for each in (table, other)]
    if not all(starts) or not most_are_among(segments.recordings(other), segments.recordings(table)):
        return False
    if table.format == other.format == Format.STM:
        return _places(table) != _places(other)
    if names.find(table.columns, names.ID) and most_are_among(contents.named_ids(other), contents.named_ids(table)):
        return False
    own, theirs = ({place[:2] for place in _places(each)} for each in (table, other))
    return 2 * len(own & theirs) <= min(len(own), len(theirs)) and len({start for _, start in own | theirs}) > 1


def _places(table: Table) -> set[tuple[str, ...]]:
    """Each segment's recording, start and other times."""
    times = names.find_all(table.columns, names.START + names.END + names.DURATION)
    return set(zip(segments.recordings(table), *(labels(table.columns[column]) for column in times), strict=True))


def _are_stm_and_ctm(stm: Table, ctm: Table) -> bool:
    if (stm.format, ctm.format) != (Format.STM, Format.CTM) or "offset" not in stm.columns:
        return False
    return most_are_among([recording for recording, _ in ctm.columns["channel"]], segments.recordings(stm))


def fitted_to_stm(planned: PlannedTable, others: Sequence[PlannedTable]) -> PlannedTable:
    """A ctm's words go to the segments of the stm that has their recordings, once those that overlap are joined."""
    table = planned.table
    if any(_are_stm_and_ctm(table, other.table) for other in others):
        return replace(planned, table=sclite.merge_overlaps(table))
    for other in others:
        if _are_stm_and_ctm(other.table, table):
            return replace(planned, table=sclite.cut_to_segments(table, sclite.merge_overlaps(other.table)))
    return planned

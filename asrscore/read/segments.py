"""Tables whose rows are timed stretches of recordings, joined into whole transcripts."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from asrscore.errors import InputError, unused_name
from asrscore.read import names
from asrscore.read.cells import as_text, labels, seconds
from asrscore.read.table import FILE, Columns, Format, Table
from asrscore.read.transcript import Transcript, Turn

# What puts segments in order, where they have no start.
_PLACES = ("timestamp", "chunk", "chunk_id", "chunk_index", "turn", "turn_id", "segment", "segment_id", "segment_index")


def is_whisper_tsv(table: Table) -> bool:
    """Whether it is the TSV that Whisper writes, whose times are in milliseconds."""
    has_its_columns = table.format == Format.TSV and list(table.columns) == ["start", "end", "text"]
    return has_its_columns and all(map(str.isdigit, table.columns["start"]))


def read_seglst(table: Table) -> Table | None:
    """The table with SegLST's `words` as its text, or None if it is not SegLST."""
    if not {"session_id", "words"} <= table.columns.keys() or names.find(table.columns, names.TEXT + names.HYP):
        return None
    columns = {"text" if name == "words" else name: cells for name, cells in table.columns.items()}
    return replace(table, format=Format.SEGLST, columns=columns)


def text_column(table: Table) -> str | None:
    """The table's one column of text, if it has just one."""
    found = names.find_all(table.columns, names.TEXT + names.REF + names.HYP)
    return found[0] if len(found) == 1 and not names.find(table.columns, names.ARM) else None


def _recording_column(table: Table) -> str | None:
    return names.find(table.columns, names.RECORDING + names.AUDIO + names.ID)


def recordings(table: Table) -> list[str]:
    """Each row's recording."""
    return labels(table.columns[str(_recording_column(table))])


def are_of_recordings(table: Table) -> bool:
    """Whether its rows may be segments: they name their recordings, and have times or share some."""
    if table.shape != "rows" or not _recording_column(table) or not text_column(table):
        return False
    is_timed = table.format == Format.SEGLST or names.find(table.columns, names.START)
    if is_timed and names.find(table.columns, names.RECORDING + names.AUDIO):
        return True
    return len(set(recordings(table))) < len(table)


def as_transcript(table: Table) -> Table:
    """The table as one recording's transcript, known by its file. A single record keeps its other fields."""
    if table.shape == "files":
        return table
    columns: Columns = {FILE: [table.stem]}
    if len(table) == 1 and not names.find(table.columns, names.START):
        columns |= {unused_name(name, columns): cells for name, cells in table.columns.items()}
    elif len(table) and not names.find(table.columns, names.START + names.SPEAKER):
        # The planner tells whether these are hypotheses or parts.
        columns["text"] = [table.columns[str(text_column(table))]]
    elif len(table):
        columns["text"] = _joined(table, [range(len(table))])
    else:
        columns["text"] = [""]
    return replace(table, columns=columns, lines=[0], shape="files")


def by_recording(table: Table) -> Table:
    """A row per recording, with the fields that each recording's segments agree on."""
    key = _recording_column(table)
    groups = defaultdict(list)
    for row, recording in enumerate(recordings(table)):
        if not recording:
            raise table.error(row, f"the row has no {key!r}")
        groups[recording].append(row)
    columns: Columns = {"id": list(groups), text_column(table) or "text": _joined(table, list(groups.values()))}
    about_segments = names.find_all(
        table.columns, (*names.ID, *names.START, *names.END, *names.DURATION, *_PLACES, "words")
    )
    for name, cells in table.columns.items():
        is_field = name not in (*columns, key, *about_segments)
        if is_field and all(cells[row] == cells[rows[0]] for rows in groups.values() for row in rows):
            columns[name] = [cells[rows[0]] for rows in groups.values()]
    return replace(table.taking([rows[0] for rows in groups.values()]), columns=columns, ignored=())


def _joined(table: Table, groups: Sequence[Sequence[int]]) -> list[Transcript]:
    """A transcript for each group of rows, which are put in order if all of them have times or numbers."""
    column = text_column(table)
    if not column:
        raise InputError.at(table.name, None, "its rows cannot be joined, since it has no one column of text")
    turns, cells = _turns(table, column), table.columns[column]
    word_lists = table.columns.get("words", [None] * len(table))
    places = _times(table, names.START + _PLACES)
    transcripts = []
    for rows in groups:
        if all(places[row] is not None for row in rows):
            rows = sorted(rows, key=lambda row: places[row] or 0)
        words = [word for row in rows if isinstance(word_lists[row], list) for word in word_lists[row]]
        transcript = Transcript.of_segments((turns[row] for row in rows), words)
        if any(isinstance(cells[row], Transcript) and cells[row].alternatives for row in rows):
            slots = (slot for row in rows for slot in getattr(cells[row], "alternatives", ()) or [(turns[row].text,)])
            transcript = replace(transcript, alternatives=tuple(slots))
        transcripts.append(transcript)
    return transcripts


def _turns(table: Table, column: str) -> list[Turn]:
    starts, ends, durations = (_times(table, each) for each in (names.START, names.END, names.DURATION))
    speaker = names.find(table.columns, names.SPEAKER)
    speakers = labels(table.columns[speaker]) if speaker else [""] * len(table)
    turns = []
    for row, cell in enumerate(table.columns[column]):
        start, end, duration = starts[row], ends[row], durations[row]
        if end is None and start is not None and duration is not None:
            end = round(start + duration, 6)
        turns.append(Turn(speakers[row] or None, _segment_text(table, row, cell), start, end))
    return turns


def _segment_text(table: Table, row: int, cell: Any) -> str:
    if isinstance(cell, list) and all(isinstance(word, str) for word in cell):
        return " ".join(cell)
    if isinstance(cell, list | dict | bytes):
        raise table.error(row, f"the segment holds a {type(cell).__name__}, not text")
    return as_text(cell) or ""


def _times(table: Table, wanted: Sequence[str]) -> list[float | None]:
    column = names.find(table.columns, wanted)
    if not column:
        return [None] * len(table)
    cells = table.columns[column]
    unit = "ms" if is_whisper_tsv(table) else column
    # SegLST may have a time for each word.
    edge = -1 if wanted == names.END else 0
    return [seconds(cell[edge] if isinstance(cell, list) and cell else cell, unit) for cell in cells]

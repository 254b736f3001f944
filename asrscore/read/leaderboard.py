"""The Open ASR Leaderboard's results for long recordings, which have a row per chunk."""

from collections import defaultdict
from dataclasses import replace
from typing import Any

from asrscore.errors import counted, quoted
from asrscore.read.cells import as_text, labels
from asrscore.read.table import Format, Table, to_columns, to_rows

_SUMMED = ("duration", "time")


def read(table: Table) -> Table | None:
    """A row per recording, as the leaderboard scores it. None for rows that are not chunks."""
    if not {"parent_id", "chunk_index", "text", "pred_text"} <= table.columns.keys():
        return None
    rows = to_rows(table.columns)
    by_recording = defaultdict(list)
    for at, (parent, row) in enumerate(zip(labels(table.columns["parent_id"]), rows, strict=True)):
        index = (as_text(row["chunk_index"]) or "")[:20]
        if not parent or not index.isdecimal() or not isinstance(row["pred_text"], str | None):
            raise table.error(at, "a chunk needs a 'parent_id', a whole number as 'chunk_index', and a 'pred_text'")
        row["chunk_index"] = int(index)
        by_recording[parent].append(at)
    joined, with_gaps = [], []
    for parent, own in by_recording.items():
        chunks = sorted((rows[at] for at in own), key=lambda chunk: chunk["chunk_index"])
        joined.append(_joined(parent, chunks))
        if [chunk["chunk_index"] for chunk in chunks] != list(range(len(chunks))):
            with_gaps.append(parent)
    lines = [table.lines[own[0]] for own in by_recording.values()]
    table = replace(table, format=Format.LEADERBOARD, columns=to_columns(joined), lines=lines)
    if with_gaps:
        return table.noting(
            f"{counted(len(with_gaps), 'recording')} with a chunk missing or twice: {quoted(with_gaps)}"
        )
    return table


def _joined(parent: str, chunks: list[dict[str, Any]]) -> dict[str, Any]:
    """Every chunk repeats the whole recording's reference, or else the first alone has it."""
    row = {name: cell for name, cell in chunks[0].items() if name not in ("parent_id", "chunk_index", "id")}
    for name in row.keys() & _SUMMED:
        values = [chunk[name] for chunk in chunks]
        row[name] = round(sum(values), 6) if all(isinstance(value, int | float) for value in values) else None
    output = " ".join(filter(None, labels([chunk["pred_text"] for chunk in chunks])))
    return row | {"audio_filepath": parent, "pred_text": output}

"""Lhotse's supervisions and cuts, from their JSON rows."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from asrscore.errors import counted, quoted
from asrscore.read import names
from asrscore.read.table import Format, Table, to_columns, to_rows
from asrscore.read.transcript import Transcript, Turn

_SHARED_FIELDS = ("recording_id", "speaker", "language", "gender")

_Row = dict[str, Any]


def read(table: Table) -> Table | None:
    """A row per supervision or cut, or None if the rows are not Lhotse's."""
    columns = table.columns
    if {"recording_id", "start", "duration", "text"} <= columns.keys() and not names.find(columns, names.ARM):
        renamed = {"offset" if name == "start" else name: cells for name, cells in columns.items()}
        return _transcribed(replace(table, format=Format.LHOTSE_SUPERVISIONS, columns=renamed), "supervision")
    if {"id", "type"} <= columns.keys() and not {"supervisions", "tracks"}.isdisjoint(columns):
        rows = []
        for at, cut in enumerate(to_rows(columns)):
            try:
                rows.append(_cut_row(cut))
            except (LookupError, TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
                raise table.error(at, "the cut lacks a field of Lhotse's, or has one of another type") from error
        return _transcribed(replace(table, format=Format.LHOTSE_CUTS, columns=to_columns(rows)), "cut")
    return None


def _transcribed(table: Table, noun: str) -> Table:
    """Without the rows that have no text, which Lhotse allows."""
    texts = table.columns["text"]
    ids = table.columns.get("id", table.lines)
    untranscribed = [utterance for utterance, text in zip(ids, texts, strict=True) if text is None]
    if not untranscribed:
        return table
    kept = table.taking([row for row, text in enumerate(texts) if text is not None])
    return kept.noting(f"left out {counted(len(untranscribed), noun)} with no text: {quoted(untranscribed)}")


def _supervisions(cut: _Row, offset: float = 0) -> Iterator[_Row]:
    """With times from the start of the cut, through the tracks of a mixed one."""
    for supervision in cut.get("supervisions") or ():
        if supervision.get("text") is not None:
            yield supervision | {"start": float(supervision["start"]) + offset}
    for track in cut.get("tracks") or ():
        if not track.get("mute"):
            yield from _supervisions(track["cut"], offset + float(track.get("offset", 0)))


def _cut_row(cut: _Row) -> _Row:
    supervisions = sorted(_supervisions(cut), key=lambda each: each["start"])
    row = {"id": cut["id"], "text": _text(supervisions), "offset": cut.get("start"), "duration": cut.get("duration")}
    if len(supervisions) == 1:
        # Outputs may be keyed by it, since a cut's id often has a number added.
        row["supervision_id"] = supervisions[0].get("id")
    for name in _SHARED_FIELDS:
        if len(values := {each.get(name) for each in supervisions}) == 1 and None not in values:
            row[name] = values.pop()
    sources = (cut.get("recording") or {}).get("sources") or []
    if len(sources) == 1 and sources[0]["type"] == "file":
        row["audio"] = sources[0]["source"]
    return (cut.get("custom") or {}) | row


def _text(supervisions: list[_Row]) -> str | Transcript | None:
    if len(supervisions) < 2:
        return supervisions[0]["text"] if supervisions else None
    return Transcript.of_segments(
        Turn(each.get("speaker"), each["text"], each["start"], each["start"] + float(each["duration"]))
        for each in supervisions
    )

"""What every reader returns: named columns, with the line that each row came from."""

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum
from itertools import chain
from pathlib import Path
from typing import Any, Literal, NamedTuple

from asrscore import limits
from asrscore.errors import InputError
from asrscore.read.source import Source
from asrscore.read.transcript import Transcript

Columns = dict[str, list[Any]]
# rows: records · lines: a transcript a line · files: a transcript a file
Shape = Literal["rows", "lines", "files"]

# In a table of files, these columns hold each one's stem and, where they lie in subfolders, its subfolder.
FILE, FOLDER = "file", "folder"


class Format(Enum):
    """What a table was read from. Code compares the members, and a value is only shown."""

    CSV = "CSV"
    TSV = "TSV"
    EXCEL = "Excel"
    PARQUET = "Parquet"
    JSON = "JSON"
    JSON_LINES = "JSON lines"
    RESPONSE = "a recognizer's response"
    TEXT = "text"
    LINES = "plain lines"
    NUMBERED_LINES = "numbered lines"
    KALDI = "Kaldi text"
    UTT2SPK = "Kaldi utt2spk"
    LIBRISPEECH = "LibriSpeech"
    ICEFALL = "icefall recogs"
    LHOTSE_SUPERVISIONS = "Lhotse supervisions"
    LHOTSE_CUTS = "Lhotse cuts"
    LEADERBOARD = "leaderboard chunks"
    SEGLST = "SegLST"
    TRN = "sclite trn"
    STM = "sclite stm"
    CTM = "sclite ctm"
    SRT = "SRT"
    VTT = "WebVTT"
    REV_NLP = "Rev NLP"
    MIXED = "several formats"
    UNREADABLE = "unreadable"


class Notice(NamedTuple):
    """`about` is a file or an arm."""

    about: str
    text: str


@dataclass(frozen=True, eq=False)
class Table:
    """`name` is the file or folder as the user knows it."""

    name: str
    stem: str
    format: Format
    columns: Columns
    lines: Sequence[int]
    sources: tuple[Source, ...]
    shape: Shape = "rows"
    # What its format is called, where that says more: a response's vendor, or each format of several files.
    format_detail: str = ""
    notices: tuple[Notice, ...] = ()
    # Why any of its files cannot be read.
    faults: tuple[InputError, ...] = ()
    # Whether it is a recognizer's own response, and so no reference.
    is_response: bool = False
    # Rows that their file excludes from scoring.
    ignored: Sequence[Mapping[str, Any]] = ()
    # Where its files lie on this machine; an upload has none.
    folders: tuple[Path, ...] = ()
    # Each row's file, where the table is made of several.
    files: Sequence[str] = field(default=(), repr=False)

    @classmethod
    def of(cls, source: Source, format: Format, columns: Columns, lines: Sequence[int], **details: Any) -> Table:
        check_row_count(source, len(lines))
        folders = (source.folder,) if source.folder else ()
        return cls(source.name, source.stem, format, columns, lines, (source,), folders=folders, **details)

    @classmethod
    def of_transcript(cls, source: Source, format: Format, cell: str | Transcript | None, **details: Any) -> Table:
        """A file that holds one recording's transcript, or None for a failed request."""
        return cls.of(source, format, {FILE: [source.stem], "text": [cell]}, [0], shape="files", **details)

    def __len__(self) -> int:
        return len(self.lines)

    @property
    def format_name(self) -> str:
        return self.format_detail or self.format.value

    def file_of(self, row: int) -> str:
        return self.files[row] if self.files else self.name

    def error(self, row: int, cause: str, option: str = "") -> InputError:
        return InputError.at(self.file_of(row), self.lines[row], cause, option)

    def digest(self) -> str:
        """SHA-256 of the file, or of a folder's files one after another."""
        sha = hashlib.sha256()
        for source in self.sources:
            sha.update(source.data)
        return sha.hexdigest()

    def noting(self, *notices: str) -> Table:
        return replace(self, notices=(*self.notices, *(Notice(self.name, notice) for notice in notices)))

    def taking(self, rows: Sequence[int]) -> Table:
        return replace(
            self,
            columns={name: [cells[row] for row in rows] for name, cells in self.columns.items()},
            lines=[self.lines[row] for row in rows],
            files=[self.files[row] for row in rows] if self.files else (),
        )


def check_row_count(source: Source, rows: int) -> None:
    if rows > limits.OUTPUTS:
        raise source.error(None, f"{rows:,} rows are more than the limit of {limits.OUTPUTS:,}")


def to_columns(rows: Sequence[Mapping[str, Any]]) -> Columns:
    names = dict.fromkeys(chain.from_iterable(dict.fromkeys(map(tuple, rows))))
    return {name: [row.get(name) for row in rows] for name in names}


def to_rows(columns: Columns) -> list[dict[str, Any]]:
    return [dict(zip(columns, cells, strict=True)) for cells in zip(*columns.values(), strict=True)]


def stack(parts: Iterable[tuple[Columns, int]]) -> Columns:
    """Columns of so many rows each, one under the other."""
    stacked: Columns = {}
    total = 0
    for columns, rows in parts:
        for name, values in columns.items():
            column = stacked.setdefault(name, [])
            column += [None] * (total - len(column))
            column += values
        total += rows
    return {name: values + [None] * (total - len(values)) for name, values in stacked.items()}


def merge(name: str, stem: str, tables: Sequence[Table]) -> Table:
    """Files that continue one another, as one table."""
    readable = [table for table in tables if not table.faults] or tables
    formats = {table.format for table in readable}
    return replace(
        readable[0],
        name=name,
        stem=stem,
        format=formats.pop() if len(formats) == 1 else Format.MIXED,
        format_detail=", ".join(dict.fromkeys(table.format_name for table in readable)),
        columns=stack((table.columns, len(table)) for table in tables),
        lines=[line for table in tables for line in table.lines],
        files=[file for table in tables for file in table.files or [table.name] * len(table)],
        sources=tuple(source for table in tables for source in table.sources),
        folders=tuple(dict.fromkeys(folder for table in tables for folder in table.folders)),
        notices=tuple(notice for table in tables for notice in table.notices),
        faults=tuple(fault for table in tables for fault in table.faults),
        ignored=[row for table in tables for row in table.ignored],
    )

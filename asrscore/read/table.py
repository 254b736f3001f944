"""What every reader returns: named columns, with the line that each row came from."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, Literal

from asrscore import limits
from asrscore.errors import InputError
from asrscore.read.source import Source

Columns = dict[str, list[Any]]
# rows: records with their own ids · lines: matched by line number
# files: one transcript a file, with the file's stem as id
Shape = Literal["rows", "lines", "files"]


class Branching(str):
    """A transcript with alternative readings. It reads as written; `slots` holds each stretch's alternatives."""

    slots: tuple[tuple[str, ...], ...]


@dataclass(frozen=True, eq=False)
class Table:
    """`name` is the file or folder as the user knows it."""

    name: str
    stem: str
    format: str
    columns: Columns
    lines: Sequence[int]
    sources: tuple[Source, ...]
    shape: Shape = "rows"
    notices: tuple[str, ...] = ()
    ids_ignore_case: bool = False
    # Found beside a named file, so it need not fit.
    optional: bool = False
    # Rows that their file excludes from scoring.
    ignored: Sequence[Mapping[str, Any]] = ()
    # Each row's file, where the table is made of several.
    files: Sequence[str] = field(default=(), repr=False)

    @classmethod
    def of(cls, source: Source, format: str, columns: Columns, lines: Sequence[int], **details: Any) -> "Table":
        check_row_count(source, len(lines))
        return cls(source.name, source.stem, format, columns, lines, (source,), **details)

    @classmethod
    def of_transcript(cls, source: Source, format: str, text: str | None, words: Sequence[object] = ()) -> "Table":
        columns: Columns = {"id": [source.stem], "text": [text and " ".join(text.split())]}
        return cls.of(source, format, columns | ({"words": [list(words)]} if words else {}), [0], shape="files")

    def __len__(self) -> int:
        return len(self.lines)

    def error(self, row: int, cause: str) -> InputError:
        return InputError.at(self.files[row] if self.files else self.name, self.lines[row], cause)

    def noting(self, *notices: str) -> "Table":
        return replace(self, notices=(*self.notices, *(f"{self.name}: {notice}" for notice in notices)))


def check_row_count(source: Source, rows: int) -> None:
    if rows > limits.OUTPUTS:
        raise source.error(None, f"{rows:,} rows are more than the limit of {limits.OUTPUTS:,}")


def to_columns(rows: Sequence[Mapping[str, Any]]) -> Columns:
    names = dict.fromkeys(chain.from_iterable(dict.fromkeys(map(tuple, rows))))
    return {name: [row.get(name) for row in rows] for name in names}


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

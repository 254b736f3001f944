"""Rev's .nlp: a token a line, with its punctuation in a column that also holds the spoken "%"."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, overload

from asrscore.read.source import Source
from asrscore.read.table import Format, Table
from asrscore.read.transcript import LazyWords, Transcript

_DETAIL_COLUMNS = frozenset({"speaker", "ts", "endts", "tags"})
# A cell of tags reads ['3:PERSON'], with the entity's number and its kind.
_TAG = re.compile(r":([A-Z_]+)")


def _seconds(cell: str) -> float | None:
    """None for a blank or unreadable time, which is no reason to refuse the text."""
    try:
        time = float(cell) if cell else math.nan
    except ValueError:
        return None
    return time if math.isfinite(time) else None


@dataclass(frozen=True)
class _Words(LazyWords):
    """The rows under the header, each parsed when it is asked for: scoring needs only their text."""

    header: tuple[str, ...]
    body: str = field(repr=False)

    @cached_property
    def _rows(self) -> list[str]:
        return [line for line in self.body.split("\n") if line.strip()]

    def _word(self, row: str) -> dict[str, Any]:
        cells = dict(zip(self.header, row.split("|"), strict=False))
        word = {
            "word": cells["token"] + cells["punctuation"],
            "start": _seconds(cells.get("ts", "")),
            "end": _seconds(cells.get("endts", "")),
            "speaker": cells.get("speaker", "").strip() or None,
        }
        if tags := _TAG.findall(cells.get("tags", "")):
            return word | {"tags": tags}
        return word

    def tagged(self, kinds: Sequence[str]) -> list[dict[str, Any]]:
        # Most files have only tags for numbers, and are not split into rows.
        if not (present := [kind for kind in kinds if f":{kind}" in self.body]):
            return []
        return list(map(self._word, filter(re.compile("|".join(present)).search, self._rows)))

    def __len__(self) -> int:
        return len(self._rows)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        return map(self._word, self._rows)

    @overload
    def __getitem__(self, at: int) -> dict[str, Any]: ...
    @overload
    def __getitem__(self, at: slice) -> list[dict[str, Any]]: ...
    def __getitem__(self, at: int | slice) -> dict[str, Any] | list[dict[str, Any]]:
        return list(map(self._word, self._rows[at])) if isinstance(at, slice) else self._word(self._rows[at])


def read(source: Source) -> Table:
    first, _, body = source.text().lstrip().partition("\n")
    header = tuple(first.strip().lower().split("|"))
    if header[0] != "token" or "punctuation" not in header:
        raise source.error(1, "expected the header token|speaker|ts|endTs|punctuation|case|tags")
    at = header.index("punctuation")
    words = []
    for number, line in enumerate(body.split("\n"), start=2):
        cells = line.split("|", at + 1)
        if len(cells) > at:
            words.append(cells[0] + cells[at])
        elif line.strip():
            raise source.error(number, f"the row has {len(cells)} of the header's {len(header)} columns")
    text = " ".join(words)
    if _DETAIL_COLUMNS.isdisjoint(header):
        return Table.of_transcript(source, Format.REV_NLP, text)
    return Table.of_transcript(source, Format.REV_NLP, Transcript(text, _Words(header, body)))

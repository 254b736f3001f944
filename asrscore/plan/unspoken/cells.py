"""A quick first look at a column, most of whose cells need no second."""

from collections.abc import Iterable, Sequence
from typing import Any

from asrscore.read.transcript import Cell, Transcript

# So many cells fit the processor's cache when joined.
_BATCH = 256
# The share of a transcript's lines or turns that show its layout: it may have a title, or a line that wraps.
MOST = 0.8


def text_of(cell: Cell) -> str:
    """Empty for a missing cell, and for one with alternatives, which is left alone."""
    if isinstance(cell, Transcript):
        return "" if cell.alternatives else cell.text
    return cell or ""


def written_lines(text: str) -> list[str]:
    return [stripped for line in text.split("\n") if (stripped := line.strip())]


def holding(cells: Sequence[Cell], characters: Iterable[str]) -> list[int]:
    """The positions of the cells that hold any of the characters."""
    found: set[int] = set()
    for start in range(0, len(cells), _BATCH):
        texts: Sequence[Any] = cells[start : start + _BATCH]
        try:
            joined = "".join(texts)
        except TypeError:
            texts = [cell if type(cell) is str else text_of(cell) for cell in texts]
            joined = "".join(texts)
        for character in characters:
            if character in joined:
                found.update([at for at, text in enumerate(texts, start) if character in text])
    return sorted(found)

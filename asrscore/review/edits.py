"""A corrected text as its differences from the loaded one."""

import zlib
from collections.abc import Sequence
from itertools import accumulate

import regex

from asrscore.align import edit_script, spans
from asrscore.align.origins import WRITTEN_WORD
from asrscore.corpus.review import Edit

# Each word with the space before it, and any space at the end.
_PIECE = regex.compile(rf"\s*(?:{WRITTEN_WORD.pattern})|\s+")
_CLOSING_MARKS = regex.compile(r"(?<=\w)\p{P}+\Z")


def crc(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def edits_between(loaded: str, corrected: str) -> tuple[Edit, ...]:
    """An edit for each run of words that differ, without the space before it and the punctuation that both end in.

    >>> edits_between("Take a paracetemol, daily.", "Take a paracetamol, daily.")
    (Edit(start=7, old='paracetemol', new='paracetamol'),)
    """
    before, after = _PIECE.findall(loaded), _PIECE.findall(corrected)
    starts = [0, *accumulate(map(len, before))]
    edits = []
    for run in spans(edit_script(before, after)):
        old, new = "".join(before[run.ref]), "".join(after[run.hyp])
        space = int(old[:1] == new[:1] == " ")
        marks = _CLOSING_MARKS.search(old)
        ending = marks[0] if marks and new.strip() != marks[0] and new.endswith(marks[0]) else ""
        edits.append(
            Edit(starts[run.ref.start] + space, old[space:].removesuffix(ending), new[space:].removesuffix(ending))
        )
    return tuple(edits)


def edited(loaded: str, edits: Sequence[Edit]) -> str:
    pieces, done = [], 0
    for edit in edits:
        pieces += [loaded[done : edit.start], edit.new]
        done = edit.stop
    return "".join([*pieces, loaded[done:]])


def edited_spans(edits: Sequence[Edit]) -> list[slice]:
    """Where each edit's new text stands in the corrected text."""
    growths = accumulate((len(edit.new) - len(edit.old) for edit in edits), initial=0)
    starts = (edit.start + growth for edit, growth in zip(edits, growths, strict=False))
    return [slice(start, start + len(edit.new)) for edit, start in zip(edits, starts, strict=True)]


def place_when_loaded(edits: Sequence[Edit], place: int) -> int:
    """The character of the loaded text for one of the corrected text. Within an edit, that is the edit's start."""
    for edit, span in zip(edits[::-1], edited_spans(edits)[::-1], strict=True):
        if place >= span.stop:
            return edit.stop + place - int(span.stop)
        if place >= span.start:
            return edit.start
    return place

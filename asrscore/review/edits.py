"""A corrected text as its differences from the loaded one."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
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


def _trimmed(start: int, old: str, new: str) -> Edit:
    """Without the space that both start with, the punctuation that both end in, or the word that only moved."""
    if old[:1] == new[:1] == " ":
        start, old, new = start + 1, old[1:], new[1:]
    shorter, longer = sorted((old, new), key=len)
    marks = _CLOSING_MARKS.search(old)
    ending = marks[0] if marks and new.strip() != marks[0] and new.endswith(marks[0]) else ""
    if shorter and longer.endswith(f" {shorter}"):
        ending = shorter
    return Edit(start, old.removesuffix(ending), new.removesuffix(ending))


def edits_between(old: str, new: str, start: int = 0) -> tuple[Edit, ...]:
    """An edit for each run of words that differ. `old` stands at the character `start` of a longer text.

    >>> edits_between("Take a paracetemol, daily.", "Do Take a paracetamol, daily.")
    (Edit(start=0, old='', new='Do '), Edit(start=7, old='paracetemol', new='paracetamol'))
    """
    before, after = _PIECE.findall(old), _PIECE.findall(new)
    starts = list(accumulate(map(len, before), initial=start))
    runs = spans(edit_script(before, after))
    return tuple(_trimmed(starts[run.ref.start], "".join(before[run.ref]), "".join(after[run.hyp])) for run in runs)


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


def places_now(edits: Sequence[Edit], place: int) -> range:
    """The characters of the corrected text for one of the loaded text: all those of an edit that touches it."""
    for edit, span in zip(edits[::-1], edited_spans(edits)[::-1], strict=True):
        if place > edit.stop:
            return range(moved := span.stop + place - edit.stop, moved + 1)
        if place >= edit.start:
            return range(span.start, span.stop + 1)
    return range(place, place + 1)


def followed_by(loaded: str, edits: tuple[Edit, ...], later: Edit) -> tuple[Edit, ...]:
    """With a further edit, which is of the corrected text.

    The two texts are not compared afresh, since the result could not tell words that were added at the end of one
    turn from words added at the start of the next.
    """
    spans = edited_spans(edits)
    touched = [number for number, span in enumerate(spans) if span.start <= later.stop and later.start <= span.stop]
    if not touched:
        moved = replace(later, start=place_when_loaded(edits, later.start))
        return tuple(sorted((*edits, moved), key=lambda edit: edit.start))
    first, last, text = touched[0], touched[-1], edited(loaded, edits)
    before, after = text[spans[first].start : later.start], text[later.stop : spans[last].stop]
    start = edits[first].start - max(spans[first].start - later.start, 0)
    stop = edits[last].stop + max(later.stop - spans[last].stop, 0)
    return (*edits[:first], *edits_between(loaded[start:stop], before + later.new + after, start), *edits[last + 1 :])

"""A corrected text as its differences from the loaded one."""

import zlib
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate, starmap, zip_longest
from typing import NamedTuple

import regex

from asrscore.align import edit_script, spans
from asrscore.align.origins import WRITTEN_WORD
from asrscore.corpus.review import Edit, Review
from asrscore.normalize.units import UNSPACED
from asrscore.review.speakers import Spoken

# Each word with the space before it, and any space at the end.
_PIECE = regex.compile(rf"\s*(?:{WRITTEN_WORD.pattern})|\s+")
# After a character of an unspaced script, punctuation is a written word of its own.
_CLOSING_MARKS = regex.compile(rf"(?<=[^\W\p{{M}}{UNSPACED}])\p{{P}}+\Z")
_CONTEXT_LETTERS = 24
# Stands before and after a text, so that an edit at either end has a context there too.
_EDGE = "\n" * _CONTEXT_LETTERS


class _Piece(NamedTuple):
    """A word with the space before it. The space at the end of a text is a piece with no speaker."""

    text: str
    speaker: str | None


def _pieces(spoken: Spoken) -> list[_Piece]:
    return list(starmap(_Piece, zip_longest(_PIECE.findall(spoken.text), spoken.speakers)))


def _joined(pieces: Sequence[_Piece]) -> str:
    return "".join(piece.text for piece in pieces)


def _context(padded: str, start: int, length: int) -> tuple[str, str]:
    """The characters before and after a stretch of a text. `padded` is that text between two `_EDGE`s."""
    first, stop = len(_EDGE) + start, len(_EDGE) + start + length
    return padded[first - _CONTEXT_LETTERS : first], padded[stop : stop + _CONTEXT_LETTERS]


def crc(text: str) -> int:
    return zlib.crc32(text.encode(errors="replace"))


def _trimmed(start: int, old: str, new: str) -> tuple[int, str, str]:
    """Without the space that both start with, or the punctuation that both end in."""
    if old[:1] == new[:1] == " ":
        start, old, new = start + 1, old[1:], new[1:]
    marks = _CLOSING_MARKS.search(old)
    ending = marks[0] if marks and _CLOSING_MARKS.findall(new) == [marks[0]] else ""
    return start, old.removesuffix(ending), new.removesuffix(ending)


def edits_between(loaded: Spoken, corrected: Spoken) -> tuple[Edit, ...]:
    """An edit for each run of words that differ, or that differ in their speaker.

    >>> edits = edits_between(Spoken.of("Take a paracetemol, daily."), Spoken.of("Do Take a paracetamol, daily."))
    >>> [(edit.start, edit.old, edit.new) for edit in edits]
    [(0, '', 'Do '), (7, 'paracetemol', 'paracetamol')]
    """
    before, after = _pieces(loaded), _pieces(corrected)
    starts = list(accumulate((len(piece.text) for piece in before), initial=0))
    padded, edits = _EDGE + loaded.text + _EDGE, []
    for run in spans(edit_script(before, after)):
        old_words, new_words = before[run.ref], after[run.hyp]
        start, old, new = starts[run.ref.start], _joined(old_words), _joined(new_words)
        ends_with_one_speaker = old_words and new_words and old_words[-1].speaker == new_words[-1].speaker
        # A first word has no space before it, so it differs when it only stops being first, or becomes so.
        if start == 0 and ends_with_one_speaker and _only_moved(old, new):
            word = min(old, new, key=len)
            old, new, new_words = old.removesuffix(word), new.removesuffix(word), new_words[:-1]
        else:
            start, old, new = _trimmed(start, old, new)
        speakers = tuple(speaker for _, speaker in new_words if speaker is not None)
        edits.append(Edit(start, old, new, speakers if any(speakers) else (), *_context(padded, start, len(old))))
    return tuple(edits)


def _only_moved(old: str, new: str) -> bool:
    shorter, longer = sorted((old, new), key=len)
    return WRITTEN_WORD.fullmatch(shorter) is not None and longer.endswith(f" {shorter}")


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
    """Map an offset in the corrected text to the loaded text. One within an edit maps to the edit's start.

    >>> edits = [Edit(5, "2", "two")]  # "Take 2 now" became "Take two now"
    >>> place_when_loaded(edits, 9), place_when_loaded(edits, 6)
    (7, 5)
    """
    for edit, span in zip(edits[::-1], edited_spans(edits)[::-1], strict=True):
        if place >= span.stop:
            return edit.stop + place - int(span.stop)
        if place >= span.start:
            return edit.start
    return place


def places_now(edits: Sequence[Edit], place: int) -> range:
    """Map an offset in the loaded text to the corrected text. One that an edit touches maps to all of that edit.

    >>> edits = [Edit(5, "2", "two")]  # "Take 2 now" became "Take two now"
    >>> places_now(edits, 7), places_now(edits, 5)
    (range(9, 10), range(5, 9))
    """
    for edit, span in zip(edits[::-1], edited_spans(edits)[::-1], strict=True):
        if place > edit.stop:
            moved = span.stop + place - edit.stop
            return range(moved, moved + 1)
        if place >= edit.start:
            return range(span.start, span.stop + 1)
    return range(place, place + 1)


def with_edits(review: Review, loaded: str, edits: Sequence[Edit]) -> Review:
    return replace(review, edits=tuple(edits), loaded_crc=crc(loaded), corrected_crc=crc(edited(loaded, edits)))


def rebased(review: Review, loaded: str) -> Review:
    """The review, carried over to the reference as it is loaded now, which a newer file may have changed.

    An edit moves to the one place that has its old words in their context. It is dropped if the text has its new
    words there already, and is outdated otherwise.

    >>> old = "Once it has stopped raining, take to tablets."
    >>> review = with_edits(Review(), old, edits_between(Spoken.of(old), Spoken.of(old.replace(" to ", " two "))))
    >>> newer = "And once it has stopped raining, take to tablets."
    >>> edited(newer, rebased(review, newer).edits)
    'And once it has stopped raining, take two tablets.'
    >>> [edit.new for edit in rebased(review, "Take to pills.").outdated]
    ['two']
    """
    if review.loaded_crc == crc(loaded):
        return review
    moved: list[Edit] = []
    padded, outdated = _EDGE + loaded + _EDGE, []
    is_already_corrected = review.corrected_crc == crc(loaded)
    pending = review.outdated if is_already_corrected else review.edits + review.outdated
    for edit in pending:
        sought = edit.before + edit.old + edit.after
        if edit.old != edit.new and edit.before + edit.new + edit.after in padded:
            continue
        own = replace(edit, start=padded.find(sought) + len(edit.before) - len(_EDGE))
        if padded.count(sought) == 1 and (not moved or own.start > moved[-1].stop):
            moved.append(own)
        else:
            outdated.append(edit)
    return with_edits(replace(review, outdated=tuple(outdated), confirmed=()), loaded, moved)

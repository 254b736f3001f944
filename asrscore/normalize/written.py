"""Texts as their words and punctuation marks, in the case that they were written in."""

from collections.abc import Sequence

import regex

from asrscore.normalize.raw import plain_characters
from asrscore.normalize.spelling import TITLES
from asrscore.normalize.units import UNSPACED

# Each mark with its like in other scripts, weakest first. Full-width forms and "…" are made plain before.
MARKS = {",": ",、،፣", ".": ".。।॥۔։።។။", "!": "!", "?": "?؟፧"}

# Stands for a word that is never scored, such as "um".
DROPPED = "_"

_PLAIN_MARK = {like: mark for mark, likes in MARKS.items() for like in likes}
_EVERY_MARK = (*_PLAIN_MARK, *"，．！？…")
_LETTERS = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]+"
# A sign between digits, an apostrophe and the dot of an address are within a word.
_WITHIN_WORD = r"(?<=\d)[.,:](?=\d)|'|\.(?=\p{Ll})"
_ABBREVIATIONS = "|".join([*TITLES, *"mx dra srta jr vs etc inc corp ltd bzw usw ggf".split()])
_WITH_OWN_DOT = rf"(?:\p{{LC}}\.){{2,}}|(?i:{_ABBREVIATIONS})\.|(?!I)\p{{Lu}}\.(?!\p{{L}})"
# The languages that write "3." for "third".
_DOTTED_ORDINALS = frozenset("bs cs da de et fi hr hu is lv nb nn no pl sk sl sr tr".split())


def count_with_marks(texts: Sequence[str]) -> int:
    """How many of the texts have any mark."""
    # A pattern is slow to find nothing, and many sets have no mark at all.
    whole = "".join(texts)
    in_use = "".join(mark for mark in _EVERY_MARK if mark in whole)
    return sum(map(bool, map(regex.compile(f"[{in_use}]").search, texts))) if in_use else 0


class Splitter:
    """Splits what stands between two spaces. The dot of an abbreviation stays with its word, and is no mark.

    >>> [Splitter("en")(text) for text in ("Dr.", "well-known,", "1,000.50?!")]
    [['Dr.'], ['well', 'known', ','], ['1,000.50', '?', '!']]
    """

    def __init__(self, language: str) -> None:
        ordinal = r"|\d\d?\.(?!\d)" if language in _DOTTED_ORDINALS else ""
        self._marks = _PLAIN_MARK | {";": "?"} if language == "el" else _PLAIN_MARK
        self._piece = regex.compile(
            rf"[{''.join(self._marks)}]|{_WITH_OWN_DOT}{ordinal}|{_LETTERS}(?:(?:{_WITHIN_WORD}){_LETTERS})*"
            rf"|[[{UNSPACED}]--\p{{P}}]\p{{M}}*",
            regex.V1,
        )

    def __call__(self, text: str) -> Sequence[str]:
        if text.isascii() and text.isalpha():
            return [text]
        return [self._marks.get(piece, piece) for piece in self._piece.findall(plain_characters(text))]

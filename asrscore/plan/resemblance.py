"""How alike two texts are: the evidence that guesses answer to. It needs no knowledge of the language."""

import re
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any

SAMPLE_ROWS = 40
# A transcript with a third of its words right comes to about this.
ALIKE = 0.3

_ENOUGH_TO_REFUTE = 8
_COMPARED_LETTERS = 1_000
_SHORT_TEXT = 60
_NOT_A_LETTER = re.compile(r"[\s!-/:-@\[-`{-~\u2010-\u2027\u3001-\u3011\uff01\uff0c\uff1f]+")
_TOKEN = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]|[^\W_][^\s\u3001-\u9fff]*")
_NUMBER = re.compile(r"[\d\s.,:-]+")
_DIGIT_NAMES = {ord(digit): f" {unicodedata.name(digit).removeprefix('DIGIT ')} " for digit in "0123456789"}


def spread[Item](items: Sequence[Item], count: int = SAMPLE_ROWS) -> Sequence[Item]:
    """About `count` items, from all over."""
    return items[:: len(items) // count + 1]


def text_of(cell: Any) -> str:
    """The start of a cell. A bare number is spelled digit by digit, to resemble the same in words."""
    if isinstance(cell, dict):
        cell = cell.get("text", cell)
    text = "" if cell is None else str(cell)[: 2 * _COMPARED_LETTERS]
    return text.translate(_DIGIT_NAMES) if _NUMBER.fullmatch(text) else text


def letters(cell: Any) -> str:
    return _NOT_A_LETTER.sub("", text_of(cell).lower())[:_COMPARED_LETTERS]


def word_count(cell: Any) -> int:
    """In unspaced scripts each character counts."""
    return len(_TOKEN.findall(text_of(cell)))


def ngrams(folded: str, size: int) -> set[str]:
    padded = f"^{folded}$"
    return {padded[at : at + size] for at in range(len(padded) - size + 1)}


def dice(first: set[str], second: set[str]) -> float:
    return 2 * len(first & second) / (len(first) + len(second)) if first and second else 0.0


def resemblance(first: Any, second: Any) -> float:
    """The Dice coefficient of the texts' letter n-grams, from 0 to 1.

    >>> round(resemblance("Take two tablets.", "take to tablets"), 2), resemblance("take two", "call me")
    (0.81, 0.0)
    """
    first, second = letters(first), letters(second)
    if first == second:
        return 1.0
    # Any two long texts of one language share most of their short n-grams.
    size = 3 if min(len(first), len(second)) < _SHORT_TEXT else 5
    return dice(ngrams(first, size), ngrams(second, size))


@dataclass(frozen=True)
class Likeness:
    """How much outputs resemble their `own` references, and by `chance` those of other rows."""

    own: float = 0.0
    chance: float = 0.0
    pairs: int = 0
    # The share of the outputs that are distinct.
    variety: float = 0.0

    @classmethod
    def of(cls, references: Sequence[Any], outputs: Sequence[Any]) -> Likeness:
        """Pairs with an empty side say nothing, and are left out."""
        pairs = [
            (ref, output) for ref, output in zip(references, outputs, strict=True) if letters(ref) and letters(output)
        ]
        if not pairs:
            return cls()
        half = len(pairs) // 2
        crossed = zip(pairs, pairs[half:] + pairs[:half], strict=True)
        chance = [resemblance(other, output) for (ref, output), (other, _) in crossed if other != ref]
        own = fmean(resemblance(ref, output) for ref, output in pairs)
        return cls(own, fmean(chance or [0.0]), len(pairs), len({str(output) for _, output in pairs}) / len(pairs))

    @property
    def is_alike(self) -> bool:
        return self.own >= ALIKE or (self.pairs >= 3 and self.own > 1.5 * self.chance + 0.08)

    @property
    def is_unrelated(self) -> bool:
        """Whether the outputs were not made for these references. A broken arm repeats itself, and is not."""
        return (
            self.pairs >= _ENOUGH_TO_REFUTE and self.variety > 0.5 and self.own < min(1.3 * self.chance + 0.03, ALIKE)
        )

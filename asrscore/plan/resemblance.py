"""How alike two texts are: the evidence that guesses answer to. It needs no knowledge of the language."""

import re
import string
import unicodedata
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, partial
from statistics import fmean
from typing import Any, NamedTuple

SAMPLE_ROWS = 40
# A transcript with a third of its words right comes to about this.
ALIKE = 0.3

_ENOUGH_TO_REFUTE = 8
_COMPARED_LETTERS = 1_000
_SHORT_TEXT = 60
_WITHOUT_MARKS = dict.fromkeys(
    [*map(ord, f"{string.punctuation}！，？"), *range(0x2010, 0x2028), *range(0x3001, 0x3012)]
)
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
    """The start of a cell in lower case, without spaces or punctuation."""
    return "".join(text_of(cell).lower().translate(_WITHOUT_MARKS).split())[:_COMPARED_LETTERS]


def word_count(cell: Any) -> int:
    """The words in the start of a cell. In unspaced scripts each character counts as one."""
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
    return _of_letters(letters(first), letters(second), ngrams)


def _of_letters(first: str, second: str, ngrams_of: Callable[[str, int], set[str]]) -> float:
    if first == second:
        return 1.0
    # Any two long texts of one language share most of their short n-grams.
    size = 3 if min(len(first), len(second)) < _SHORT_TEXT else 5
    return dice(ngrams_of(first, size), ngrams_of(second, size))


class _Pair(NamedTuple):
    ref: Any
    output: Any
    ref_letters: str
    letters: str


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
        folded = zip(references, outputs, map(letters, references), map(letters, outputs), strict=True)
        pairs = [_Pair(*each) for each in folded if all(each[2:])]
        if not pairs:
            return cls()
        half, compare = len(pairs) // 2, partial(_of_letters, ngrams_of=cache(ngrams))
        crossed = zip(pairs, pairs[half:] + pairs[:half], strict=True)
        chance = [compare(other.ref_letters, pair.letters) for pair, other in crossed if other.ref != pair.ref]
        own = fmean(compare(pair.ref_letters, pair.letters) for pair in pairs)
        return cls(own, fmean(chance or [0.0]), len(pairs), len({str(pair.output) for pair in pairs}) / len(pairs))

    @property
    def is_alike(self) -> bool:
        """Whether the outputs resemble their references, outright or clearly more than by chance."""
        return self.own >= ALIKE or (self.pairs >= 3 and self.own > 1.5 * self.chance + 0.08)

    @property
    def is_unrelated(self) -> bool:
        """Whether the outputs were not made for these references. A broken arm repeats itself, and is not."""
        return (
            self.pairs >= _ENOUGH_TO_REFUTE and self.variety > 0.5 and self.own < min(1.3 * self.chance + 0.03, ALIKE)
        )

"""Run a normalizer once per distinct word instead of once per text, with the same result.

A rule that looks across a space declares a *bond* between the words it may join. Bonded words are normalized together,
as a stretch; every other word alone. All pieces stand between two padding words, as they would inside a sentence.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from asrscore.aloud import Reader
from asrscore.errors import InputError
from asrscore.normalize.tokens import Indexes, Tokens, Vocabulary

# The trait of a word that may act on either neighbour, whatever it is, or on the ends of the text.
WILD = "<wild>"
# The trait of a word that is dropped, so that its neighbours meet: it takes part in every bond.
FILLER = "<filler>"
_PAD = "qzxq"
_TEXTS_PER_BATCH = 1_000
_NO_TOKENS = 0
# A bit per bond. Every word has the second toward the next word and the first toward the previous one.
_WILD_BEFORE, _WILD_AFTER, _FILLER = 1, 2, 4
_EVERY_BOND = 0xFFFC

_Bits = NDArray[np.uint16]


@dataclass(frozen=True)
class Rules:
    """A normalizer, and where its input may be cut."""

    apply: Callable[[str], str]
    split: Callable[[str], list[str]] = str.split
    # A word's simplest spelling with the same result, and its traits.
    describe: Callable[[str], tuple[str, Iterable[str]]] = lambda word: (word, ())
    # (traits of a word, traits of the next word) that a rule may act on together
    bonds: Sequence[tuple[Collection[str], Collection[str]]] = ()
    # Whether a piece would reach across the padding, as an open bracket does.
    isolate: Callable[[str], object] = lambda piece: False
    # With a reader, numbers and variants stay as they are written, and are compared when aligning.
    reader: Reader | None = None


class UnreadableTextError(InputError):
    def __init__(self, piece: str) -> None:
        self.piece = piece.strip()
        super().__init__(f"whisper-normalizer fails on {self.piece[:40]!r}; the english normalizer reads it")


def _stretches(to_next: _Bits, to_previous: _Bits) -> tuple[NDArray[np.bool_], list[int], list[int]]:
    """Which words lie in a stretch, and where each stretch starts and stops."""
    fillers = np.flatnonzero(to_next & _FILLER)
    # A wild word reaches through the fillers beside it.
    wild = fillers[(to_next[fillers - 1] | to_next[fillers + 1]) & (_FILLER | _WILD_BEFORE) > 0]
    to_next[wild] |= _WILD_BEFORE
    to_previous[wild] |= _WILD_AFTER
    bonded = (to_next[:-1] & to_previous[1:]) > 0
    inside = (to_next & _WILD_BEFORE) > 0
    inside[:-1] |= bonded
    inside[1:] |= bonded
    starts, stops = (np.flatnonzero(side & ~bonded) + 1 for side in (inside[1:], inside[:-1]))
    return inside, starts.tolist(), stops.tolist()


class Piecewise:
    """Texts to their tokens. It remembers every piece, so it lives for one scoring run."""

    def __init__(self, rules: Rules, to_units: Callable[[str], str], vocabulary: Vocabulary) -> None:
        self._rules, self._to_units, self._vocabulary = rules, to_units, vocabulary
        self._bits: defaultdict[str, list[int]] = defaultdict(lambda: [0, 0])
        self._bits[WILD] = [_WILD_BEFORE, _WILD_AFTER]
        self._bits[FILLER] = [_EVERY_BOND, _EVERY_BOND]
        for bit, sides in enumerate(rules.bonds, start=3):
            for side, traits in enumerate(sides):
                for trait in traits:
                    self._bits[trait][side] |= 1 << bit
        # Word 0 ends a text.
        self._ids: defaultdict[str | None, int] = defaultdict(count(1).__next__, {None: 0})
        self._piece_of_word: Indexes = np.array([_NO_TOKENS])
        self._to_next = self._to_previous = np.zeros(1, dtype=np.uint16)
        # Each piece's row in a growing column of tokens, whose first row is empty.
        self._pieces: dict[str, int] = {}
        self._piece_ids, self._piece_starts = array("i"), array("q", [0, 0])

    def __call__(self, texts: Sequence[str]) -> Tokens:
        batches = (texts[start : start + _TEXTS_PER_BATCH] for start in range(0, len(texts), _TEXTS_PER_BATCH))
        return Tokens.stacked(list(map(self._batch, batches)), self._vocabulary)

    def _batch(self, texts: Sequence[str]) -> Tokens:
        words: list[str | None] = [None]
        for text_words in map(self._rules.split, texts):
            words += text_words
            words.append(None)
        ids = np.fromiter(map(self._ids.__getitem__, words), dtype=np.intp, count=len(words))
        if len(self._ids) > len(self._piece_of_word):
            self._learn_words()
        pieces = self._piece_of_word[ids]
        if self._rules.bonds:
            inside, starts, stops = _stretches(self._to_next[ids], self._to_previous[ids])
            pieces[inside] = _NO_TOKENS
            pieces[starts] = self._normalize(
                [
                    f"{'' if words[start - 1] is None else ' '}"
                    f"{' '.join(words[start:stop])}"  # type: ignore[arg-type]
                    f"{'' if words[stop] is None else ' '}"
                    for start, stop in zip(starts, stops, strict=True)
                ]
            )
        by_word = Tokens(self._vocabulary, np.asarray(self._piece_ids), np.asarray(self._piece_starts)).take(pieces)
        return Tokens(self._vocabulary, by_word.ids, by_word.starts[np.flatnonzero(ids == 0)])

    def _learn_words(self) -> None:
        pieces, to_next, to_previous = [], [], []
        for word in islice(self._ids, len(self._piece_of_word), None):
            simplest, traits = self._rules.describe(word or "")
            after, before = _WILD_AFTER, _WILD_BEFORE
            for trait in traits:
                if trait in self._bits:
                    after |= self._bits[trait][0]
                    before |= self._bits[trait][1]
            # A wild word is always part of a stretch.
            pieces.append(f" {'' if after & _WILD_BEFORE else simplest} ")
            to_next.append(after)
            to_previous.append(before)
        self._piece_of_word = np.concatenate([self._piece_of_word, self._normalize(pieces)])
        self._to_next = np.concatenate([self._to_next, np.array(to_next, dtype=np.uint16)])
        self._to_previous = np.concatenate([self._to_previous, np.array(to_previous, dtype=np.uint16)])

    def _normalize(self, pieces: list[str]) -> list[int]:
        """Each piece's row. A space at a piece's end says that the text goes on."""
        new = [piece for piece in dict.fromkeys(pieces) if piece not in self._pieces]
        together = [piece for piece in new if piece[0] == piece[-1] == " " and not self._rules.isolate(piece)]
        if together:
            # A piece that fails, or holds the padding word, is dealt with alone.
            with suppress(UnreadableTextError):
                results = self._apply(_PAD.join(together)).split(_PAD)
                if len(results) == len(together):
                    self._pieces.update(zip(together, map(self._store, results), strict=True))
        for piece in new:
            if piece not in self._pieces:
                self._pieces[piece] = self._store(self._apply(piece))
        return [self._pieces[piece] for piece in pieces]

    def _apply(self, piece: str) -> str:
        before, after = _PAD * (piece[0] == " "), _PAD * (piece[-1] == " ")
        try:
            return self._rules.apply(before + piece + after).strip().removeprefix(before).removesuffix(after)
        except (AssertionError, ValueError) as error:
            raise UnreadableTextError(piece) from error

    def _store(self, result: str) -> int:
        self._piece_ids.extend(map(self._vocabulary.__getitem__, self._to_units(result).split()))
        self._piece_starts.append(len(self._piece_ids))
        return len(self._piece_starts) - 2

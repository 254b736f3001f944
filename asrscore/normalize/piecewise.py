"""Run a normalizer once per distinct word instead of once per text, with the same result.

A rule that looks across a space declares a *bond* between the words it may join. Bonded words are normalized together,
as a stretch; every other word alone. Such a word or stretch is a *piece*. A piece stands between two padding words, as
it would inside a sentence, so that many can be normalized in one call and then be cut apart again.

This normalizer has one rule that looks across a space, and prints what it is given:

>>> def normalize(text):
...     print(text)
...     return text.lower().replace("new york", "nyc")
>>> rules = Rules(normalize, describe=lambda word: (word, [word.lower()]), bonds=[({"new"}, {"york"})])
>>> tokens = Piecewise(rules, str, Vocabulary())(["in New York now", "York is in York"])
qzxq in qzxq New qzxq York qzxq now qzxq is qzxq
qzxq New York qzxq
>>> list(tokens)
[['in', 'nyc', 'now'], ['york', 'is', 'in', 'york']]

The first call has each of the five distinct words once, and the second the one stretch that the bond holds together.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import count, pairwise

import numpy as np
from numpy.typing import NDArray

from asrscore.aloud import Reader
from asrscore.errors import InputError
from asrscore.normalize.splitting import WordSplitter
from asrscore.normalize.tokens import Ids, Tokens, Vocabulary

# The trait of a word that may act on either neighbour, whatever it is, or on the ends of the text.
WILD = "<wild>"
# The trait of a word that is dropped, so that its neighbours meet: it takes part in every bond.
FILLER = "<filler>"
_PAD = "qzxq"
_CHARACTERS_PER_BATCH = 2_000_000
_NO_TOKENS, _NOT_LEARNED = 0, -1
# A word has one mask toward the next word and one toward the previous, with a bit per bond. Neighbours are bonded where
# the masks that face each other share a bit. Every word offers `_WILD_AFTER` to the next and `_WILD_BEFORE` to the
# previous one, and a wild word has both bits on both sides.
_WILD_BEFORE, _WILD_AFTER, _FILLER = 1, 2, 4
_EVERY_BOND = 0xFFFC

_Bits = NDArray[np.uint16]
_Flags = NDArray[np.bool_]


@dataclass(frozen=True)
class Rules:
    """A normalizer, and where its input may be cut."""

    apply: Callable[[str], str]
    # It may depart from `str.split` only at the words that `splitting.py` calls irregular.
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


def _stretches(to_next: _Bits, to_previous: _Bits, starts_text: _Flags) -> tuple[_Flags, list[int], list[int]]:
    """Which words lie in a stretch, and where each stretch starts and stops. `starts_text` has one more entry."""
    fillers = np.flatnonzero((to_next & _FILLER) > 0)
    # A wild word reaches through the fillers beside it.
    before = to_next.take(fillers - 1, mode="clip") * ~starts_text[fillers]
    after = to_next.take(fillers + 1, mode="clip") * ~starts_text[fillers + 1]
    wild = fillers[(before | after) & (_FILLER | _WILD_BEFORE) > 0]
    to_next[wild] |= _WILD_BEFORE
    to_previous[wild] |= _WILD_AFTER
    # By gap between words, with one before the first and one after the last.
    bonded = ~starts_text
    bonded[1:-1] &= (to_next[:-1] & to_previous[1:]) > 0
    inside = ((to_next & _WILD_BEFORE) > 0) | bonded[:-1] | bonded[1:]
    starts, stops = np.flatnonzero(inside & ~bonded[:-1]), np.flatnonzero(inside & ~bonded[1:]) + 1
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
        self._split = WordSplitter(rules.split)
        # By word. One that has not been learned yet has no piece.
        self._piece_of_word = np.zeros(0, dtype=np.int32)
        self._to_next = self._to_previous = np.zeros(0, dtype=np.uint16)
        # Each piece's row in a growing column of tokens, whose first row is empty.
        self._pieces: dict[str, int] = {}
        self._by_piece = Tokens.of([[]], vocabulary)

    def __call__(self, texts: Sequence[str]) -> Tokens:
        batches = sum(map(len, texts)) // _CHARACTERS_PER_BATCH + 1
        ends = [len(texts) * number // batches for number in range(batches + 1)]
        return Tokens.stacked([self._batch(texts[start:stop]) for start, stop in pairwise(ends)], self._vocabulary)

    def _batch(self, texts: Sequence[str]) -> Tokens:
        words = self._split(texts)
        pieces = self._pieces_of(words.ids)
        if self._rules.bonds:
            self._join_stretches(words, pieces)
        return self._by_piece.in_place_of(pieces, words.starts)

    def _pieces_of(self, ids: Ids) -> Ids:
        """Each word's piece, were it alone."""
        if added := len(self._split.vocabulary) - len(self._piece_of_word):
            self._piece_of_word = np.append(self._piece_of_word, np.full(added, _NOT_LEARNED, dtype=np.int32))
            self._to_next, self._to_previous = (np.pad(bits, (0, added)) for bits in (self._to_next, self._to_previous))
        pieces = self._piece_of_word.take(ids)
        if len(unknown := np.flatnonzero(pieces == _NOT_LEARNED)):
            self._learn(np.flatnonzero(np.bincount(ids[unknown])).tolist())
            pieces[unknown] = self._piece_of_word[ids[unknown]]
        return pieces

    def _learn(self, ids: list[int]) -> None:
        """Work out the piece and the bonds of each of these words."""
        pieces, to_next, to_previous = [], [], []
        for word in map(self._split.vocabulary.words.__getitem__, ids):
            simplest, traits = self._rules.describe(word)
            after, before = _WILD_AFTER, _WILD_BEFORE
            for trait in traits:
                if trait in self._bits:
                    after |= self._bits[trait][0]
                    before |= self._bits[trait][1]
            # A wild word is always part of a stretch.
            pieces.append(f" {'' if after & _WILD_BEFORE else simplest} ")
            to_next.append(after)
            to_previous.append(before)
        self._piece_of_word[ids] = self._normalize(pieces)
        self._to_next[ids], self._to_previous[ids] = to_next, to_previous

    def _join_stretches(self, words: Tokens, pieces: Ids) -> None:
        """Give the first word of each stretch the piece of the whole, and the others none."""
        starts_text = np.zeros(len(words.ids) + 1, dtype=bool)
        starts_text[words.starts] = True
        inside, starts, stops = _stretches(
            self._to_next.take(words.ids), self._to_previous.take(words.ids), starts_text
        )
        spelled, ids, is_edge = words.vocabulary.words, words.ids.data, starts_text.data
        pieces[inside] = _NO_TOKENS
        pieces[starts] = self._normalize(
            [
                f"{'' if is_edge[start] else ' '}"
                f"{' '.join([spelled[each] for each in ids[start:stop]])}"
                f"{'' if is_edge[stop] else ' '}"
                for start, stop in zip(starts, stops, strict=True)
            ]
        )

    def _normalize(self, pieces: list[str]) -> list[int]:
        """Each piece's row. A space at a piece's end says that the text goes on."""
        new = [piece for piece in dict.fromkeys(pieces) if piece not in self._pieces]
        together = [piece for piece in new if piece[0] == piece[-1] == " " and not self._rules.isolate(piece)]
        results: dict[str, str] = {}
        if together:
            # A piece that fails, or holds the padding word, is dealt with alone.
            with suppress(UnreadableTextError):
                parts = self._apply(_PAD.join(together)).split(_PAD)
                if len(parts) == len(together):
                    results.update(zip(together, parts, strict=True))
        if new:
            self._store(results | {piece: self._apply(piece) for piece in new if piece not in results})
        return [self._pieces[piece] for piece in pieces]

    def _apply(self, piece: str) -> str:
        """Normalize a piece, with a padding word on each side on which its text goes on."""
        before = _PAD if piece.startswith(" ") else ""
        after = _PAD if piece.endswith(" ") else ""
        try:
            return self._rules.apply(before + piece + after).strip().removeprefix(before).removesuffix(after)
        except (AssertionError, ValueError) as error:
            raise UnreadableTextError(piece) from error

    def _store(self, results: Mapping[str, str]) -> None:
        """Keep these pieces' tokens, each in a row of its own."""
        tokens = Tokens.of([self._to_units(result).split() for result in results.values()], self._vocabulary)
        self._pieces.update(zip(results, count(len(self._by_piece)), strict=False))
        self._by_piece = Tokens.stacked([self._by_piece, tokens], self._vocabulary)

"""Choosing among a transcript's alternative readings, such as sclite's `{ a / b }`."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod

import numpy as np

from asrscore.align.levenshtein import edit_script, error_count
from asrscore.normalize.tokens import Indexes, Tokens

Slots = Sequence[Sequence[str]]
_Tokenize = Callable[[Sequence[str]], Tokens]
_Pair = tuple[list[str], list[str]]
# The ids of each alternative of each slot.
_Lattice = Sequence[Sequence[Sequence[int]]]

# Up to so many readings, and letters in all of them, each is tokenized whole.
_MOST_READINGS, _MOST_LETTERS = 256, 200_000
# In tokens of the lattice, so that of two readings with as many errors the shorter is cheaper.
_ERROR = 1 << 24


def _costs(lattice: Iterable[Iterable[Iterable[int]]], other: Indexes) -> Indexes:
    """For each beginning of `other`, the least that a reading of the lattice costs against it."""
    row = inserting = np.arange(len(other) + 1) * _ERROR
    for slot in lattice:
        ends = []
        for alternative in slot:
            own = row
            for token in alternative:
                step = own + _ERROR
                np.minimum(step[1:], own[:-1] + (other != token) * _ERROR, out=step[1:])
                own = np.minimum.accumulate(step - inserting) + inserting + 1
            ends.append(own)
        row = np.minimum.reduce(ends)
    return row


def _picks(lattice: _Lattice, other: Indexes) -> list[int]:
    """Each slot's alternative in the closest reading, by halving the lattice as Hirschberg (1975) does."""
    if all(len(slot) == 1 for slot in lattice):
        return [0] * len(lattice)
    if len(lattice) == 1:
        return [int(np.argmin([_costs([[alternative]], other)[-1] for alternative in lattice[0]]))]
    first, second = lattice[: len(lattice) // 2], lattice[len(lattice) // 2 :]
    backwards = (map(reversed, slot) for slot in reversed(second))
    cut = int(np.argmin(_costs(first, other) + _costs(backwards, other[::-1])[::-1]))
    return _picks(first, other[:cut]) + _picks(second, other[cut:])


def _closest(slots: Slots, other: str, tokenize: _Tokenize) -> str:
    """Here each alternative is tokenized alone."""
    other_ids, *rest = tokenize([other, *(text for slot in slots for text in slot)]).id_rows()
    alternatives = iter(rest)
    lattice = [[next(alternatives).tolist() for _ in slot] for slot in slots]
    return " ".join(slot[pick] for slot, pick in zip(slots, _picks(lattice, np.array(other_ids)), strict=True))


def closest_readings(ref: Slots, hyp: Slots, tokenize: _Tokenize) -> _Pair:
    """The tokenized reference and hypothesis with the fewest errors; on a tie, the shorter reference, as in sclite.

    Every combination is tried while they are few. Otherwise each side in turn takes the reading closest to the other's.
    """
    slots = [*ref, *hyp]
    count = prod(map(len, slots))
    if count <= _MOST_READINGS and count * sum(len(slot[0]) for slot in slots) <= _MOST_LETTERS:
        texts = [" ".join(side) for picks in product(*slots) for side in (picks[: len(ref)], picks[len(ref) :])]
    else:
        heard = _closest(hyp, " ".join(max(slot, key=len) for slot in ref), tokenize)
        said = _closest(ref, heard, tokenize)
        texts = [said, _closest(hyp, said, tokenize)]
    sides = list(tokenize(texts))
    pairs = zip(sides[::2], sides[1::2], strict=True)
    return min(pairs, key=lambda pair: (error_count(edit_script(*pair)), len(pair[0])))

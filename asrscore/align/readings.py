"""Choosing among a transcript's alternative readings, such as sclite's `{ a / b }`."""

from collections.abc import Callable, Iterable, Sequence
from itertools import product
from math import prod

from asrscore.align.levenshtein import edit_script, error_count

Slots = Sequence[Sequence[str]]
_Pair = tuple[list[str], list[str]]

_MAX_EXHAUSTIVE = 256


def closest_readings(ref: Slots, hyp: Slots, tokenize: Callable[[list[str]], Iterable[list[str]]]) -> _Pair:
    """The tokenized reference and hypothesis with the fewest errors; on a tie, the shorter reference, as in sclite.

    Every combination is tried while they are few. Otherwise slots are settled two at a time until nothing improves.
    """
    slots = [*ref, *hyp]

    def best(candidates: list[tuple[str, ...]]) -> tuple[tuple[int, int], tuple[str, ...], _Pair]:
        texts = [" ".join(side) for picks in candidates for side in (picks[: len(ref)], picks[len(ref) :])]
        sides = list(tokenize(texts))
        pairs = list(zip(sides[::2], sides[1::2], strict=True))
        costs = [(error_count(edit_script(said, heard)), len(said)) for said, heard in pairs]
        winner = costs.index(min(costs))
        return costs[winner], candidates[winner], pairs[winner]

    if prod(map(len, slots)) <= _MAX_EXHAUSTIVE:
        return best(list(product(*slots)))[2]
    open_slots = [index for index, slot in enumerate(slots) if len(slot) > 1]
    cost, picks, pair = best([tuple(slot[0] for slot in slots)])
    settled = None
    while cost != settled:
        settled = cost
        for at in range(len(open_slots)):
            varied = open_slots[at : at + 2]
            options = [slots[index] if index in varied else (pick,) for index, pick in enumerate(picks)]
            cost, picks, pair = best(list(product(*options)))
    return pair

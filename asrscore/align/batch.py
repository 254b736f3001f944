"""Many pairs aligned at once, with the scripts that `edit_script` gives for each.

A step of the bit-parallel sweep costs about the same for a few bits as for thousands. So pairs of about one size
are laid side by side in one integer, each in a lane of its own, and are swept together. With lanes of 8 bits, the
references `a b c` and `d e` against the outputs `b c` and `e` give these masks of equal tokens, low bits first:

                         a b c . . . . .   d e . . . . . .
    first output tokens  0 1 0 0 0 0 0 0   0 1 0 0 0 0 0 0
    second               0 0 1 0 0 0 0 0   0 0 0 0 0 0 0 0
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from asrscore.align.levenshtein import edit_script, sweep
from asrscore.normalize.tokens import Ids, Indexes, Tokens

_LANE_WIDTHS = (8, 16, 32, 64, 96, 128, 192, 256, 384, 512)
# The top of a lane stays clear, so that no carry or shift of the sweep reaches the next.
_GUARD_BITS = 2
# Fewer pairs are aligned sooner one by one, and more cells take too much memory.
_FEWEST_PAIRS, _MOST_CELLS = 12, 16_000_000
_COMPARED_AT_ONCE = 24

_DELETION, _INSERTION = b"DI"
# The step back from a cell, by its three bits: the tokens are equal, the diagonal is free, a step down costs 1.
_STEPS = np.frombuffer(b"SSID====", dtype=np.uint8)


class _Stretches(NamedTuple):
    """A stretch of `ids` for each pair. `ids` is padded at both ends by the widest lane."""

    ids: Ids
    starts: Indexes
    lengths: Indexes

    @classmethod
    def of(cls, ids: Ids, rows: Tokens) -> _Stretches:
        padding = np.zeros(_LANE_WIDTHS[-1], dtype=ids.dtype)
        return cls(np.concatenate([padding, ids, padding]), rows.starts[:-1] + len(padding), rows.lengths)

    def backwards(self) -> _Stretches:
        return _Stretches(self.ids[::-1].copy(), len(self.ids) - self.starts - self.lengths, self.lengths)

    def trimmed(self, at_start: Indexes | int, at_end: Indexes | int) -> _Stretches:
        return _Stretches(self.ids, self.starts + at_start, self.lengths - at_start - at_end)

    def taking(self, pairs: Indexes) -> _Stretches:
        return _Stretches(self.ids, self.starts[pairs], self.lengths[pairs])

    def first(self, count: int) -> Ids:
        """A row of so many ids from each start. What lies beyond a stretch's end means nothing."""
        return np.asarray(sliding_window_view(self.ids, count)[self.starts])

    def lists(self) -> Iterator[list[int]]:
        ends = zip(self.starts.tolist(), (self.starts + self.lengths).tolist(), strict=True)
        return (self.ids[start:stop].tolist() for start, stop in ends)


def edit_scripts(refs: Tokens, hyps: Tokens) -> list[str]:
    """A script for each row, and "" where nothing is wrong.

    >>> from asrscore.normalize.tokens import Vocabulary
    >>> edit_scripts(Tokens.of(["abc", "de"], Vocabulary()), Tokens.of(["bc", "de"], Vocabulary()))
    ['D==', '']
    """
    said, heard = _Stretches.of(refs.ids, refs), _Stretches.of(hyps.ids_in(refs.vocabulary), hyps)
    suffixes = _common_prefixes(said.backwards(), heard.backwards())
    prefixes = _common_prefixes(said.trimmed(0, suffixes), heard.trimmed(0, suffixes))
    said, heard = said.trimmed(prefixes, suffixes), heard.trimmed(prefixes, suffixes)
    scripts = [""] * len(refs)
    for width, pairs in _batches(said.lengths, heard.lengths):
        ref, hyp = said.taking(pairs), heard.taking(pairs)
        middles = _in_lanes(ref, hyp, width) if width else map(edit_script, ref.lists(), hyp.lists(), strict=True)
        ends = zip(pairs.tolist(), prefixes[pairs].tolist(), suffixes[pairs].tolist(), strict=True)
        for (at, prefix, suffix), middle in zip(ends, middles, strict=True):
            scripts[at] = f"{'=' * prefix}{middle}{'=' * suffix}"
    return scripts


def _common_prefixes(said: _Stretches, heard: _Stretches) -> Indexes:
    """How many tokens each pair shares at its start."""
    shorter = np.minimum(said.lengths, heard.lengths)
    shared, undecided, compared = np.zeros_like(shorter), np.flatnonzero(shorter), 0
    while len(undecided):
        ref, hyp = (side.taking(undecided).trimmed(compared, 0).first(_COMPARED_AT_ONCE) for side in (said, heard))
        differs = ref != hyp
        first = differs.argmax(axis=1)
        goes_on = (first == 0) & ~differs[:, 0]
        shared[undecided] += np.where(goes_on, _COMPARED_AT_ONCE, first)
        compared += _COMPARED_AT_ONCE
        undecided = undecided[goes_on & (shorter[undecided] > compared)]
    return np.minimum(shared, shorter)


def _batches(ref_lengths: Indexes, hyp_lengths: Indexes) -> Iterator[tuple[int, Indexes]]:
    """The pairs that differ, in groups with the width of their lanes. It is 0 for those to align one by one."""
    differing = np.flatnonzero(ref_lengths + hyp_lengths)
    sizes = np.searchsorted(_LANE_WIDTHS, np.maximum(ref_lengths + _GUARD_BITS, hyp_lengths)[differing])
    for size, width in enumerate(_LANE_WIDTHS):
        pairs, step = differing[sizes == size], _MOST_CELLS // width**2
        for start in range(0, len(pairs), step):
            batch = pairs[start : start + step]
            yield width if len(batch) >= _FEWEST_PAIRS else 0, batch
    yield 0, differing[sizes == len(_LANE_WIDTHS)]


def _in_lanes(ref: _Stretches, hyp: _Stretches, width: int) -> Iterator[str]:
    return _walked_back(_swept(ref, hyp, width), ref.lengths.copy(), hyp.lengths.copy(), width)


def _swept(ref: _Stretches, hyp: _Stretches, width: int) -> NDArray[np.uint8]:
    """A row for each of the three bits of `_STEPS`, packed by output token, pair and reference token."""
    lanes = np.packbits(np.arange(width) < ref.lengths[:, None], bitorder="little")
    are_equal = hyp.first(int(hyp.lengths.max())).T[:, :, None] == ref.first(width)
    equal = np.packbits(are_equal, bitorder="little").reshape(-1, len(lanes)) & lanes
    rows = int.from_bytes(lanes.data, "little")
    columns, _, _ = sweep((int.from_bytes(column, "little") for column in equal), rows, rows, 0)
    free_and_up = (column[part].to_bytes(len(lanes), "little") for part in (0, 1) for column in columns)
    return np.frombuffer(b"".join([equal.tobytes(), *free_and_up]), dtype=np.uint8).reshape(3, equal.size)


def _walked_back(bits: NDArray[np.uint8], i: Indexes, j: Indexes, width: int) -> Iterator[str]:
    """From row `i` and column `j` of every pair, a step at a time, until one side has no token left."""
    most_steps = int((i + j).max())
    # Code points, so that a row can be read as a string.
    steps = np.zeros((len(i), most_steps), dtype=np.uint32)
    walking, step = np.flatnonzero((i > 0) & (j > 0)), 0
    while len(walking):
        row, column = i[walking], j[walking]
        cell = ((column - 1) * len(i) + walking) * width + row - 1
        is_equal, is_free, is_up = bits.take(cell >> 3, axis=1) >> (cell & 7).astype(np.uint8) & 1
        steps[walking, step] = taken = _STEPS.take(is_equal * 4 + is_free * 2 + is_up)
        i[walking] = row = row - (taken != _INSERTION)
        j[walking] = column = column - (taken != _DELETION)
        walking, step = walking[(row > 0) & (column > 0)], step + 1
    for deleted, inserted, backwards in zip(
        i.tolist(), j.tolist(), steps.view(f"U{most_steps}").ravel().tolist(), strict=True
    ):
        yield f"{'D' * deleted}{'I' * inserted}{backwards[::-1]}"

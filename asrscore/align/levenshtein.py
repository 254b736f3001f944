"""The aligner: unit-cost Levenshtein on bit vectors (Myers 1999, Hyyrö 2003).

An edit script has one letter a step: `=` match, `S` substitution, `D` deletion, `I` insertion.
Walking back from the end, ties go to the diagonal, then deletion, then insertion.
"""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import repeat

# Tokens as text, or as their ids.
Symbols = Sequence[Hashable]
# One column of the cost matrix, a bit per reference token: where the diagonal step is free, and where a step down
# costs 1.
_Column = tuple[int, int]

# A long alignment sweeps a tile of hypothesis tokens at a time, and indexes the reference by the page.
_TILE, _PAGE = 256, 4_096
# A longer alignment keeps only each tile's first column and computes the rest again on the way back.
_MAX_KEPT_CELLS = 400_000_000


def edit_script(ref: Symbols, hyp: Symbols) -> str:
    n, m = len(ref), len(hyp)
    while n and m and ref[n - 1] == hyp[m - 1]:
        n -= 1
        m -= 1
    start, shorter = 0, min(n, m)
    while start < shorter and ref[start] == hyp[start]:
        start += 1
    if start == shorter:
        middle = "D" * (n - start) + "I" * (m - start)
    elif n == m == start + 1:
        middle = "S"
    elif max(n, m) - start <= _TILE:
        middle = _whole(ref[start:n], hyp[start:m])
    else:
        middle = _long(ref[start:n], hyp[start:m])
    return "=" * start + middle + "=" * (len(ref) - n)


def error_count(script: str) -> int:
    return len(script) - script.count("=")


def distances(ref: Symbols, hyps: Iterable[Symbols]) -> Iterator[int]:
    """The errors of each hypothesis, without the cost of finding where they are.

    >>> list(distances("kitten", ["sitting", ""]))
    [3, 6]
    """
    masks, rows = _positions(ref), (1 << len(ref)) - 1
    for hyp in hyps:
        up, down = rows, 0
        for start in range(0, len(hyp), _TILE):
            _, up, down = sweep(_equal_to(hyp[start : start + _TILE], masks), rows, up, down)
        yield len(hyp) + _rise(up, down, len(ref))


def _positions(tokens: Symbols) -> dict[Hashable, int]:
    masks: dict[Hashable, int] = {}
    bit = 1
    for token in tokens:
        masks[token] = masks.get(token, 0) | bit
        bit <<= 1
    return masks


def _equal_to(hyp: Symbols, masks: dict[Hashable, int]) -> Iterator[int]:
    return map(masks.get, hyp, repeat(0))


def sweep(masks: Iterable[int], rows: int, up: int, down: int) -> tuple[list[_Column], int, int]:
    """A column per hypothesis token, from the mask of the reference's tokens that equal it.

    `up` and `down` mark the rows that cost 1 more and 1 less than the row above. They are given for the column
    before the first, and returned for the last.
    """
    columns = []
    for mask in masks:
        equal = mask | down
        free = (((equal & up) + up) ^ up) | equal
        # The rows under a step to the right that adds no cost.
        level = ((free | up) ^ down) << 1
        both = free & level
        up = ((free & up) << 1 | (level ^ both)) & rows
        down = free ^ both
        columns.append((free, up))
    return columns, up, down & rows


def _walk_back(ref: Symbols, hyp: Symbols, columns: list[_Column], i: int, top: int, steps: list[str]) -> int:
    """Append the steps through `columns`, last first, starting from row `i`; return the row reached."""
    j = len(hyp)
    while j:
        if i <= top:
            steps.append("I" * j)
            break
        i -= 1
        j -= 1
        if ref[i] == hyp[j]:
            steps.append("=")
        elif not columns[j][0] >> (i - top) & 1:
            steps.append("S")
        elif columns[j][1] >> (i - top) & 1:
            steps.append("D")
            j += 1
        else:
            steps.append("I")
            i += 1
    return i


def _whole(ref: Symbols, hyp: Symbols) -> str:
    rows = (1 << len(ref)) - 1
    columns, _, _ = sweep(_equal_to(hyp, _positions(ref)), rows, rows, 0)
    steps: list[str] = []
    left = _walk_back(ref, hyp, columns, len(ref), 0, steps)
    return "D" * left + "".join(reversed(steps))


def _long(ref: Symbols, hyp: Symbols) -> str:
    unshared = max(len(ref), len(hyp)) - (Counter(ref) & Counter(hyp)).total()
    # Real transcripts have up to about twice as many errors as unshared words.
    bound = max(unshared * 9 // 4, _TILE)
    pages = [_positions(ref[start : start + _PAGE]) for start in range(0, len(ref), _PAGE)]
    while not (script := _banded(ref, hyp, pages, min(bound, max(len(ref), len(hyp))))):
        bound *= 2
    return script


def _masks_within(pages: list[dict[Hashable, int]], rows: range, tokens: Symbols) -> dict[Hashable, int]:
    masks = dict.fromkeys(tokens, 0)
    for first in range(rows.start // _PAGE * _PAGE, rows.stop, _PAGE):
        page, start = pages[first // _PAGE], max(first, rows.start)
        skipped, wanted, shift = start - first, (1 << (rows.stop - start)) - 1, start - rows.start
        for token in masks.keys() & page.keys():
            mask = page[token] >> skipped & wanted
            masks[token] = masks[token] | mask << shift if shift else mask
    return masks


def _rise(up: int, down: int, rows: int) -> int:
    """How much the cost grows over a column's first rows."""
    first = (1 << rows) - 1
    return (up & first).bit_count() - (down & first).bit_count()


def _banded(ref: Symbols, hyp: Symbols, pages: list[dict[Hashable, int]], bound: int) -> str | None:
    """The script, if it has at most `bound` errors, from the rows that such a script can reach (Ukkonen 1985)."""
    n, m = len(ref), len(hyp)
    keep = min(n, bound + _TILE) * m <= _MAX_KEPT_CELLS

    def tile(part: Symbols, rows: range, up: int, down: int) -> tuple[list[_Column], int, int]:
        return sweep(_equal_to(part, _masks_within(pages, rows, part)), (1 << len(rows)) - 1, up, down)

    trail = []
    rows, top_cost, up, down = range(n), 0, (1 << n) - 1, 0
    for start in range(0, m, _TILE):
        part = hyp[start : start + _TILE]
        # A cell's cost, plus the least that the rest can cost, changes by at most 2 a row.
        over_top, over_bottom = (
            max(top_cost + _rise(up, down, row - rows.start) + abs((m - start) - (n - row)) - bound - 1, 0) // 2
            for row in (rows.start, rows.stop)
        )
        live = rows[over_top : len(rows) - over_bottom]
        if over_top + over_bottom > len(rows):
            return None
        top_cost += _rise(up, down, over_top) + len(part)
        rows, kept = range(live.start, min(n, live.stop + len(part))), (1 << len(live)) - 1
        entering = (1 << len(rows)) - 1 - kept
        first_column = (up >> over_top & kept | entering, down >> over_top & kept)
        columns, up, down = tile(part, rows, *first_column)
        trail.append((part, rows, first_column, columns if keep else None))
    if rows.stop < n or top_cost + _rise(up, down, len(rows)) > bound:
        return None

    steps: list[str] = []
    i = n
    for part, rows, first_column, known in reversed(trail):
        i = _walk_back(ref, part, known or tile(part, rows, *first_column)[0], i, rows.start, steps)
    return "D" * i + "".join(reversed(steps))

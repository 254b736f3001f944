"""The aligner: unit-cost Levenshtein on bit vectors (Myers 1999, Hyyrö 2003).

An edit script has one letter a step: `=` match, `S` substitution, `D` deletion, `I` insertion.
Walking back from the end, ties go to the diagonal, then deletion, then insertion.
"""

from collections import Counter
from collections.abc import Sequence

Tokens = Sequence[str]
# One column of the cost matrix, a bit per reference token: where the diagonal step is free, and where a step down
# costs 1.
_Column = tuple[int, int]

_TILE = 256
# A longer alignment keeps only each tile's first column and computes the rest again on the way back.
_MAX_KEPT_CELLS = 400_000_000


def edit_script(ref: Tokens, hyp: Tokens) -> str:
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


def _positions(tokens: Tokens) -> dict[str, int]:
    masks: dict[str, int] = {}
    bit = 1
    for token in tokens:
        masks[token] = masks.get(token, 0) | bit
        bit <<= 1
    return masks


def _sweep(masks: dict[str, int], hyp: Tokens, rows: int, up: int, down: int) -> tuple[list[_Column], int, int]:
    """A column per hypothesis token. `up` and `down` mark the rows that cost 1 more and 1 less than the row above."""
    columns = []
    positions_of = masks.get
    for token in hyp:
        equal = positions_of(token, 0) | down
        free = (((equal & up) + up) ^ up) | equal
        right_up = (down | (rows ^ (free | up))) << 1 | 1
        up = ((free & up) << 1 | (rows ^ (free | right_up))) & rows
        down = right_up & free & rows
        columns.append((free, up))
    return columns, up, down


def _walk_back(ref: Tokens, hyp: Tokens, columns: list[_Column], i: int, rows: range, steps: list[str]) -> int:
    """Append the steps through `columns`, last first, starting from row `i`; return the row reached."""
    j, top, bottom = len(hyp), rows.start, rows.stop
    while j:
        if i <= top:
            steps.append("I" * j)
            break
        if i > bottom:
            step = "D"
        elif ref[i - 1] == hyp[j - 1]:
            step = "="
        else:
            free, up = columns[j - 1]
            row = i - 1 - top
            step = "S" if not free >> row & 1 else "D" if up >> row & 1 else "I"
        steps.append(step)
        if step != "I":
            i -= 1
        if step != "D":
            j -= 1
    return i


def _whole(ref: Tokens, hyp: Tokens) -> str:
    rows = (1 << len(ref)) - 1
    columns, _, _ = _sweep(_positions(ref), hyp, rows, rows, 0)
    steps: list[str] = []
    left = _walk_back(ref, hyp, columns, len(ref), range(len(ref)), steps)
    return "D" * left + "".join(reversed(steps))


def _long(ref: Tokens, hyp: Tokens) -> str:
    """Guess the distance. A script that costs no more than its band allows is exact; any other gives a safe bound."""
    unshared = max(len(ref), len(hyp)) - (Counter(ref) & Counter(hyp)).total()
    guess = max(unshared * 7 // 4, _TILE)
    tiles = [_positions(ref[start : start + _TILE]) for start in range(0, len(ref), _TILE)]
    script = _banded(ref, hyp, tiles, guess)
    return script if error_count(script) <= guess else _banded(ref, hyp, tiles, error_count(script))


def _banded(ref: Tokens, hyp: Tokens, tiles: list[dict[str, int]], bound: int) -> str:
    """Align within the diagonals that a script of at most `bound` errors can reach (Ukkonen 1985)."""
    n, m = len(ref), len(hyp)
    slack = (bound - abs(n - m)) // 2 + 1
    above, below = slack + max(m - n, 0), slack + max(n - m, 0)
    keep = min(n, bound + 2 * _TILE) * m <= _MAX_KEPT_CELLS

    def sweep(part: Tokens, rows: range, up: int, down: int) -> tuple[list[_Column], int, int]:
        masks = dict.fromkeys(part, 0)
        for first in range(rows.start, rows.stop, _TILE):
            tile, shift = tiles[first // _TILE], first - rows.start
            for token in masks.keys() & tile.keys():
                masks[token] |= tile[token] << shift
        return _sweep(masks, part, (1 << len(rows)) - 1, up, down)

    trail = []
    rows, up, down = range(0), 0, 0
    for start in range(0, m, _TILE):
        before, part = rows, hyp[start : start + _TILE]
        last_tile = (start + len(part) + below) // _TILE
        rows = range(max(start - above, 0) // _TILE * _TILE, min(n, (last_tile + 1) * _TILE))
        entering = (1 << (rows.stop - before.stop)) - 1
        up = (up | entering << len(before)) >> (rows.start - before.start)
        down >>= rows.start - before.start
        first_column = (up, down)
        columns, up, down = sweep(part, rows, up, down)
        trail.append((part, rows, first_column, columns if keep else None))

    steps: list[str] = []
    i = n
    for part, rows, first_column, kept in reversed(trail):
        i = _walk_back(ref, part, kept or sweep(part, rows, *first_column)[0], i, rows, steps)
    return "D" * i + "".join(reversed(steps))

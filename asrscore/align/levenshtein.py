"""The aligner: unit-cost Levenshtein on bit vectors (Myers 1999, Hyyrö 2003).

An edit script has one letter a step: `=` match, `S` substitution, `D` deletion, `I` insertion.

The cost matrix has a row per reference token and a column per hypothesis token. For `a b c` against `b c`:

             b  c
          0  1  2
       a  1  1  2
       b  2  1  2
       c  3  2  1

A cell differs from the one above it by at most 1, so two integers with a bit per row hold a whole column: `up` marks
the rows that cost 1 more, and `down` those that cost 1 less. `sweep` gets each column from the one before it.

The script is read off by walking back from the last cell, here by `c = c`, `b = b` and deleting `a`, which gives `D==`.
Ties go to the diagonal, then deletion, then insertion.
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
    """The cheapest way to turn `ref` into `hyp`. The matrix covers only what lies between their common start and end.

    >>> edit_script("a b c".split(), "b c".split()), edit_script("kitten", "sitting")
    ('D==', 'S===S=I')
    """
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
        middle = _script_from_full_matrix(ref[start:n], hyp[start:m])
    else:
        middle = _script_from_bands(ref[start:n], hyp[start:m])
    return "=" * start + middle + "=" * (len(ref) - n)


def error_count(script: str) -> int:
    return len(script) - script.count("=")


def distances(ref: Symbols, hyps: Iterable[Symbols]) -> Iterator[int]:
    """The errors of each hypothesis, without the cost of finding where they are.

    >>> list(distances("kitten", ["sitting", ""]))
    [3, 6]
    """
    masks, rows = _token_masks(ref), (1 << len(ref)) - 1
    for hyp in hyps:
        up, down = rows, 0
        for start in range(0, len(hyp), _TILE):
            _, up, down = sweep(_equal_to(hyp[start : start + _TILE], masks), rows, up, down)
        yield len(hyp) + _rise(up, down, len(ref))


def _token_masks(tokens: Symbols) -> dict[Hashable, int]:
    """Each distinct token's mask, with bit `i` set where it is `tokens[i]`."""
    masks: dict[Hashable, int] = {}
    bit = 1
    for token in tokens:
        masks[token] = masks.get(token, 0) | bit
        bit <<= 1
    return masks


def _equal_to(hyp: Symbols, masks: dict[Hashable, int]) -> Iterator[int]:
    return map(masks.get, hyp, repeat(0))


def sweep(masks: Iterable[int], rows: int, up: int, down: int) -> tuple[list[_Column], int, int]:
    """The next columns of the cost matrix, and the `up` and `down` of the last.

    Args:
        masks: For each hypothesis token, the rows whose reference token equals it (Eq in Hyyrö 2003).
        rows: A bit for every row in use.
        up: The rows that cost 1 more than the row above, in the column before the first (VP).
        down: Those that cost 1 less (VN).

    In the module's example, `b` equals the second row and `c` the third. Bit 0 is the top row:

    >>> columns, up, down = sweep([0b010, 0b100], rows=0b111, up=0b111, down=0)
    >>> [f"{own_up:03b}" for _, own_up in columns], f"{down:03b}"
    (['100', '000'], '100')
    """
    columns = []
    for mask in masks:
        equal = mask | down
        # The rows that cost no more than the cell diagonally before them (D0).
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


def _script_from_full_matrix(ref: Symbols, hyp: Symbols) -> str:
    rows = (1 << len(ref)) - 1
    columns, _, _ = sweep(_equal_to(hyp, _token_masks(ref)), rows, rows, 0)
    steps: list[str] = []
    left = _walk_back(ref, hyp, columns, len(ref), 0, steps)
    return "D" * left + "".join(reversed(steps))


def _script_from_bands(ref: Symbols, hyp: Symbols) -> str:
    """Guess a bound on the errors, and double it until `_banded` finds a script within it."""
    unshared = max(len(ref), len(hyp)) - (Counter(ref) & Counter(hyp)).total()
    # Real transcripts have up to about twice as many errors as unshared words.
    bound = max(unshared * 9 // 4, _TILE)
    pages = [_token_masks(ref[start : start + _PAGE]) for start in range(0, len(ref), _PAGE)]
    while not (script := _banded(ref, hyp, pages, min(bound, max(len(ref), len(hyp))))):
        bound *= 2
    return script


def _masks_within(pages: list[dict[Hashable, int]], rows: range, tokens: Symbols) -> dict[Hashable, int]:
    """The masks of these tokens, cut to `rows`. `pages` has the masks of each `_PAGE` reference tokens."""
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
    """The script if it has at most `bound` errors, or else None. Only a band of the matrix is computed (Ukkonen 1985).

    From a cell, the rest costs at least the difference in length of what is left of the two sides. A row whose cost
    plus that difference exceeds `bound` is on no such script. So before each tile of columns those rows are dropped
    from the top and the bottom, and a row is added below for each of the tile's columns.

    Here every tenth of 1,000 tokens is wrong. In the first column, row `i` costs `i` and leaves a difference of `i`,
    so a bound of 100 keeps about 50 rows. The four tiles then sweep the rows 0-306, 205-549, 472-792 and 741-999.

    >>> ref = list(range(1_000))
    >>> hyp = [token if token % 10 else -1 for token in ref]
    >>> _banded(ref, hyp, [_token_masks(ref)], bound=100) == "S=========" * 100
    True
    >>> _banded(ref, hyp, [_token_masks(ref)], bound=99) is None
    True
    """
    n, m = len(ref), len(hyp)
    keep = min(n, bound + _TILE) * m <= _MAX_KEPT_CELLS

    def tile(part: Symbols, rows: range, up: int, down: int) -> tuple[list[_Column], int, int]:
        return sweep(_equal_to(part, _masks_within(pages, rows, part)), (1 << len(rows)) - 1, up, down)

    # The band is `rows`, and `top_cost` is the cost of the cell above its first row.
    trail = []
    rows, top_cost, up, down = range(n), 0, (1 << n) - 1, 0
    for start in range(0, m, _TILE):
        part = hyp[start : start + _TILE]
        # How many rows to drop. A cell's cost, plus the least that the rest can cost, changes by at most 2 a row.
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

"""Which row of a grid is its header, and whether its last row holds totals."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from statistics import fmean

from asrscore.plan import contents
from asrscore.plan.model import Decision
from asrscore.plan.resemblance import letters, resemblance, spread
from asrscore.read import names
from asrscore.read.cells import SPREADSHEET_ERRORS
from asrscore.read.grid import Grid
from asrscore.read.table import Table

SEARCHED_ROWS = 20

_Cells = Sequence[str]

_TOTALS = ("total", "totals", "grand total", "sum", "average", "mean")
# An id such as `ref_001` or `output_a.wav` is no name.
_AUDIO_OR_NUMBER = re.compile(r"_\d\d+$|\.\w{3,4}$")
_FORM_NAMES = ("text_normalized", "text_scored", "text_lower")
_OF_TERMS = ("term", "keyword", "group", "category")
_LONGEST_NAME = 40
_MOST_WORDS_IN_A_NAME = 4
_COMPARED_COLUMNS = 8
_WORDS_OF_NAMES = names.REFERENCE_WORDS | names.OUTPUT_WORDS | names.TEXT_WORDS | {"id", "unnamed"}


def _is_usual_name(cell: str) -> bool:
    """Such as `id` or `expected`, or made of one as a program would, such as `hyp_tiny`."""
    words = names.words(cell)
    if names.canonical(cell) in (*names.KNOWN, *_OF_TERMS) or (words and words <= _WORDS_OF_NAMES):
        return True
    return "_" in cell and " " not in cell and bool(words & _WORDS_OF_NAMES) and not _AUDIO_OR_NUMBER.search(cell)


def count_usual_names(cells: _Cells) -> int:
    return sum(_is_usual_name(cell.strip()) for cell in cells if len(cell) < _LONGEST_NAME)


def _filled(cells: _Cells) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _pattern(cell: str) -> str:
    """ "call-12.wav" as `a-9.a`."""
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d_]+", "a", cell.strip()))


def _columns(first: _Cells, below: Sequence[_Cells]) -> list[tuple[str, list[str]]]:
    """Each cell of a row, with the filled cells under it."""
    return [
        (cell.strip(), [row[at].strip() for row in below if at < len(row) and row[at].strip()])
        for at, cell in enumerate(first)
    ]


def _has_numbers_like(first: _Cells, below: Sequence[_Cells]) -> bool:
    """Whether a row has an id or a number in a column where the other rows have one of the same pattern."""
    return any(
        "9" in _pattern(cell) and _pattern(cell) in map(_pattern, under) for cell, under in _columns(first, below)
    )


def _looks_like_header(first: _Cells, below: Sequence[_Cells]) -> bool:
    """Whether a row of short cells lacks what the rows below share: numbers, lower case, or texts that are alike."""
    columns = [(cell, under) for cell, under in _columns(first, below) if under]
    if not columns or any(len(cell.split()) > _MOST_WORDS_IN_A_NAME for cell, _ in columns):
        return False
    if any(all("9" in _pattern(each) for each in under) for _, under in columns):
        return True
    if all(cell[:1].isupper() for cell, _ in columns) and any(
        len(under) > 1 and all(each[0].islower() for each in under) for _, under in columns
    ):
        return True
    whole = [row for row in below if len(row) == len(first)]
    # Transcripts of one clip resemble each other, and their columns' names do not.
    return bool(whole) and any(
        resemblance(first[left], first[right]) < 0.2
        and fmean(resemblance(row[left], row[right]) for row in whole) > 0.5
        for left, right in combinations(range(min(len(first), _COMPARED_COLUMNS)), 2)
    )


def find_header(grid: Grid) -> Decision:
    """The header's line, or "0" for none: the row with the most usual names, or else a first row unlike the rest."""
    lines, top = zip(*grid.rows[:SEARCHED_ROWS], strict=True)
    usual_width = Counter(map(_filled, top)).most_common(1)[0][0]
    # A title is narrower than the table. pandas leaves the name of its index blank.
    wide = [at for at, cells in enumerate(top) if _filled(cells[1:]) + 1 >= min(usual_width, 2)]
    best = max(wide, key=lambda at: count_usual_names(top[at]))
    known, is_data = count_usual_names(top[best]), _has_numbers_like(top[best], top[best + 1 :] or top[:best])
    # A row of data may well say "text" or "output".
    if known > 1 or (known and not is_data and (best == wide[0] or _filled(top[best]) > _filled(top[wide[0]]))):
        return Decision(str(lines[best]), "it has usual names of columns", "contents" if best else "name")
    numbers = [cell.strip() for cell in top[0] if cell.strip()]
    if numbers == list(map(str, range(len(numbers)))) and not all(cells[-1].strip().isdecimal() for cells in top):
        return Decision(str(lines[0]), "it numbers the columns, as pandas does where they have no names")
    first = next(at for at in wide if _filled(top[at]) >= usual_width - 1)
    row, below = top[first], top[first + 1 :]
    if not _has_numbers_like(row, below) and _looks_like_header(row, below):
        return Decision(str(lines[first]), "it is unlike the rows below it", "contents")
    return Decision("0", "the first row is like the others")


def with_usual_names(table: Table) -> Table:
    """Names for a table with no header, where its contents leave no doubt: `text`, and beside that alone, `id`.

    LJ Speech and FLEURS have the text in several forms, of which the first is as written.
    """
    columns = [column for column in table.columns if len(table.columns) <= 2 or contents.sample(table, column)]
    prose = [column for column in columns if contents.holds_prose(table, column)]
    forms = [column for column in prose[1:] if _are_forms_of_one_text(table, prose[0], column)]
    if len(columns) > 2 and len(prose) != len(forms) + 1:
        return table
    text = prose[0] if len(prose) == 1 or len(columns) > 2 else columns[-1]
    usual = {text: "text"}
    if len(columns) == 2:
        usual[next(column for column in columns if column != text)] = "id"
    else:
        usual |= zip(forms, _FORM_NAMES, strict=False)
    return replace(table, columns={usual.get(column, column): table.columns[column] for column in columns})


def _are_forms_of_one_text(table: Table, first: str, second: str) -> bool:
    """Whether two columns differ, but mostly in nothing more than case and punctuation."""
    pairs = list(zip(spread(table.columns[first]), spread(table.columns[second]), strict=True))
    same_letters = fmean(letters(one) == letters(other) for one, other in pairs)
    return same_letters >= 0.8 and any(one != other for one, other in pairs)


def without_totals(table: Table) -> Table:
    cells = [column[-1].strip(" :").lower() for column in table.columns.values()] if len(table) > 1 else []
    worded = [cell for cell in cells if any(map(str.isalpha, cell)) and cell.upper() not in SPREADSHEET_ERRORS]
    if len(worded) != 1 or worded[0] not in _TOTALS or worded[0] != next(filter(None, cells)):
        return table
    return table.taking(range(len(table) - 1)).noting(f"left out line {table.lines[-1]}, a row of totals")

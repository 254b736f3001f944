"""Rows of cells, from CSV or a spreadsheet, to a table: finding the header and checking each row against it."""

from collections import Counter
from collections.abc import Sequence

from asrscore.errors import counted
from asrscore.read import names
from asrscore.read.source import Source
from asrscore.read.table import Table

Rows = Sequence[tuple[int, Sequence[str]]]

HEADER_SEARCH_ROWS = 20

_TOTALS = ("total", "totals", "grand total", "sum", "average", "mean")


def known_names(cells: Sequence[str]) -> int:
    return sum(names.canonical(cell) in names.KNOWN for cell in cells if len(cell) < 40)


def _filled(cells: Sequence[str]) -> int:
    return sum(map(bool, map(str.strip, cells)))


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _is_total(cells: Sequence[str]) -> bool:
    return cells[0].strip(" :").lower() in _TOTALS and not any(map(str.isalpha, "".join(cells[1:])))


def _header_index(rows: Rows) -> int | None:
    top = [cells for _, cells in rows[:HEADER_SEARCH_ROWS]]
    usual_width = Counter(map(_filled, top)).most_common(1)[0][0]
    # A title is narrower than the table, and a data row that says "text" has an id before it.
    wide = [index for index, cells in enumerate(top) if _filled(cells) >= min(usual_width, 2)]
    named = [index for index in wide if known_names(top[index]) >= (2 if _has_digit(top[index][0]) else 1)]
    if named:
        best = max(named, key=lambda index: known_names(top[index]))
        if (
            best == wide[0]
            or known_names(top[best]) > 1
            or not any(_has_digit(cells[0]) for cells in top[wide[0] : best])
        ):
            return best
    first, below = wide[0], top[wide[0] + 1 :]
    return first if below and not _has_digit(top[first][0]) and all(_has_digit(cells[0]) for cells in below) else None


def to_table(source: Source, format: str, rows: Rows, *, last_cell_optional: bool = False) -> Table:
    rows = [row for row in rows if any(map(str.strip, row[1]))]
    if not rows:
        raise source.error(None, "the file is empty")
    header_at = _header_index(rows)
    if header_at is None:
        width = Counter(len(cells) for _, cells in rows if len(cells) > 1).most_common(1) or [(1, 0)]
        header = ["id", "text"] if width[0][0] == 2 else [f"column{number + 1}" for number in range(width[0][0])]
        body = rows
    else:
        header, body = [cell.strip() for cell in rows[header_at][1]], rows[header_at + 1 :]
        while not header[-1]:
            header.pop()
        repeated = [name for name, uses in Counter(map(names.canonical, header)).items() if name and uses > 1]
        if repeated:
            raise source.error(rows[header_at][0], f"two columns are named {repeated[0]!r}")
    notices = [f"the header is on line {rows[header_at][0]}; the text above it is not data"] if header_at else []
    if len(body) > 1 and _is_total(body[-1][1]):
        notices.append(f"left out line {body[-1][0]}, a row of totals")
        body = body[:-1]
    for line, cells in body:
        if len(cells) != len(header) and (
            len(cells) < len(header) - last_cell_optional or _filled(cells[len(header) :])
        ):
            advice = "; put quotes around text that holds the separator" * (len(cells) > len(header))
            raise source.error(
                line,
                f"the row has {counted(len(cells), 'cell')} and the table {counted(len(header), 'column')}{advice}",
            )
    columns = {}
    for index, name in enumerate(header):
        values = [cells[index] if index < len(cells) else "" for _, cells in body]
        if name or any(values):
            columns[name or f"column{index + 1}"] = values
    return Table.of(source, format, columns, [line for line, _ in body]).noting(*notices)

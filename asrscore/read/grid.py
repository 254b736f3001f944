"""Rows of cells, from CSV or a spreadsheet, to a table."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from asrscore.errors import counted, unused_name
from asrscore.read.source import Source
from asrscore.read.table import Columns, Format, Table

# Each row's line, and its cells.
Rows = Sequence[tuple[int, Sequence[str]]]


@dataclass(frozen=True)
class Grid:
    """The rows that are not blank."""

    source: Source
    format: Format
    rows: Rows

    @classmethod
    def of(cls, source: Source, format: Format, rows: Rows) -> Grid:
        filled = [row for row in rows if any(map(str.strip, row[1]))]
        if not filled:
            raise source.error(None, "the file is empty")
        if format == Format.CSV and all(len(cells) == 1 for _, cells in filled):
            # In a single column, `""` is an empty transcript that holds its place.
            filled = [row for row in rows if list(row[1]) == [""] or any(map(str.strip, row[1]))]
        return cls(source, format, filled)

    def table(self, header_line: int) -> Table:
        """The rows below the header. With no header, `header_line` is 0."""
        header = self._header(header_line) if header_line else self._names_for_no_header()
        body = [row for row in self.rows if row[0] > header_line]
        # Appending to a file often writes the header again.
        written = next((cells for line, cells in self.rows if line == header_line and len(cells) > 1), None)
        repeats = [line for line, cells in body if cells == written]
        if repeats:
            body = [row for row in body if row[1] != written]
        fewest = max((number for number, name in enumerate(header, start=1) if name), default=0)
        if self.format == Format.TSV:
            # An editor may trim the tab before an empty last cell.
            fewest -= 1
        for line, cells in body:
            if len(cells) < fewest or (len(cells) > len(header) and any(map(str.strip, cells[len(header) :]))):
                cause = f"the row has {counted(len(cells), 'cell')} and the table {counted(len(header), 'column')}"
                if len(cells) > len(header):
                    cause += "; put quotes around text that holds the separator"
                raise self.source.error(line, cause)
        columns: Columns = {}
        for index, name in enumerate(header):
            values = [cells[index] if index < len(cells) else "" for _, cells in body]
            if name or any(values):
                columns[unused_name(name or f"column{index + 1}", columns)] = values
        table = Table.of(self.source, self.format, columns, [line for line, _ in body])
        return table.noting(f"left out the header again on {counted(len(repeats), 'line')}") if repeats else table

    def _header(self, header_line: int) -> list[str]:
        cells = next((cells for line, cells in self.rows if line == header_line), None)
        if cells is None:
            raise self.source.error(header_line, "the line is blank or missing, so it cannot be the header")
        return [cell.strip() for cell in cells]

    def _names_for_no_header(self) -> list[str]:
        widths = Counter(len(cells) for _, cells in self.rows if len(cells) > 1)
        width = widths.most_common(1)[0][0] if widths else 1
        return [f"column{number + 1}" for number in range(width)]

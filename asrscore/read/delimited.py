"""CSV and TSV."""

import csv
import io

from asrscore.read.grid import Grid
from asrscore.read.source import Source
from asrscore.read.table import Format, check_row_count

SEPARATORS = ("\t", ";", ",", "|")

csv.field_size_limit(2**31 - 1)


def _quoted_rows(source: Source, text: str, separator: str) -> list[tuple[int, list[str]]]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, strict=True, skipinitialspace=True)
    rows, line = [], 1
    try:
        for cells in reader:
            rows.append((line, cells))
            line = reader.line_num + 1
    except csv.Error as error:
        raise source.error(
            line, 'a quoted cell does not end where it should; write a quote inside a cell as ""'
        ) from error
    return rows


def _loosely_quoted_rows(source: Source, text: str, separator: str) -> list[tuple[int, list[str]]]:
    """Tabs and bars come both with quoting and without. Quotes that do not pair up, or swallow a row, are text."""
    if f'{separator}"' in text or '\n"' in text or text.startswith('"'):
        try:
            rows = _quoted_rows(source, text, separator)
        except ValueError:
            pass
        else:
            if not any(separator in cell.partition("\n")[2] for _, cells in rows for cell in cells):
                return rows
    return [(number, line.split(separator)) for number, line in enumerate(text.split("\n"), start=1)]


def read(source: Source, text: str, separator: str) -> Grid:
    check_row_count(source, text.count("\n") - 1)
    read_rows = _loosely_quoted_rows if separator in "\t|" else _quoted_rows
    return Grid.of(source, Format.TSV if separator == "\t" else Format.CSV, read_rows(source, text, separator))

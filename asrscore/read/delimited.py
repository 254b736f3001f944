"""CSV and TSV, with or without a header."""

import csv
import io

from asrscore.read import grid
from asrscore.read.source import Source
from asrscore.read.table import Table, check_row_count

_WHISPER_HEADER = "start\tend\ttext\n"

csv.field_size_limit(2**31 - 1)


def _separator(text: str, usual: str) -> str:
    top = [line for line in text.split("\n", grid.HEADER_SEARCH_ROWS)[: grid.HEADER_SEARCH_ROWS] if line.strip()]

    def fit(separator: str) -> tuple[int, bool]:
        rows = [line.replace('"', "").split(separator) for line in top if separator in line]
        return max(map(grid.known_names, rows), default=0), len(rows) == len(top)

    return max((usual, "\t", ";", ",", "|"), key=fit)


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


def _tab_rows(source: Source, text: str) -> list[tuple[int, list[str]]]:
    """TSV is written both with quoting and without. Quotes that do not pair up, or would swallow a row, are text."""
    if '\t"' in text or '\n"' in text or text.startswith('"'):
        try:
            rows = _quoted_rows(source, text, "\t")
        except ValueError:
            pass
        else:
            if not any("\t" in cell.partition("\n")[2] for _, cells in rows for cell in cells):
                return rows
    return [(number, line.split("\t")) for number, line in enumerate(text.split("\n"), start=1)]


def read(source: Source) -> Table:
    text = source.text()
    check_row_count(source, text.count("\n") - 1)
    if text.startswith(_WHISPER_HEADER):
        return Table.of_transcript(
            source, "Whisper TSV", " ".join(line.split("\t", 2)[-1] for line in text.split("\n")[1:]).strip()
        )
    separator = _separator(text, "," if source.suffix == ".csv" else "\t")
    if separator == "\t":
        return grid.to_table(source, "TSV", _tab_rows(source, text), last_cell_optional=True)
    return grid.to_table(source, "CSV", _quoted_rows(source, text, separator))

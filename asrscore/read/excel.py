"""Excel workbooks, with each cell as Excel shows it."""

import io
import re
import warnings
import zipfile
from typing import Any

from asrscore.errors import InputError
from asrscore.read.grid import Grid, Rows
from asrscore.read.source import Source
from asrscore.read.table import Format

SUFFIXES = (".xlsx", ".xlsm", ".xls")

_MERGED_DOWN = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,7}):\1(\d{1,7})"')


def _merged_spans(archive: zipfile.ZipFile, sheet: Any) -> dict[tuple[int, int], int]:
    """The last row of each cell that spans several rows, by its row and column.

    openpyxl tells them only if it builds the whole sheet in memory, so they are taken from its XML.
    """
    from openpyxl.utils import column_index_from_string

    spans = _MERGED_DOWN.findall(archive.read(sheet._worksheet_path))
    return {(int(first), column_index_from_string(column.decode()) - 1): int(last) for column, first, last in spans}


def _rows(sheet: Any, spans: dict[tuple[int, int], int]) -> Rows:
    from asrscore.read.number_formats import shown

    sheet.reset_dimensions()
    rows = []
    # A merged cell stands for each of its rows: its last row and its text, by column.
    carried: dict[int, tuple[int, str]] = {}
    for line, cells in enumerate(sheet.iter_rows(), start=1):
        values = [cell.value for cell in cells]
        for at, value in enumerate(values):
            values[at] = value.strip() if isinstance(value, str) else shown(value, cells[at].number_format or "")
            if spans and (line, at) in spans:
                carried[at] = spans[line, at], values[at]
        if any(values):
            filled = {at: text for at, (last, text) in carried.items() if line <= last}
            rows.append((line, [filled.get(at, value) for at, value in enumerate(values)] if filled else values))
    width = max((len(values) for _, values in rows), default=0)
    return [(line, values + [""] * (width - len(values))) for line, values in rows]


def _sheets(source: Source, only: str | None) -> dict[str, Rows]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(source.data)) as archive, warnings.catch_warnings(action="ignore"):
        source.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
        sheets = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True).worksheets
        wanted = [sheet for sheet in sheets if sheet.title == only] or sheets
        return {sheet.title: _rows(sheet, _merged_spans(archive, sheet)) for sheet in wanted}


def read(source: Source, only: str | None = None) -> dict[str, Grid]:
    """The sheets that are not empty, by title: `only` that one, if the workbook has it."""
    try:
        sheets = _sheets(source, only)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise source.error(None, f"not a readable Excel workbook; save it as .xlsx ({error})") from error
    if not any(sheets.values()):
        raise source.error(None, "the workbook is empty")
    return {title: Grid(source, Format.EXCEL, rows) for title, rows in sheets.items() if rows}

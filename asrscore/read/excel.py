"""Excel workbooks, with each cell as Excel shows it."""

import io
import warnings
import zipfile
from typing import Any

from asrscore.errors import InputError
from asrscore.read.grid import Grid, Rows
from asrscore.read.source import Source

SUFFIXES = (".xlsx", ".xlsm", ".xls")


def _rows(sheet: Any) -> Rows:
    from asrscore.read.number_formats import shown

    sheet.reset_dimensions()
    rows = []
    for line, cells in enumerate(sheet.iter_rows(), start=1):
        values = [cell.value for cell in cells]
        for at, value in enumerate(values):
            values[at] = value.strip() if isinstance(value, str) else shown(value, cells[at].number_format or "")
        if any(values):
            rows.append((line, values))
    width = max((len(values) for _, values in rows), default=0)
    return [(line, values + [""] * (width - len(values))) for line, values in rows]


def _sheets(source: Source, only: str | None) -> dict[str, Rows]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        source.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    with warnings.catch_warnings(action="ignore"):
        sheets = openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True).worksheets
        wanted = [sheet for sheet in sheets if sheet.title == only] or sheets
        return {sheet.title: _rows(sheet) for sheet in wanted}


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
    return {title: Grid(source, "Excel", rows) for title, rows in sheets.items() if rows}

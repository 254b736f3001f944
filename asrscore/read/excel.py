"""Excel workbooks."""

import io
import warnings
import zipfile

from asrscore.errors import InputError, quoted
from asrscore.read import grid
from asrscore.read.cells import labels
from asrscore.read.source import Source
from asrscore.read.table import Table


def _sheets(source: Source) -> dict[str, list[tuple[int, list[str]]]]:
    import openpyxl

    with zipfile.ZipFile(io.BytesIO(source.data)) as archive:
        source.check_unpacked_size(sum(member.file_size for member in archive.infolist()))
    sheets = {}
    with warnings.catch_warnings(action="ignore"):
        for sheet in openpyxl.load_workbook(io.BytesIO(source.data), read_only=True, data_only=True).worksheets:
            sheet.reset_dimensions()
            rows = []
            for line, cells in enumerate(sheet.iter_rows(), start=1):
                if broken := [cell.value for cell in cells if cell.data_type == "e"]:
                    raise source.error(line, f"a cell holds the spreadsheet error {broken[0]}")
                if any(values := labels([cell.value for cell in cells])):
                    rows.append((line, values))
            if rows:
                width = max(len(values) for _, values in rows)
                sheets[sheet.title] = [(line, values + [""] * (width - len(values))) for line, values in rows]
    return sheets


def read(source: Source) -> Table:
    try:
        sheets = _sheets(source)
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML parsers raise
        raise source.error(None, f"not a readable Excel workbook; save it as .xlsx ({error})") from error
    if not sheets:
        raise source.error(None, "the workbook is empty")
    title = max(
        sheets,
        key=lambda title: min(2, max(grid.known_names(cells) for _, cells in sheets[title][: grid.HEADER_SEARCH_ROWS])),
    )
    table = grid.to_table(source, "Excel", sheets.pop(title))
    return table.noting(f"read the sheet {title!r} and not {quoted(sheets)}") if sheets else table

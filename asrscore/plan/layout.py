"""Files to a table, with the decisions that this takes: the kind of text, the sheet and the header."""

from collections.abc import Sequence
from dataclasses import replace
from os.path import commonprefix
from typing import Any

from asrscore.errors import InputError, NoRoomError
from asrscore.plan import contents, header, reference_rows, text_kinds
from asrscore.plan.model import Decision, Plan, PlannedTable
from asrscore.read import delimited, excel, formats, names, segments
from asrscore.read.grid import Grid
from asrscore.read.source import PROJECT_SUFFIX, Source
from asrscore.read.table import FOLDER, Format, Table, merge

LAYOUT = ("read_as", "sheet", "header")


def layout_of(plan: Plan) -> tuple[str, ...]:
    """All that a table depends on, besides its files."""
    return tuple(map(plan.value, LAYOUT))


def read_sheets(source: Source, wanted: Plan) -> list[PlannedTable]:
    """The file's table, or one for each sheet of a workbook. A file that cannot be read gives a table with a fault."""
    try:
        if source.suffix not in excel.SUFFIXES:
            return [_joined(_as_stored(source, wanted))]
        sheets = excel.read(source, wanted.value("sheet"))
    except NoRoomError:
        raise
    except InputError as error:
        return [_unreadable(source, wanted, error)]
    return [_sheet(grid, title, wanted, is_alone=len(sheets) == 1) for title, grid in sheets.items()]


def read_files(name: str, stem: str, sources: Sequence[Source], wanted: Plan) -> PlannedTable:
    """The one table that these files were found to make."""
    return merged(name, stem, [read_sheets(source, wanted)[0] for source in sources])


def read_again(planned: PlannedTable, read_as: Decision) -> PlannedTable:
    table = planned.table
    again = read_files(table.name, table.stem, table.sources, replace(planned.plan, read_as=read_as))
    if again.table.faults:
        return replace(planned, problem=InputError.of_all(again.table.faults))
    return replace(planned, table=replace(again.table, folders=table.folders), plan=again.plan)


def merged(name: str, stem: str, parts: Sequence[PlannedTable]) -> PlannedTable:
    """Files that continue one another, as one table."""
    first = next((part for part in parts if not part.table.faults), parts[0])
    if len(parts) == 1:
        table = first.table
        return replace(first, table=replace(table, name=name, stem=stem, files=table.files or _files_of(table, name)))
    if odd := [part.table for part in parts if _form(part) != _form(first) and not part.table.faults]:
        faults = tuple(InputError.at(table.name, None, f"it cannot be read as {first.table.name} is") for table in odd)
        sources = tuple(source for part in parts for source in part.table.sources)
        return replace(first, table=Table(name, stem, Format.UNREADABLE, {}, [], sources, faults=faults))
    table = merge(name, stem, [part.table for part in parts])
    if table.shape == "files" and any(subfolders := _subfolders(table.files)):
        columns = {name: cells for name, cells in table.columns.items() if name != FOLDER}
        table = replace(table, columns={FOLDER: subfolders, **columns})
    # Where the files differ in these, each one's is found again whenever it is read.
    differing: dict[str, Any] = {
        name: None for name in ("sheet", "header") if len({part.plan.value(name) for part in parts}) > 1
    }
    return replace(first, table=table, plan=replace(first.plan, **differing))


def _form(planned: PlannedTable) -> tuple[str, str]:
    """What the files of one table must have in common, for one plan to read them all again."""
    return planned.table.shape, planned.plan.value("read_as")


def _files_of(table: Table, name: str) -> Sequence[str]:
    """A folder's one file is still the place of its errors."""
    return [table.name] * len(table) if table.name.startswith(f"{name}/") else ()


def _subfolders(files: Sequence[str]) -> list[str]:
    parents = [file.split("/")[:-1] for file in files]
    shared = len(commonprefix(parents))  # noqa: RUF071 (they are split into parts)
    return ["/".join(parts[shared:]) for parts in parents]


def _unreadable(source: Source, wanted: Plan, error: InputError) -> PlannedTable:
    if wanted.value("read_as") == "transcript":
        return PlannedTable(replace(Table.of_transcript(source, Format.UNREADABLE, None), faults=(error,)), wanted)
    return PlannedTable(Table.of(source, Format.UNREADABLE, {}, [], faults=(error,)), wanted)


def _sheet(grid: Grid, title: str, wanted: Plan, *, is_alone: bool) -> PlannedTable:
    if wanted.value("sheet") != title:
        wanted = replace(wanted, sheet=Decision(title, "it is the only sheet" if is_alone else "each sheet is a table"))
    name = grid.source.name if is_alone else f"{grid.source.name} [{title}]"
    grid = replace(grid, source=replace(grid.source, name=name))
    try:
        planned = _joined(_from_grid(grid, wanted))
    except InputError as error:
        planned = _unreadable(grid.source, wanted, error)
    source = replace(grid.source, name=name.removesuffix(f" [{title}]"))
    return replace(planned, table=replace(planned.table, stem=source.stem, sources=(source,)), is_optional=not is_alone)


def _as_stored(source: Source, wanted: Plan) -> PlannedTable:
    """The table of any file but a workbook, row for row as the file has it."""
    if source.suffix == PROJECT_SUFFIX:
        raise source.error(None, "a project is opened alone, and not among other files")
    if source.suffix in formats.DOCUMENT_SUFFIXES:
        raise source.error(None, text_kinds.NOT_PLAIN_TEXT)
    is_plain = formats.is_plain_text(source)
    if not is_plain and wanted.value("read_as") not in ("", "transcript", "recordings", "segments"):
        wanted = replace(wanted, read_as=None)
    if read := formats.reader_for(source):
        return PlannedTable(read(source), wanted)
    kind = "table"
    if is_plain:
        guess = _plain_kind(source, wanted.read_as)
        kind, wanted = guess.value, replace(wanted, read_as=wanted.read_as or guess)
    if kind != "table":
        return PlannedTable(formats.TEXT_READERS[kind](source), wanted)
    text = source.text()
    return _from_grid(delimited.read(source, text, text_kinds.separator(source, text)), wanted)


def _plain_kind(source: Source, asked: Decision | None) -> Decision:
    """How the text is parsed. As a transcript it is taken as it stands, unless it is in a format of its own."""
    if asked and asked.value == "transcript":
        text = source.text()
        announced = text_kinds.own_format(source, text)
        # One line cannot be a header.
        return announced if announced and (announced.value != "table" or "\n" in text.strip()) else asked
    if asked and asked.value in (*formats.TEXT_READERS, "table"):
        return asked
    return text_kinds.text_kind(source)


def _from_grid(grid: Grid, wanted: Plan) -> PlannedTable:
    found = wanted.header or header.find_header(grid)
    table = header.without_totals(grid.table(int(found.value)))
    if found.value == "0":
        table = header.with_usual_names(table)
    return PlannedTable(segments.read_seglst(table) or table, replace(wanted, header=found))


def _is_a_list(table: Table) -> bool:
    """A folder's JSON file may be a bare list of texts for one clip."""
    return table.format == Format.JSON and bool(segments.text_column(table)) and not contents.named_ids(table)


def _joined(planned: PlannedTable) -> PlannedTable:
    """With its segments joined, where that was asked for or where they have no ids that another file could share."""
    if planned.table.shape == "files":
        return planned
    table = reference_rows.as_column(planned.table)
    for read_as in (planned.plan.read_as, _usual_joining(table)):
        if read_as and (joined := _joined_as(read_as.value, table)) is not None:
            return replace(planned, table=joined).deciding(read_as=read_as)
    # The command line's choice is for all its files, and does not fit this one.
    return replace(planned, table=table, plan=replace(planned.plan, read_as=None))


def _usual_joining(table: Table) -> Decision | None:
    if table.format == Format.SEGLST and not names.find(table.columns, names.ID):
        return Decision("recordings", "each file cuts a session into its own segments")
    if segments.is_whisper_tsv(table):
        return Decision("transcript", "it has the columns that Whisper writes")
    return None


def _joined_as(read_as: str, table: Table) -> Table | None:
    """None if the table cannot be read in that way."""
    if read_as not in ("recordings", "transcript"):
        return table
    if read_as == "recordings":
        return segments.by_recording(table) if segments.are_of_recordings(table) else None
    if len(table) <= 1 or contents.is_one_recording(table) or _is_a_list(table):
        return segments.as_transcript(table)
    return None

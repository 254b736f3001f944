"""How a table of metadata is joined: by the utterances' ids, or by a field that they have too, such as the speaker."""

from collections.abc import Iterator

from asrscore.errors import InputError, quoted
from asrscore.plan import contents
from asrscore.plan.ids import UNMATCHED
from asrscore.plan.keys import Strength, complete_keys, possible_keys
from asrscore.plan.model import Decision, PlannedTable
from asrscore.plan.utterances import Utterances
from asrscore.read import names

_Columns = tuple[str, ...]


def _ways(planned: PlannedTable, utterances: Utterances) -> Iterator[tuple[_Columns, _Columns]]:
    """The joins to try: columns of the table, and those of the references that might hold the same values."""
    chosen, first = planned.plan.id_columns, utterances.first
    keys = possible_keys(planned, planned.free_columns)
    candidates = [chosen] if chosen else [key.columns for key in keys if key.strength > Strength.ROW_NUMBER]
    for own in candidates:
        yield own, first.plan.id_columns
        yield from ((own, (column,)) for column in first.plan.having("audio"))
    fields = [column for each in utterances.tables for column in each.plan.having("metadata", "id")]
    for column in chosen or sorted(planned.free_columns):
        name = names.canonical(column)
        # A table of speakers may call its key just "id".
        family = next((each for each in (names.RECORDING, (*names.SPEAKER, "id")) if name in each), (name,))
        if not contents.is_measure(planned.table, column):
            yield from (((column,), (shared,)) for shared in names.find_all(fields, family))


def _check_distinct(planned: PlannedTable) -> None:
    table = planned.table
    first_rows: dict[str, int] = {}
    for row, key in enumerate(complete_keys(planned)):
        earlier = first_rows.setdefault(key, row)
        columns = (cells for name, cells in table.columns.items() if not contents.is_row_number(table, name))
        if earlier != row and any(cells[row] != cells[earlier] for cells in columns):
            raise table.error(row, f"{key!r} already has different metadata, on line {table.lines[earlier]}")


def joined(planned: PlannedTable, utterances: Utterances) -> tuple[PlannedTable, list[int]]:
    """The table with its key, and each utterance's row."""
    planned = planned.deciding(role=Decision("metadata", "it has neither references nor outputs"))
    if planned.plan.value("match") == "order":
        return planned, utterances.positions(planned)
    errors = []
    for own, theirs in _ways(planned, utterances):
        role = Decision("id", f"it matches the references' {quoted(theirs) or 'row numbers'}")
        keyed = planned.giving([column for column in own if column in planned.free_columns], role)
        keyed = keyed.deciding(match=Decision("id", "both tables have that field"), against=theirs)
        try:
            rows = utterances.positions(keyed) if any(keyed.keys(own)) else []
            if max(rows, default=UNMATCHED) > UNMATCHED:
                _check_distinct(keyed)
                return keyed, rows
        except InputError as error:
            errors.append(error)
    cause = f"none of {quoted(planned.table.columns, 12)} holds outputs, or ids or speakers of the references"
    option = "name the columns with --id-column and --hyp-column"
    raise errors[0] if errors else InputError.at(planned.table.name, None, cause, option)

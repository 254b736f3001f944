"""Which tables hold references. Names outrank position, and position counts only on the command line."""

from collections.abc import Mapping, Sequence
from enum import IntEnum

from asrscore.errors import InputError, WhichReferencesError, quoted
from asrscore.plan import column_names, contents
from asrscore.plan.hints import Hint, hint_of, hint_of_path, is_paperwork
from asrscore.plan.model import WITHOUT_A_SET, Decision, PlannedTable
from asrscore.read.table import Format


class Claim(IntEnum):
    """The grounds for taking a table as references, from the weakest on."""

    NONE = 0
    ONLY_ONE_LEFT = 1
    POSITION = 2
    BESIDE_OUTPUTS = 3
    FORMAT = 4
    LIKELY_NAME = 5
    NAME = 6
    COLUMN = 7
    CHOSEN = 8


REASONS = {
    Claim.ONLY_ONE_LEFT: Decision("references", "all the other files hold outputs", "name"),
    Claim.POSITION: Decision("references", "it is named first", "position"),
    Claim.BESIDE_OUTPUTS: Decision("references", "it has a text beside columns of outputs", "name"),
    Claim.FORMAT: Decision("references", "its format is one for references", "name"),
    Claim.LIKELY_NAME: Decision.by_name("references"),
    Claim.NAME: Decision.by_name("references"),
    Claim.COLUMN: Decision("references", "it has a column of references", "name"),
    Claim.CHOSEN: Decision.chosen("references"),
}

# What the name of each table that is yet to be planned suggests.
_Hints = Mapping[PlannedTable, Hint]

_FORMATS_OF_REFERENCES = (Format.STM, Format.LHOTSE_SUPERVISIONS, Format.LHOTSE_CUTS)
_OPTION = "name them with --ref-file, or their column with --ref-column"


def hint(planned: PlannedTable, tables: Sequence[PlannedTable]) -> Hint:
    """What a table's sheet, or else its path, suggests that it holds."""
    if planned.plan.sheet and (own := hint_of(planned.plan.sheet.value)):
        return own
    return hint_of_path(planned.table.name, (each.table.name for each in tables))


def _named_claim(planned: PlannedTable, named: Hint) -> Claim:
    plan, table = planned.plan, planned.table
    if plan.is_chosen("role") or plan.value("role") in WITHOUT_A_SET:
        return Claim.CHOSEN if plan.value("role") == "references" else Claim.NONE
    if plan.value("role") == "references":
        return Claim.NAME
    if plan.ref_column:
        return Claim.CHOSEN if plan.columns[plan.ref_column].is_chosen else Claim.COLUMN
    if plan.hyp_columns or plan.is_chosen("arm") or not (planned.problem or column_names.text_column(planned)):
        return Claim.NONE
    if named > Hint.NONE and len(set(planned.arm_keys())) <= 1:
        return Claim.NAME if named == Hint.REFERENCES else Claim.LIKELY_NAME
    if table.format in _FORMATS_OF_REFERENCES and named >= Hint.LIKELY_OUTPUTS:
        return Claim.FORMAT
    return Claim.NONE


def _is_beside_outputs(planned: PlannedTable) -> bool:
    table, text = planned.table, column_names.text_column(planned)
    others = [
        column for column in planned.free_columns if column != text and column_names.could_hold_text(table, column)
    ]
    return bool(text) and any(
        column_names.likeness(table, str(text), column).is_alike and not column_names.is_other_form(column, [str(text)])
        for column in others
        if column_names.is_named_as_output(table, column) or planned.is_first
    )


def _is_marked_as_outputs(planned: PlannedTable, named: Hint) -> bool:
    plan = planned.plan
    is_told = plan.hyp_columns or plan.arm_columns or plan.value("role") == "outputs"
    # A system's name counts as a tag beside untagged files, as in `u1.whisper.txt` and `u1.txt`.
    is_tagged = named == Hint.A_SYSTEM and planned.table.name.endswith("*")
    return (
        bool(is_told)
        or is_tagged
        or named == Hint.OUTPUTS
        or planned.table.is_response
        or planned.table.format == Format.CTM
    )


def claims_of(tables: Sequence[PlannedTable]) -> list[Claim]:
    """Each table's claim to hold references. One that cannot be read keeps its claim, so no other takes its place."""
    hints = {each: hint(each, tables) for each in tables if not each.is_settled}
    claims = {each: _named_claim(each, named) for each, named in hints.items()}
    claims |= {each: Claim.CHOSEN for each in tables if each.is_settled and each.plan.ref_column}
    if any(claim > Claim.FORMAT for claim in claims.values()) or any(each.plan.ref_column for each in tables):
        claims = {each: claim for each, claim in claims.items() if claim > Claim.FORMAT}
    elif not any(claims.values()):
        claims = _by_columns(hints) or _without_text(hints) or _by_elimination(hints)
    return [claims.get(each, Claim.NONE) for each in tables]


def _by_columns(hints: _Hints) -> dict[PlannedTable, Claim]:
    undecided = [each for each in hints if not each.plan.role and not each.plan.arm_columns]
    return dict.fromkeys(filter(_is_beside_outputs, undecided), Claim.BESIDE_OUTPUTS)


def _without_text(hints: _Hints) -> dict[PlannedTable, Claim]:
    """A file that was meant as the references and has no text must say so, and not make way for an output."""
    textless = list(filter(_has_no_text, hints))
    named = {each: Claim.NAME for each in textless if hints[each] == Hint.REFERENCES}
    return named or dict.fromkeys([each for each in textless if each.is_first][:1], Claim.POSITION)


def _by_elimination(hints: _Hints) -> dict[PlannedTable, Claim]:
    """The first on the command line, or else the one table that nothing marks as outputs."""
    candidates = [each for each, named in hints.items() if _is_candidate(each, named)]
    unmarked = [each for each in candidates if hints[each] == Hint.NONE and not _is_marked_as_outputs(each, Hint.NONE)]
    first = next((each for each in candidates if each.is_first), None)
    # `results.csv test.csv` could be meant either way.
    if first and not (hints[first] == Hint.LIKELY_OUTPUTS and len(unmarked) == 1):
        return {first: Claim.POSITION}
    others = [each for each in hints if each not in unmarked and not is_stray(each)]
    others = [each for each in others if each in candidates or each.plan.hyp_columns or column_names.text_column(each)]
    if len(unmarked) == 1 and others and all(_is_marked_as_outputs(each, hints[each]) for each in others):
        return {unmarked[0]: Claim.ONLY_ONE_LEFT}
    return {}


def _has_no_text(planned: PlannedTable) -> bool:
    plan = planned.plan
    return not (planned.problem or plan.role or plan.hyp_columns or column_names.text_column(planned))


def _is_candidate(planned: PlannedTable, named: Hint) -> bool:
    plan = planned.plan
    if plan.role or plan.hyp_columns or plan.arm_columns or named <= Hint.A_SYSTEM:
        return False
    return not is_stray(planned) and bool(planned.problem or column_names.text_column(planned))


def is_stray(planned: PlannedTable) -> bool:
    return planned.is_optional and is_paperwork(planned.plan.value("sheet") or planned.table.stem)


def no_references(planned: PlannedTable, tables: Sequence[PlannedTable]) -> InputError:
    """What to tell of this table, when none was taken as references."""
    table = planned.table
    if _has_no_text(planned) and sum(contents.holds_prose(table, column) for column in table.columns) > 1:
        return column_names.which_reference_column(table, table.columns)
    with_text = [each for each in tables if not each.plan.hyp_columns and column_names.text_column(each)]
    if any(_is_candidate(each, hint(each, tables)) for each in with_text):
        return which_references([each for each in with_text if not is_stray(each)])
    listed = quoted((each.table.name for each in tables), 6)
    return InputError(f"no file or column is named as the references ({listed})", f"add them, or {_OPTION}")


def which_references(tables: Sequence[PlannedTable]) -> InputError:
    listed = quoted((each.table.name for each in tables), 6)
    if len(tables) == 1:
        return WhichReferencesError(f"cannot tell whether {listed} holds references or outputs", _OPTION)
    return WhichReferencesError(f"cannot tell which of {listed} holds the references", _OPTION)

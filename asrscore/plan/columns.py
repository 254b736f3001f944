"""What each column of one table is: guessed from its name and then from its contents, unless the user says."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace

from asrscore.errors import InputError, quoted
from asrscore.plan.model import CHOSEN, Decision, Plan, PlannedTable
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import Table
from asrscore.read.transcript import Transcript

BY_NAME = "its name says so"
LIKE_THE_REFERENCES = "the text resembles the references"
UNLIKE_THE_REFERENCES = "the text is unlike the references"

_SAMPLE_ROWS = 50
_TOKEN = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]|[^\s.,!?]+")
_NUMBER = re.compile(r"-?\d+(\.\d+)?([eE]-?\d+)?")
_OUTPUT_NAME = re.compile(r"^(hyp|hypothesis|pred|pred_text|prediction|asr|output)_|_(hyp|hypothesis|pred|prediction)$")
_NOT_OUTPUT_NAME = re.compile(
    r"(^|_)(ref|reference|raw|orig|original|norm|normalized|terms|words|prompt|context|verbatim)(_|$)"
)


def _output_columns(table: Table, columns: Sequence[str], arm_column: str | None) -> tuple[str, ...]:
    """Beside a plain `hyp`, a `hyp_normalized` is a copy and no arm of its own."""
    plain = names.find(columns, names.HYP)
    if plain and arm_column:
        return (plain,)

    def is_output(column: str, name: str) -> bool:
        is_copy = plain and _NOT_OUTPUT_NAME.search(name)
        return name in names.HYP or bool(_OUTPUT_NAME.search(name) and not is_copy and _is_text(table, column))

    return tuple(column for column in columns if is_output(column, names.canonical(column)))


def _is_text(table: Table, column: str) -> bool:
    sample = [value for value in table.columns[column][:_SAMPLE_ROWS] if value]
    return any(isinstance(value, str) and any(map(str.isalpha, value)) for value in sample)


def _holds_ids(table: Table, column: str, arm_column: str | None) -> bool:
    values = labels(table.columns[column])
    arms = labels(table.columns[arm_column]) if arm_column else [""] * len(values)
    distinct = len(set(zip(values, arms, strict=True))) == len(values)
    return (
        distinct
        and names.canonical(column) not in names.SPEAKER
        and all(value and " " not in value for value in values)
    )


def chosen_columns(table: Table, chosen: Plan) -> dict[str, Decision]:
    """The user's choices, under the names that this table gives those columns."""
    found = ((names.find(table.columns, [names.canonical(name)]), role) for name, role in chosen.columns.items())
    return {column: role for column, role in found if column}


def by_names(table: Table, chosen: Plan, *, references_known: bool) -> PlannedTable:
    plan = replace(chosen, columns=chosen_columns(table, chosen))
    role = chosen.role.value if chosen.role else None

    def free() -> list[str]:
        return [column for column in table.columns if column not in plan.columns]

    if not plan.ref_column:
        plan = plan.giving("reference", [names.find(free(), names.REF)], BY_NAME)
    if not plan.arm_column:
        plan = plan.giving("arm", [names.find(free(), names.ARM)], BY_NAME)
    if not plan.hyp_columns:
        plan = plan.giving("output", _output_columns(table, free(), plan.arm_column), BY_NAME)

    text = [names.find(free(), names.TEXT)]
    if not plan.ref_column and plan.hyp_columns:
        plan = plan.giving("reference", text, "it is the text beside the outputs")
    elif not plan.ref_column and role == "references":
        plan = plan.giving("reference", text, CHOSEN)
    elif not (plan.ref_column or references_known or plan.arm_column or role):
        plan = plan.giving("reference", text, "it is the text of the first file")
    elif not plan.hyp_columns and (plan.arm_column or not plan.ref_column):
        plan = plan.giving("output", text, "it is text, and the references are elsewhere")

    unwanted = {"outputs": ["reference"], "metadata": ["reference", "output"]}.get(role or "", [])
    if len(plan.hyp_columns) > 1:
        unwanted.append("arm")
    plan = replace(plan, columns={name: own for name, own in plan.columns.items() if own.value not in unwanted})

    if not plan.id_column:
        plan = plan.giving("id", [names.find(free(), names.ID + names.AUDIO)], BY_NAME)
    first = next(iter(table.columns), None)
    if not plan.id_column and first and first in free() and _holds_ids(table, first, plan.arm_column):
        plan = plan.giving("id", [first], "it comes first, and its values are distinct")
    return PlannedTable(table, plan)


def _tokens(cell: object) -> Counter[str]:
    return Counter(_TOKEN.findall(str(cell)[:5_000].lower()) if isinstance(cell, str | Transcript) else ())


def by_contents(planned: PlannedTable, refs: Mapping[str, object]) -> PlannedTable:
    """A column of any name is an arm if its rows share words with their references."""
    table, plan = planned.table, planned.plan
    step = len(table) // _SAMPLE_ROWS + 1
    rows = [(row, _tokens(refs[key])) for row, key in list(enumerate(planned.ids()))[::step] if key in refs]
    alike, unalike = [], []
    for column in planned.other_columns:
        name = names.canonical(column)
        if (name in names.KNOWN and name not in names.TEXT) or _NOT_OUTPUT_NAME.search(name):
            continue
        pairs = [(ref, cell) for row, ref in rows if (cell := _tokens(table.columns[column][row]))]
        length = sum(ref.total() for ref, _ in pairs)
        shared = sum((ref & cell).total() for ref, cell in pairs)
        if shared > 0.3 * length or (name in names.TEXT and not plan.hyp_columns):
            alike.append(column)
        elif sum(cell.total() for _, cell in pairs) > max(0.6 * length, 2 * len(pairs)):
            unalike.append(column)
    if unalike and not (alike or plan.hyp_columns or plan.ref_column):
        cause = f"cannot tell whether {quoted(unalike)} holds outputs"
        raise InputError.at(table.name, None, cause, "name the column with --hyp-column")

    plan = plan.giving("output", alike, LIKE_THE_REFERENCES)
    if plan.hyp_columns:
        plan = plan.giving("metadata", unalike, UNLIKE_THE_REFERENCES)
    plan = replace(plan, columns={column: plan.columns[column] for column in table.columns if column in plan.columns})
    is_only_arm = alike and len(plan.hyp_columns) == 1 and names.canonical(alike[0]) not in names.TEXT
    if is_only_arm and plan.ref_column and not plan.arm:
        plan = replace(plan, arm=Decision(alike[0], "it is the name of the output column"))
    return PlannedTable(table, plan)


def _holds_numbers(table: Table, column: str) -> bool:
    sample = list(filter(None, labels(table.columns[column][:_SAMPLE_ROWS])))
    return bool(sample) and all(map(_NUMBER.fullmatch, sample))


def _remaining_role(table: Table, plan: Plan, column: str) -> Decision:
    name = names.canonical(column)
    if plan.hyp_columns and name in ("status", "mode"):
        return Decision("status", BY_NAME)
    if plan.hyp_columns and name == "words":
        return Decision("measure", BY_NAME)
    if plan.hyp_columns and not plan.ref_column:
        if _holds_numbers(table, column):
            return Decision("measure", "it holds a number for each output")
        return Decision("ignored", "metadata comes with the references, or in a table of its own")
    if name in names.AUDIO:
        return Decision("audio", BY_NAME)
    return Decision("metadata", "it has no other role")


def _under_chosen_name(planned: PlannedTable) -> Plan:
    """The name that the user gave to the table's one arm overrules its arm column."""
    plan = planned.plan
    if not plan.arm or plan.arm.why != CHOSEN:
        return plan
    if len(arms := planned.arm_names()) > 1:
        cause = f"it holds several arms ({quoted(arms)}), so one name, {plan.arm.value!r}, cannot stand for them"
        raise InputError.at(planned.table.name, None, cause)
    return plan.giving("ignored", [plan.arm_column], "you named the arm")


def completed(planned: PlannedTable) -> PlannedTable:
    """With a role for the table and for every column."""
    table, plan = planned.table, _under_chosen_name(planned)
    remaining = {column: _remaining_role(table, plan, column) for column in table.columns if column not in plan.columns}
    if plan.ref_column:
        role = Decision("references", "it has a column of references")
    elif plan.hyp_columns:
        role = Decision("outputs", "it has a column of outputs")
    else:
        role = Decision("metadata", "it has neither references nor outputs")
    if plan.role and plan.role.value == role.value:
        role = plan.role
    return PlannedTable(table, Plan(role, plan.arm, plan.columns | remaining))

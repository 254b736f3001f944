"""The roles of the columns that their names left open, from how they compare with the references."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from asrscore.errors import InputError, quoted
from asrscore.plan import contents, requests
from asrscore.plan.column_names import base_words, could_hold_text, is_named_as_output, is_other_form, text_column
from asrscore.plan.model import Decision, PlannedTable
from asrscore.plan.resemblance import Likeness, word_count
from asrscore.read import names

# Texts that differ in little but case and punctuation.
SAME = 0.98

_ALIKE = Decision("output", "the text resembles the references", "contents")
_NAMED_LIKE_ARMS = Decision("output", "the other arms' columns are named alike", "contents")
_UNALIKE = Decision("metadata", "the text is unlike the references", "contents")
_EMPTY = Decision("ignored", "there is nothing in it", "contents")
_OTHER_FORM = Decision("ignored", "it is another form of a text in use", "contents")
_QUOTES = Decision("metadata", "it only quotes the references", "contents")
_ARMS_ARE_NAMED = Decision("metadata", "the outputs have a column that names their arms", "contents")
_KNOWN_FIELDS = names.CLIP_WORDS | names.MEASURE_WORDS | names.FIELD_WORDS | names.CONTEXT_WORDS


class _Evidence:
    """Some of a table's rows, beside their references."""

    def __init__(self, planned: PlannedTable, rows: Sequence[int], references: Sequence[Any]) -> None:
        self._columns, self._rows, self._references = planned.table.columns, rows, references

    def likeness(self, column: str) -> Likeness:
        return Likeness.of(self._references, [self._columns[column][row] for row in self._rows])

    def length(self, column: str) -> float:
        """Its words for each word of the references, where it has any."""
        pairs = zip(self._references, (self._columns[column][row] for row in self._rows), strict=True)
        counts = [(word_count(ref), words) for ref, cell in pairs if (words := word_count(cell))]
        return sum(own for _, own in counts) / max(sum(theirs for theirs, _ in counts), 1)


def with_outputs(
    planned: PlannedTable, rows: Sequence[int], references: Sequence[Any], *, arms_are_elsewhere: bool
) -> PlannedTable:
    """A column of any name is an arm if it resembles the references, which are given for a sample of rows.

    One that could be an arm and is not gets a role that is announced.
    """
    if planned.plan.only_chosen_outputs:
        return planned
    evidence, table = _Evidence(planned, rows, references), planned.table
    open_columns = [column for column in planned.free_columns if could_hold_text(table, column)]
    main = text_column(planned)
    roles = {column: _role(planned, column, evidence, open_columns) for column in open_columns}
    has_arm = planned.plan.hyp_columns or any(role.value == "output" for name, role in roles.items() if name != main)
    if main and base_words(main) <= names.TEXT_WORDS:
        is_copy = evidence.likeness(main).own >= SAME or is_other_form(main, [planned.plan.ref_column or ""])
        if not has_arm and not (planned.plan.ref_column and names.words(main) & names.FORM_WORDS):
            roles[main] = Decision("output", "it is the text, and the references are elsewhere")
        elif is_copy:
            roles[main] = _OTHER_FORM
    arms = [*planned.plan.hyp_columns, *(column for column, role in roles.items() if role.value == "output")]
    for column, role in roles.items():
        if role in (_UNALIKE, _EMPTY) and _is_named_like(column, arms) and not contents.counts_rows(table, column):
            roles[column] = _NAMED_LIKE_ARMS
        elif role.value == "output" and _is_overruled(planned, column, main, arms_are_elsewhere=arms_are_elsewhere):
            roles[column] = _ARMS_ARE_NAMED
    for column, role in roles.items():
        if role not in (_UNALIKE, _EMPTY) or (arms and not _is_plainly_a_field(planned, column)):
            is_spare = role.value == "metadata" and not planned.plan.ref_column
            planned = planned.giving([column], replace(role, value="ignored") if is_spare else role)
    unsure = [
        column for column, role in roles.items() if role is _UNALIKE and _could_be_speech(planned, column, evidence)
    ]
    if unsure and not planned.plan.having("reference", "output"):
        cause = f"cannot tell whether {quoted(unsure)} holds outputs, since it is unlike the references"
        raise InputError.at(table.name, None, cause, "name it with --hyp-column, or give the file with --meta")
    return planned


def _role(planned: PlannedTable, column: str, evidence: _Evidence, open_columns: Sequence[str]) -> Decision:
    table, words = planned.table, names.words(column)
    likeness, reference = evidence.likeness(column), planned.plan.ref_column
    is_named = is_named_as_output(table, column)
    if is_other_form(column, [*planned.plan.having("reference", "output"), *open_columns]):
        return _OTHER_FORM
    if likeness.is_alike and not is_named:
        is_general = base_words(column) <= names.TEXT_WORDS
        if words & names.REFERENCE_WORDS or (reference and is_general and words & names.NORMALIZED_WORDS):
            return _OTHER_FORM
        if is_general and words & names.FORM_WORDS and likeness.own >= SAME:
            return _OTHER_FORM
        if evidence.length(column) < 0.4 or (
            not is_general and base_words(column) <= names.CONTEXT_WORDS | names.TEXT_WORDS
        ):
            return _QUOTES
    if is_named:
        return Decision.by_name("output")
    if likeness.is_alike:
        return _ALIKE
    return _UNALIKE if contents.sample(table, column) else _EMPTY


def _is_named_like(column: str, arms: Sequence[str]) -> bool:
    """As `Vendor C` is like `Vendor A`, and `model3` like `model1`. `Vendor A notes` is about that arm."""
    words = names.words(column)
    for arm in arms:
        theirs = names.words(arm)
        shared = {word for word in words & theirs if len(word) > 1 and not word.isdigit() and word != "column"}
        if shared and not theirs <= words and not (words - theirs) & _KNOWN_FIELDS:
            return True
    return False


def _is_overruled(planned: PlannedTable, column: str, main: str | None, *, arms_are_elsewhere: bool) -> bool:
    """Where a column names the arms, a second text is seldom an arm, in that table or in the references'."""
    plan = planned.plan
    if plan.arm_columns:
        return bool(plan.hyp_columns or (main and column != main and base_words(main) <= names.TEXT_WORDS))
    return (
        arms_are_elsewhere
        and bool(plan.ref_column)
        and not is_named_as_output(planned.table, column)
        and not plan.hyp_columns
    )


def _is_plainly_a_field(planned: PlannedTable, column: str) -> bool:
    """Such a column is not worth a notice."""
    table = planned.table
    is_known = bool(names.words(column)) and names.words(column) <= _KNOWN_FIELDS
    return is_known or contents.counts_rows(table, column) or bool(planned.plan.arm_columns)


def _could_be_speech(planned: PlannedTable, column: str, evidence: _Evidence) -> bool:
    is_context = names.words(column) <= names.CONTEXT_WORDS | names.TEXT_WORDS
    return not is_context and contents.holds_prose(planned.table, column) and evidence.length(column) > 0.6


def with_other_roles(planned: PlannedTable) -> PlannedTable:
    """With a role for every column, in the table's order."""
    roles = planned.plan.columns | {column: _other_role(planned, column) for column in planned.free_columns}
    ids = {column: roles[column] for column in planned.plan.having("id", "arm")}
    # Several id or arm columns count in the order in which they were found.
    in_order = iter(ids)
    order = [next(in_order) if column in ids else column for column in planned.table.columns]
    return planned.deciding(columns={column: roles[column] for column in order})


def _other_role(planned: PlannedTable, column: str) -> Decision:
    table, plan, name = planned.table, planned.plan, names.canonical(column)
    if plan.value("role") == "ignored":
        return Decision("ignored", "the table is")
    if len(plan.hyp_columns) == 1 and requests.is_ours(table, column, plan.hyp_columns[0]):
        return Decision("status", "its values are those of requests", "name")
    if plan.hyp_columns and name == "words":
        return Decision.by_name("measure")
    if contents.is_row_number(table, column):
        return Decision("ignored", "it only numbers the rows")
    if plan.hyp_columns and not plan.ref_column:
        if contents.holds_numbers(table, column):
            return Decision("measure", "it holds a number for each output")
        return Decision("ignored", "metadata comes with the references, or in a table of its own")
    if name in names.AUDIO and table.shape != "files":
        return Decision.by_name("audio")
    return Decision("metadata", "it has no other role")

"""Which of the columns that their names left open are arms, from how they compare with the references."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from asrscore.errors import InputError, quoted
from asrscore.plan import contents
from asrscore.plan.column_names import base_words, could_hold_text, is_named_as_output, is_other_form, text_column
from asrscore.plan.hints import names_only_references
from asrscore.plan.model import Decision, PlannedTable
from asrscore.plan.resemblance import Likeness, letters, word_count
from asrscore.read import names

# Texts that differ in little but case and punctuation.
SAME = 0.98

_ALIKE = Decision("output", "the text resembles the references", "contents")
_NAMED_LIKE_ARMS = Decision("output", "it is named as arms are", "contents")
_GUESSES = Decision("output", "it holds the references of other rows, as wrong guesses do", "contents")
_UNALIKE = Decision("metadata", "the text is unlike the references", "contents")
_EMPTY = Decision("ignored", "there is nothing in it", "contents")
_OTHER_FORM = Decision("ignored", "it is another form of a text in use", "contents")
_QUOTES = Decision("metadata", "it only quotes the references", "contents")
_ARMS_ARE_NAMED = Decision("metadata", "the outputs have a column that names their arms", "contents")
_CHECKPOINT_WORDS = frozenset(("model", "ckpt", "checkpoint", "epoch", "step", "vendor"))
_KNOWN_FIELDS = names.CLIP_WORDS | names.MEASURE_WORDS | names.FIELD_WORDS | names.CONTEXT_WORDS


class _Evidence:
    """Some of a table's rows, beside their references."""

    def __init__(self, planned: PlannedTable, rows: Sequence[int], references: Sequence[Any]) -> None:
        self._columns, self._rows, self._references = planned.table.columns, rows, references

    def likeness(self, column: str) -> Likeness:
        return Likeness.of(self._references, [self._columns[column][row] for row in self._rows])

    def holds_other_references(self, column: str) -> bool:
        """Whether most cells are some row's reference, as a keyword recognizer's outputs are even when wrong."""
        said, cells = set(map(letters, self._references)) - {""}, self._columns[column]
        return sum(letters(cells[row]) in said for row in self._rows) > 0.7 * len(self._rows)

    def length_ratio(self, column: str) -> float:
        """The column's words divided by the references', over the rows where it has any."""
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
    evidence, main = _Evidence(planned, rows, references), text_column(planned)
    texts = [column for column in planned.free_columns if could_hold_text(planned.table, column)]
    roles = {column: _role(planned, column, evidence, texts) for column in texts}
    if main:
        roles[main] = _role_of_main_text(planned, main, roles, evidence)
    arms = [*planned.plan.hyp_columns, *(column for column, role in roles.items() if role.value == "output")]
    result = planned
    for column, found in roles.items():
        role: Decision | None = found
        if found in (_UNALIKE, _EMPTY):
            role = _role_beside_arms(planned, column, found, arms, evidence)
        elif found.value == "output" and _is_overruled(planned, column, main, arms_are_elsewhere=arms_are_elsewhere):
            role = _ARMS_ARE_NAMED
        if role:
            is_spare = role.value == "metadata" and not planned.plan.ref_column
            result = result.giving([column], replace(role, value="ignored") if is_spare else role)
    unsure = [column for column in texts if roles[column] is _UNALIKE and _could_be_speech(planned, column, evidence)]
    if unsure and not result.plan.having("reference", "output"):
        cause = f"cannot tell whether {quoted(unsure)} holds outputs, since it is unlike the references"
        raise InputError.at(planned.table.name, None, cause, "name it with --hyp-column, or give the file with --meta")
    return result


def _role(planned: PlannedTable, column: str, evidence: _Evidence, texts: Sequence[str]) -> Decision:
    """A column's role as far as its own name and text tell, before the other arms are known."""
    if is_other_form(column, [*planned.plan.having("reference", "output"), *texts]):
        return _OTHER_FORM
    if is_named_as_output(planned.table, column):
        return Decision.by_name("output")
    likeness, words, base = evidence.likeness(column), names.words(column), base_words(column)
    if not likeness.is_alike:
        return _UNALIKE if contents.sample(planned.table, column) else _EMPTY
    is_normalized_text = (
        planned.plan.ref_column and base and base <= names.TEXT_WORDS and words & names.NORMALIZED_WORDS
    )
    is_named_as_copy = words & names.REFERENCE_WORDS or (words & names.FORM_WORDS and base <= names.TEXT_WORDS)
    if is_normalized_text or (words & names.REFERENCE_WORDS and names_only_references(column)):
        return _OTHER_FORM
    if is_named_as_copy and likeness.own >= SAME:
        return _OTHER_FORM
    is_context = base & names.CONTEXT_WORDS and base <= names.CONTEXT_WORDS | names.TEXT_WORDS | names.REFERENCE_WORDS
    return _QUOTES if is_context or evidence.length_ratio(column) < 0.4 else _ALIKE


def _role_of_main_text(planned: PlannedTable, main: str, roles: dict[str, Decision], evidence: _Evidence) -> Decision:
    """A plain `text` is the output if no other column is, however bad. Beside others it may repeat the references."""
    reference, is_plain = planned.plan.ref_column, base_words(main) <= names.TEXT_WORDS
    has_arm = planned.plan.hyp_columns or any(role.value == "output" for name, role in roles.items() if name != main)
    if has_arm or (reference and names.words(main) & names.FORM_WORDS):
        return _OTHER_FORM if is_plain and evidence.likeness(main).own >= SAME else roles[main]
    if is_plain or (roles[main] is _QUOTES and evidence.length_ratio(main) > 0.6):
        return Decision("output", "it is the text, and the references are elsewhere")
    return roles[main]


def _role_beside_arms(
    planned: PlannedTable, column: str, role: Decision, arms: Sequence[str], evidence: _Evidence
) -> Decision | None:
    """Of a column that is empty or unlike the references. None for one that is plainly a field, and worth no notice."""
    table, words = planned.table, names.words(column)
    if not arms or contents.counts_rows(table, column):
        return None
    if _is_named_like(column, arms) or (words & _CHECKPOINT_WORDS and contents.holds_prose(table, column)):
        return _NAMED_LIKE_ARMS
    if (words and words <= _KNOWN_FIELDS) or planned.plan.arm_columns:
        return None
    return _GUESSES if evidence.holds_other_references(column) else role


def _is_named_like(column: str, arms: Sequence[str]) -> bool:
    """As `Vendor C` is like `Vendor A`, and `model3` like `model1`. `Vendor A notes` is about that arm."""
    words = names.words(column)
    for theirs in map(names.words, arms):
        shared = {word for word in words & theirs if len(word) > 1 and not word.isdigit() and word != "column"}
        if shared and not theirs <= words and not (words - theirs) & _KNOWN_FIELDS:
            return True
    return False


def _is_overruled(planned: PlannedTable, column: str, main: str | None, *, arms_are_elsewhere: bool) -> bool:
    """Where a column names the arms, a second text is seldom an arm, in that table or in the references'."""
    plan = planned.plan
    if plan.arm_columns:
        return bool(plan.hyp_columns or (main and column != main and base_words(main) <= names.TEXT_WORDS))
    is_manifest = bool(plan.ref_column) and not plan.hyp_columns
    return arms_are_elsewhere and is_manifest and not is_named_as_output(planned.table, column)


def _could_be_speech(planned: PlannedTable, column: str, evidence: _Evidence) -> bool:
    is_context = names.words(column) <= names.CONTEXT_WORDS | names.TEXT_WORDS
    return not is_context and contents.holds_prose(planned.table, column) and evidence.length_ratio(column) > 0.6

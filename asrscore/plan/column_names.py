"""The roles that columns' names give them, where their contents do not speak against it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from asrscore.errors import InputError, quoted
from asrscore.plan import contents
from asrscore.plan.hints import Hint, hint_of
from asrscore.plan.model import SIDE_TABLES, Decision, PlannedTable
from asrscore.plan.resemblance import Likeness, letters, spread
from asrscore.read import names
from asrscore.read.table import Table

_PLAINLY_OUTPUT = re.compile(r"^(hyp|hypothesis|pred|prediction|asr|output)_|_(hyp|hypothesis|pred|prediction)$")
_ANY_OUTPUT_WORD = names.OUTPUT_WORDS | names.SYSTEM_WORDS | names.LIKELY_OUTPUT_WORDS - {"result", "results", "out"}
_EDITED_WORDS = frozenset(("corrected", "edited", "verified", "reviewed", "proofread", "fixed", "final"))
_WORDS_ABOUT_TEXT = names.FIELD_WORDS | names.MEASURE_WORDS | names.CLIP_WORDS | names.ARM_WORDS - {"asr"} | {"chars"}


def base_words(column: str) -> frozenset[str]:
    """The name's words but those for a form, so that `raw_transcription` and `transcription_norm` have the same."""
    return names.words(column) - names.FORM_WORDS


def likeness(table: Table, reference: str, output: str) -> Likeness:
    return Likeness.of(spread(table.columns[reference]), spread(table.columns[output]))


def could_hold_text(table: Table, column: str) -> bool:
    """Whether nothing in its name or its values rules that out. Whole numbers can be speech."""
    name = names.canonical(column)
    if name in (*names.REF, *names.HYP, *names.TEXT):
        return True
    is_field = name in (*names.ID, *names.AUDIO, *names.SPEAKER, *names.RECORDING, *names.LANGUAGE)
    if is_field or contents.holds_records(table, column):
        return False
    return not contents.holds_numbers(table, column) or not (contents.is_measure(table, column) or "words" in name)


def _is_category(table: Table, column: str) -> bool:
    """Whether it repeats a few short values, as a column of arms' names does, beside another that has sentences."""
    cells = contents.sample(table, column)
    is_repetitive = len(cells) >= 4 and len(set(cells)) <= len(cells) / 3 and contents.words_per_cell(table, column) < 2
    return is_repetitive and any(contents.holds_prose(table, other) for other in table.columns)


def _names_a_text(table: Table, column: str) -> bool:
    """Whether a column is a text and not about one, as `pred_lang` is. Sentences in it outweigh its name."""
    is_about_text = names.words(column) & _WORDS_ABOUT_TEXT or _is_category(table, column)
    return could_hold_text(table, column) and (not is_about_text or contents.holds_prose(table, column))


def is_named_as_output(table: Table, column: str) -> bool:
    return bool(names.words(column) & _ANY_OUTPUT_WORD) and _names_a_text(table, column)


def is_other_form(column: str, of: Sequence[str]) -> bool:
    """Whether it is named as the normalized form of one of these, or as any form of a plain `hyp` or `text`."""
    words = names.words(column)
    for other in of:
        is_plain = names.canonical(other) in (*names.HYP, *names.TEXT)
        marks = (words - names.words(other)) & (names.FORM_WORDS if is_plain else names.NORMALIZED_WORDS)
        # `clean` or `original` alone may be an arm's name.
        is_telling = base_words(column) or any(word.startswith("norm") for word in marks)
        if (
            other != column
            and marks
            and is_telling
            and base_words(column) - names.TEXT_WORDS == base_words(other) - names.TEXT_WORDS
        ):
            return True
    return False


def which_reference_column(table: Table, columns: Iterable[str]) -> InputError:
    cause = f"cannot tell which of the columns {quoted(columns, 12)} holds the references"
    return InputError.at(table.name, None, cause, "name it with --ref-column")


def _sole_reference(table: Table, candidates: Sequence[str]) -> str | None:
    """The column, as written rather than normalized. Several that differ are for the user to choose from."""
    written = [column for column in candidates if not is_other_form(column, candidates)]
    written.sort(key=lambda column: (bool(names.words(column) & names.NORMALIZED_WORDS), column))
    if len({tuple(map(letters, spread(table.columns[column]))) for column in written}) > 1:
        raise which_reference_column(table, written)
    return next(iter(written), None)


def general_texts(planned: PlannedTable) -> list[str]:
    """The free columns with names such as `text` and `raw_transcription`, which do not say whose text it is."""
    free = planned.free_columns
    usual = names.find_all(free, names.TEXT)
    others = (column for column in free if base_words(column) and base_words(column) <= names.TEXT_WORDS)
    return usual + sorted(set(others) - set(usual))


def text_column(planned: PlannedTable) -> str | None:
    """The free column that is simply the table's text: by its name, or as the only one with sentences."""
    if general := general_texts(planned):
        return general[0]
    table = planned.table
    texts = [column for column in planned.free_columns if could_hold_text(table, column)]
    prose = [column for column in texts if contents.holds_prose(table, column)]
    return prose[0] if len(prose) == 1 and not planned.plan.having("reference", "output") else None


def text_as_reference(planned: PlannedTable) -> str | None:
    """As `text_column`, but either of `text` and `transcript` may be the other's output, and so may an edited text."""
    general = general_texts(planned)
    rivals = [column for column in general if not names.words(column) & names.FORM_WORDS]
    if rivals and not planned.plan.hyp_columns:
        edited = (column for column in planned.free_columns if names.words(column) & _EDITED_WORDS)
        rivals += (
            column
            for column in edited
            if names.words(column) <= _EDITED_WORDS | names.TEXT_WORDS and contents.holds_prose(planned.table, column)
        )
    if len(rivals) < 2 or names.canonical(general[0]) == "sentence":
        return text_column(planned)
    return _sole_reference(planned.table, rivals)


def _reference_column(planned: PlannedTable) -> str | None:
    table, free = planned.table, planned.free_columns
    usual = names.find(free, names.REF)
    # A `target` may be a translation.
    if usual and (names.canonical(usual) != "target" or _is_transcript(planned, usual) or not general_texts(planned)):
        # A second column of that name has a number added.
        return _sole_reference(table, [column for column in free if column.lower().partition(" (")[0] == usual.lower()])
    texts = [column for column in free if _names_a_text(table, column)]
    for hint in (Hint.REFERENCES, Hint.LIKELY_REFERENCES):
        named = [column for column in texts if hint_of(column) == hint and _is_transcript(planned, column)]
        if named:
            return _sole_reference(table, named)
    return None


def _is_transcript(planned: PlannedTable, column: str) -> bool:
    """Whether a column named like references holds speech. A `label` may be an intent, and `correct` a yes or no."""
    table, general = planned.table, general_texts(planned)
    if not contents.sample(table, column):
        return False
    for other in general or planned.free_columns:
        if other != column and could_hold_text(table, other) and likeness(table, column, other).is_alike:
            return contents.words_per_cell(table, column) > contents.words_per_cell(table, other) / 2
    is_plain = bool(names.words(column) & names.REFERENCE_WORDS)
    if contents.holds_prose(table, column):
        return is_plain or not general
    return is_plain and not general


def _output_columns(planned: PlannedTable) -> list[str]:
    table, free = planned.table, planned.free_columns
    usual = names.find_all(free, names.HYP)
    usual = [column for column in usual if names.canonical(column) != "asr" or not _is_category(table, column)]
    if usual and planned.plan.arm_columns:
        return usual[:1]
    named = [
        column
        for column in free
        if column in usual or (_PLAINLY_OUTPUT.search(names.canonical(column)) and _names_a_text(table, column))
    ]
    return [column for column in named if not is_other_form(column, named)]


def with_own_columns(planned: PlannedTable) -> PlannedTable:
    """With the user's choices under the names that this table gives those columns, and without those that it lacks."""
    columns, table = {}, planned.table
    for name, role in planned.plan.columns.items():
        column = name if name in table.columns else names.find(table.columns, [names.canonical(name)])
        if column:
            columns[column] = role
        elif planned.is_settled and not planned.problem:
            planned = replace(planned, problem=InputError.at(table.name, None, f"it has no column {name!r}"))
    planned = planned.deciding(columns=columns)
    return planned.deciding(only_chosen_outputs=planned.plan.only_chosen_outputs and bool(planned.plan.hyp_columns))


def by_names(planned: PlannedTable) -> PlannedTable:
    """With the columns that are plainly the references, the outputs and their arms."""
    if planned.is_settled:
        return planned
    if len(references := planned.plan.having("reference")) > 1:
        cause = f"only one column can hold the references, not {quoted(references)}"
        raise InputError.at(planned.table.name, None, cause)
    table, role = planned.table, planned.plan.value("role")
    if role in SIDE_TABLES:
        return planned
    if role in ("metadata", "ignored"):
        return planned.without(planned.plan.having("reference", "output", "arm"))
    if not planned.plan.ref_column:
        planned = planned.giving([_reference_column(planned)], Decision.by_name("reference"))
    if role == "outputs":
        planned = planned.giving(planned.plan.having("reference"), Decision("ignored", "you chose the file as outputs"))
    arm = names.find(planned.free_columns, names.ARM)
    # A folder of files is one arm, and a wide table may have a column of outputs called `model`.
    if arm and not planned.plan.arm_columns and table.shape != "files" and not _holds_outputs(planned, arm):
        planned = planned.giving([arm], Decision.by_name("arm"))
    if not planned.plan.only_chosen_outputs:
        planned = planned.giving(_output_columns(planned), Decision.by_name("output"))
    if planned.plan.hyp_columns and not planned.plan.ref_column and role != "outputs":
        beside = Decision("reference", "it is the text beside the outputs", "name")
        planned = planned.giving([text_as_reference(planned)], beside)
    return planned


def _holds_outputs(planned: PlannedTable, column: str) -> bool:
    table, reference = planned.table, planned.plan.ref_column or names.find(planned.table.columns, names.TEXT)
    if names.canonical(column) == "arm":
        return False
    if reference and likeness(table, reference, column).own > 0.5:
        return True
    return contents.holds_prose(table, column) and not (text_column(planned) or names.find(table.columns, names.HYP))

"""Placing one table in a set: as its references, as outputs or as metadata."""

from collections.abc import Sequence
from dataclasses import replace

from asrscore.errors import InputError, quoted
from asrscore.plan import column_contents, column_names, identity, matching, metadata, naming, other_columns, texts
from asrscore.plan.colliding_arms import with_colliding_arms
from asrscore.plan.ids import UNMATCHED
from asrscore.plan.model import Decision, PlannedTable
from asrscore.plan.pairings import Pairing
from asrscore.plan.resemblance import spread
from asrscore.plan.utterances import Utterances

_BEYOND_DOUBT = 0.8


def as_references(planned: PlannedTable, role: Decision, *, arms_are_elsewhere: bool) -> PlannedTable:
    """With its column of references, any outputs beside that, and its ids."""
    table = planned.table
    if column := planned.plan.ref_column:
        role = replace(role, why=f"it has the column {column!r}", basis="name")
    else:
        guessed = [column for column in planned.plan.hyp_columns if not planned.plan.columns[column].is_chosen]
        column = column_names.text_as_reference(planned) or (guessed[0] if len(guessed) == 1 else None)
        if not column:
            raise column_names.which_reference_column(table, table.columns)
        planned = planned.giving([column], Decision("reference", "it is the text of the file of references"))
    rows = spread(range(len(table)))
    references = [table.columns[column][row] for row in rows]
    planned = column_contents.with_outputs(planned, rows, references, arms_are_elsewhere=arms_are_elsewhere)
    if not planned.plan.hyp_columns:
        planned = planned.without(planned.plan.arm_columns)
    return identity.identified(planned.deciding(role=role))


def in_same_set(references: PlannedTable, utterances: Utterances) -> Pairing | None:
    """How a table's references match a set's, if they are mostly the same."""
    try:
        pairing = matching.best_pairing(references, utterances)
    except InputError:
        return None
    # References under other names that cover more recordings would leave every arm with gaps.
    if not references.plan.hyp_columns and UNMATCHED in pairing.positions and not pairing.is_trusted:
        return None
    likeness = pairing.likeness
    return pairing if not likeness.pairs or likeness.own >= max(0.5, likeness.chance) else None


def placed(planned: PlannedTable, utterances: Utterances, positions: Sequence[int] | None = None) -> PlannedTable:
    """With a role for every column, and as one of the set's tables."""
    planned = other_columns.with_other_roles(naming.under_chosen_name(planned))
    texts.check_for_spreadsheet_errors(planned)
    if planned.plan.arm_columns and "" in (arms := planned.arm_keys()):
        raise planned.table.error(arms.index(""), f"the row has no {planned.plan.arm_columns[-1]!r}")
    return utterances.place(planned, positions)


def beside_references(planned: PlannedTable, sets: Sequence[Utterances], *, is_named_as_outputs: bool) -> PlannedTable:
    """Placed as outputs if it has any, and else as metadata, in the set that it fits best. Of equals, the first."""
    role = planned.plan.value("role")
    pairing, errors = (None, []) if role == "metadata" else _best_fit(planned, sets)
    if pairing:
        matched = _with_outputs(pairing, has_some=is_named_as_outputs or role == "outputs")
        if matched.plan.hyp_columns:
            return _as_outputs(matched, pairing)
        if role == "outputs":
            cause = f"cannot tell which of the columns {quoted(planned.table.columns, 12)} holds the outputs"
            raise InputError.at(planned.table.name, None, cause, "name it with --hyp-column")
    elif errors and (planned.plan.hyp_columns or role == "outputs" or column_names.general_texts(planned)):
        raise errors[0]
    for utterances in sets:
        try:
            keyed, rows = metadata.joined(planned.without(planned.plan.arm_columns), utterances)
        except InputError as error:
            errors.append(error)
        else:
            return placed(keyed, utterances, rows)
    raise errors[0] if column_names.text_column(planned) else errors[-1]


def _best_fit(planned: PlannedTable, sets: Sequence[Utterances]) -> tuple[Pairing | None, list[InputError]]:
    """The table's pairing with the set that it fits best, and the errors of the sets that it does not fit at all."""
    pairings, errors = [], []
    for utterances in sets:
        try:
            pairings.append(matching.best_pairing(planned, utterances))
        except InputError as error:
            errors.append(error)
        if pairings and _fit(pairings[-1]) >= _BEYOND_DOUBT:
            break
    return max(pairings, key=_fit, default=None), errors


def _fit(pairing: Pairing) -> float:
    return round(pairing.likeness.own * pairing.coverage, 1)


def _with_outputs(pairing: Pairing, *, has_some: bool) -> PlannedTable:
    planned, rows = pairing.planned, pairing.rows
    if has_some and not planned.plan.hyp_columns and not column_names.general_texts(planned):
        texts = [column for column in planned.free_columns if column_names.could_hold_text(planned.table, column)]
        only = texts[0] if len(texts) == 1 else column_names.text_column(planned)
        planned = planned.giving([only], Decision("output", "it is the table's only text"))
    return column_contents.with_outputs(planned, rows, pairing.references(rows), arms_are_elsewhere=False)


def _as_outputs(planned: PlannedTable, pairing: Pairing) -> PlannedTable:
    may_be_stray = planned.is_optional and not planned.plan.choices().decisions
    if may_be_stray and pairing.keys is None and not pairing.likeness.is_alike:
        raise InputError.at(planned.table.name, None, "it has no ids, and its text is unlike the references")
    matching.check_against_references(pairing)
    utterances: Sequence[object] = pairing.positions
    if pairing.keys and UNMATCHED in utterances:
        utterances = pairing.keys.wanted
    planned = with_colliding_arms(planned, utterances)
    _check_for_merged_ids(planned, pairing)
    planned = planned.deciding(role=Decision("outputs", "it has text that matches the references"))
    return placed(planned, pairing.utterances, pairing.positions)


def _check_for_merged_ids(planned: PlannedTable, pairing: Pairing) -> None:
    """Refuse two ids that match one reference: `a/1.wav` and `b/1.wav` are two clips, though both end in `1`."""
    table = planned.table
    if not pairing.keys or not (pairing.keys.how or table.shape == "files"):
        return
    if table.shape == "files":
        written = [table.file_of(row) for row in range(len(table))]
    else:
        written = planned.keys(planned.plan.id_columns)
    first: dict[tuple[str, int], str] = {}
    for row, (arm, at, key) in enumerate(zip(planned.arm_keys(), pairing.positions, written, strict=True)):
        if at != UNMATCHED and (other := first.setdefault((arm, at), key)) != key:
            cause = f"{other!r} and {key!r} both match the reference {pairing.utterances.ids[at]!r}"
            raise table.error(row, cause, "give both sides the same ids")

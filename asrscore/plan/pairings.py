"""The ways in which a table's rows could be matched to a set's utterances: by ids, by references or by order."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

from asrscore.errors import InputError, quoted
from asrscore.plan import column_names, contents
from asrscore.plan.ids import UNMATCHED, Keys
from asrscore.plan.keys import Key, Strength, possible_keys
from asrscore.plan.model import Decision, PlannedTable
from asrscore.plan.resemblance import Likeness, spread
from asrscore.plan.utterances import Utterances
from asrscore.read import names

_MOST_TEXT_COLUMNS = 12


class Evidence(NamedTuple):
    likeness: Likeness
    cells: Sequence[Any]


@dataclass(frozen=True, eq=False)
class Pairing:
    """One way to match a table, which its plan states."""

    planned: PlannedTable
    utterances: Utterances
    strength: Strength
    positions: list[int]
    # None for rows that are matched by their order.
    keys: Keys | None = None

    @cached_property
    def coverage(self) -> float:
        """The share of the utterances that have a row, or of the rows that have an utterance if that is more."""
        found = set(self.positions) - {UNMATCHED}
        return max(len(found) / len(self.utterances.ids), len(found) / len(self.positions))

    @cached_property
    def rows(self) -> Sequence[int]:
        """A sample of the rows that are matched."""
        if UNMATCHED not in self.positions:
            return spread(range(len(self.positions)))
        return spread([row for row, at in enumerate(self.positions) if at != UNMATCHED])

    def references(self, rows: Sequence[int]) -> list[Any]:
        return ["" if self.positions[row] == UNMATCHED else self.utterances.texts[self.positions[row]] for row in rows]

    @cached_property
    def evidence(self) -> Evidence:
        """The column that is most like the references under this pairing."""
        columns = [self.planned.table.columns[column] for column in _text_columns(self.planned)]
        references = self.references(self.rows)
        judged = [Evidence(Likeness.of(references, [cells[row] for row in self.rows]), cells) for cells in columns]
        return max(judged, key=lambda each: each.likeness.own, default=Evidence(Likeness(), [""] * len(self.positions)))

    @property
    def likeness(self) -> Likeness:
        return self.evidence.likeness

    @property
    def is_trusted(self) -> bool:
        """Whether real ids match at least half of the rows, so that the text need not vouch for the pairing."""
        return self.strength >= Strength.IDENTIFIER and not (self.keys and self.keys.is_loose) and self.coverage >= 0.5

    @property
    def has_repeated_keys(self) -> bool:
        """Whether some utterances share a key, and are told apart only by their order."""
        return self.keys is not None and len(set(self.keys.known)) < len(self.keys.known)

    def __str__(self) -> str:
        plan = self.planned.plan
        return f"by {quoted(plan.id_columns)}" if plan.value("match") == "id" else f"by their {plan.value('match')}"


def _text_columns(planned: PlannedTable) -> Sequence[str]:
    plan = planned.plan
    if plan.ref_column or plan.hyp_columns:
        return [plan.ref_column] if plan.ref_column else plan.hyp_columns[:_MOST_TEXT_COLUMNS]
    texts = [column for column in planned.free_columns if column_names.could_hold_text(planned.table, column)]
    return sorted(texts, key=lambda column: not contents.holds_prose(planned.table, column))[:_MOST_TEXT_COLUMNS]


def _own_keys(planned: PlannedTable, references: PlannedTable) -> Iterator[Key]:
    plan = planned.plan
    if chosen := tuple(column for column in plan.id_columns if plan.columns[column].is_chosen):
        yield Key(chosen, Strength.NAMED)
        return
    free = [*plan.id_columns, *planned.spare_columns]
    alike = names.find_all(free, [names.canonical(column) for column in references.plan.id_columns])
    if len(alike) == len(references.plan.id_columns) > 1:
        yield Key(tuple(alike), Strength.NAMED)
    yield from possible_keys(planned, free)


def _their_keys(references: PlannedTable) -> Iterator[Key]:
    plan = references.plan
    others = [column for column in references.table.columns if column not in plan.having("reference", "output", "arm")]
    keys = list(possible_keys(references, others))
    # Without ids of their own, the utterances are numbered.
    unlisted = Strength.NAMED if plan.id_columns else Strength.ROW_NUMBER
    yield next((key for key in keys if key.columns == plan.id_columns), Key(plan.id_columns, unlisted))
    yield from (key for key in keys if key.columns != plan.id_columns)


def _id_role(own: Key, theirs: Key, utterances: Utterances) -> Decision:
    why = f"it matches the references' {quoted(theirs.columns) or 'row numbers'}"
    if own.strength == Strength.ROW_NUMBER or theirs.columns != utterances.first.plan.id_columns:
        return Decision("id", why, "contents")
    return Decision("id", why) if own.strength == Strength.IDENTIFIER else Decision.by_name("id")


def _by_ids(planned: PlannedTable, utterances: Utterances, own: Key, theirs: Key) -> Pairing:
    if not planned.plan.ref_column or planned.plan.id_columns != own.columns:
        role = _id_role(own, theirs, utterances)
        undecided = [column for column in planned.plan.id_columns if not planned.plan.columns[column].is_chosen]
        planned = planned.without(undecided)
        planned = planned.giving([column for column in own.columns if column in planned.spare_columns], role)
    planned = planned.deciding(against=theirs.columns)
    keys = utterances.comparable(planned.deciding(match=Decision("id", "")))
    match = Decision("id", keys.how, "contents") if keys.how else Decision("id", "both tables have ids")
    planned = planned.deciding(match=match)
    positions = utterances.by_keys(planned, keys) if keys.shared() else [UNMATCHED] * len(planned.table)
    return Pairing(planned, utterances, min(own.strength, theirs.strength), positions, keys)


def _without_ids(planned: PlannedTable, utterances: Utterances, match: Decision) -> Pairing:
    if not planned.plan.ref_column:
        planned = planned.without(planned.plan.id_columns)
    planned = planned.deciding(match=match)
    strength = Strength.NAMED_NUMBER if match.value == "text" else Strength.ROW_NUMBER
    return Pairing(planned, utterances, strength, utterances.positions(planned))


def _by_text(planned: PlannedTable, utterances: Utterances) -> Pairing:
    return _without_ids(planned, utterances, Decision("text", "no id matches, and the references are the same"))


def _could_pair(planned: PlannedTable, own: Key, utterances: Utterances, theirs: Key) -> bool:
    """A quick test, which keeps a table with many columns from being matched in every way."""
    known = utterances.keys(theirs.columns)
    if 2 * len(set(known)) < len(known):
        return False
    wanted = set(planned.keys(own.columns))
    return "" not in wanted and 2 * len(wanted) >= min(len(known), len(planned.table) / len(set(planned.arm_keys())))


def _no_id_in_common(planned: PlannedTable, own: Key, utterances: Utterances) -> InputError:
    cause = (
        f"no id in common with {utterances.first.table.name}: it has {quoted(planned.keys(own.columns))}; "
        f"the references have {quoted(utterances.ids)}"
    )
    return InputError.at(planned.table.name, None, cause)


def _by_any_ids(planned: PlannedTable, utterances: Utterances) -> Iterator[Pairing | InputError]:
    """Ids that were expected to match give a reason if they do not. Others just have to match most rows."""
    their_keys = list(_their_keys(utterances.first))
    # Lazily, since the first pair mostly settles it.
    pairs = ((own, theirs) for own in _own_keys(planned, utterances.first) for theirs in their_keys)
    for own, theirs in pairs:
        is_expected = own.strength > Strength.ROW_NUMBER and theirs is their_keys[0] and bool(theirs.columns)
        is_named = is_expected and own.strength != Strength.IDENTIFIER
        if not is_named and not _could_pair(planned, own, utterances, theirs):
            continue
        try:
            pairing = _by_ids(planned, utterances, own, theirs)
        except InputError as error:
            if is_expected:
                yield error
            continue
        is_part_enough = is_expected and pairing.strength != Strength.ROW_NUMBER
        if pairing.coverage >= 0.5 or (pairing.coverage and is_part_enough):
            yield pairing
        elif is_named:
            yield _no_id_in_common(planned, own, utterances)


def possible_pairings(planned: PlannedTable, utterances: Utterances) -> Iterator[Pairing | InputError]:
    """Every way that matches some row, the likeliest first, and for a likely way that does not, the reason."""
    table, plan, chosen = planned.table, planned.plan, planned.plan.value("match")
    is_one_pair = table.shape == utterances.first.table.shape == "files" and len(table) == len(utterances.ids) == 1
    if chosen != "order" and not is_one_pair:
        yield from _by_any_ids(planned, utterances)
    if chosen == "id" or any(plan.columns[column].is_chosen for column in plan.id_columns):
        return
    if plan.ref_column and chosen != "order" and (pairing := _by_text(planned, utterances)).coverage >= 0.5:
        yield pairing
    by_order = Decision("order", "it has no ids")
    if table.shape == "rows":
        by_order = Decision("order", "no id matches the references", "contents")
    try:
        yield _without_ids(planned, utterances, by_order)
    except InputError as error:
        yield error

"""How a table's rows are matched to a set's utterances: by the ids under which its text resembles the references."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean
from typing import Any

from asrscore.errors import InputError, quoted
from asrscore.plan import column_names, contents, identity
from asrscore.plan.identity import Key, Strength
from asrscore.plan.ids import UNMATCHED, Keys
from asrscore.plan.model import Decision, PlannedTable
from asrscore.plan.resemblance import ALIKE, Likeness, dice, letters, ngrams, resemblance, spread
from asrscore.plan.utterances import Utterances
from asrscore.read import names

_MOST_TEXT_COLUMNS = 12
_SEARCHED_REFERENCES = 3_000
_LETTERS_TO_BE_RECOGNIZED = 10
_CLEAR_LEAD = 0.03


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
        """A sample of those that are matched."""
        if UNMATCHED not in self.positions:
            return spread(range(len(self.positions)))
        return spread([row for row, at in enumerate(self.positions) if at != UNMATCHED])

    def references(self, rows: Sequence[int]) -> list[Any]:
        return ["" if self.positions[row] == UNMATCHED else self.utterances.texts[self.positions[row]] for row in rows]

    @cached_property
    def evidence(self) -> tuple[Likeness, Sequence[Any]]:
        """The cells of the column that is most like the references, and how like."""
        columns = [self.planned.table.columns[column] for column in _text_columns(self.planned)]
        judged = [
            (Likeness.of(self.references(self.rows), [cells[row] for row in self.rows]), cells) for cells in columns
        ]
        return max(judged, key=lambda pair: pair[0].own, default=(Likeness(), [""] * len(self.positions)))

    @property
    def likeness(self) -> Likeness:
        return self.evidence[0]

    @property
    def is_trusted(self) -> bool:
        return self.strength >= Strength.IDENTIFIER and not (self.keys and self.keys.is_loose) and self.coverage >= 0.5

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
    yield from identity.possible_keys(planned, free)


def _their_keys(references: PlannedTable) -> Iterator[Key]:
    plan = references.plan
    others = [column for column in references.table.columns if column not in plan.having("reference", "output", "arm")]
    keys = list(identity.possible_keys(references, others))
    # Without ids of their own, the utterances are numbered.
    unlisted = Strength.NAMED if plan.id_columns else Strength.ROW_NUMBER
    yield next((key for key in keys if key.columns == plan.id_columns), Key(plan.id_columns, unlisted))
    yield from (key for key in keys if key.columns != plan.id_columns)


def _by_ids(planned: PlannedTable, utterances: Utterances, own: Key, theirs: Key) -> Pairing:
    is_usual = (
        own.strength in (Strength.NAMED, Strength.NAMED_NUMBER) and theirs.columns == utterances.first.plan.id_columns
    )
    role = Decision.by_name("id")
    if not is_usual:
        against = quoted(theirs.columns) or "row numbers"
        is_expected = own.strength != Strength.ROW_NUMBER and theirs.columns == utterances.first.plan.id_columns
        role = Decision("id", f"it matches the references' {against}", "default" if is_expected else "contents")
    if not planned.plan.ref_column or planned.plan.id_columns != own.columns:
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


def _pairings(planned: PlannedTable, utterances: Utterances, errors: list[InputError]) -> Iterator[Pairing]:
    """Every way that matches some row, the likeliest first. `errors` gets the reasons why the likeliest do not."""
    table, first, chosen = planned.table, utterances.first, planned.plan.value("match")
    is_one_pair = table.shape == first.table.shape == "files" and len(table) == len(utterances.ids) == 1
    theirs = [] if chosen == "order" or is_one_pair else list(_their_keys(first))
    for own in _own_keys(planned, first) if theirs else ():
        for their in theirs:
            is_expected = own.strength > Strength.ROW_NUMBER and their is theirs[0] and bool(their.columns)
            is_named = is_expected and own.strength != Strength.IDENTIFIER
            if not is_named and not _could_pair(planned, own, utterances, their):
                continue
            try:
                pairing = _by_ids(planned, utterances, own, their)
            except InputError as error:
                errors += [error] if is_expected else []
                continue
            if pairing.coverage >= 0.5 or (
                pairing.coverage and min(own.strength, their.strength) != Strength.ROW_NUMBER and is_expected
            ):
                yield pairing
            elif is_named:
                errors.append(_no_id_in_common(planned, own, utterances))
    if chosen == "id" or any(planned.plan.columns[column].is_chosen for column in planned.plan.id_columns):
        return
    if planned.plan.ref_column and chosen != "order" and (pairing := _by_text(planned, utterances)).coverage >= 0.5:
        yield pairing
    is_plain = table.shape != "rows"
    why = "no id matches the references" if table.shape == "rows" else "it has no ids"
    try:
        yield _without_ids(planned, utterances, Decision("order", why, "default" if is_plain else "contents"))
    except InputError as error:
        errors.append(error)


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


def _lead(champion: Pairing, challenger: Pairing) -> float | None:
    """How much better the challenger does where the two differ. None if they give the same scores."""
    texts = champion.utterances.texts
    differing = [
        row
        for row, (first, second) in enumerate(zip(champion.positions, challenger.positions, strict=True))
        if first != second
        and (UNMATCHED in (first, second) or texts[first] != texts[second])
        # A row that good ids do not match is a stray, wherever it stands.
        and not (first == UNMATCHED and champion.is_trusted)
    ]
    if not differing:
        return None
    rows = spread(differing)
    cells = max(champion, challenger, key=lambda pairing: pairing.likeness.own).evidence[1]
    before, after = (
        fmean(resemblance(ref, cells[row]) if ref else 0 for ref, row in zip(each.references(rows), rows, strict=True))
        for each in (champion, challenger)
    )
    return after - before if max(before, after) >= ALIKE * 0.8 else 0.0


def best_pairing(planned: PlannedTable, utterances: Utterances) -> Pairing:
    """Raises `InputError` if no way matches, or if two do equally well and differ."""
    errors: list[InputError] = []
    champion, rival = None, None
    for pairing in _pairings(planned, utterances, errors):
        # Where the usual ids fail, only the text can vouch for another way.
        if errors and not pairing.likeness.own > max(ALIKE, pairing.likeness.chance):
            continue
        if pairing.keys and pairing.strength == Strength.ROW_NUMBER and not pairing.likeness.is_alike:
            continue
        if champion is None:
            champion = pairing
        elif (lead := _lead(champion, pairing)) is None:
            is_sharper = champion.keys and pairing.keys and _repeats(champion.keys) and not _repeats(pairing.keys)
            champion = pairing if is_sharper and pairing.strength >= champion.strength else champion
        elif lead > _CLEAR_LEAD or (lead > -_CLEAR_LEAD and pairing.strength > champion.strength):
            champion, rival = pairing, None
        elif lead > -_CLEAR_LEAD and pairing.strength == champion.strength != Strength.NAMED:
            rival = pairing
        if champion.is_trusted and champion.likeness.is_alike and not (champion.keys and _repeats(champion.keys)):
            break
    if champion is None:
        raise errors[0] if errors else InputError.at(planned.table.name, None, "no column matches the references' ids")
    if rival:
        cause = f"its rows can be matched to the references {champion} or {rival}, and the text does not tell which"
        raise InputError.at(planned.table.name, None, cause, "give --id-column or --match order")
    return champion


def _repeats(keys: Keys) -> bool:
    return len(set(keys.known)) < len(keys.known)


def check_against_references(pairing: Pairing) -> None:
    """Refuses outputs that were evidently made for other references, unless the user said how they are matched."""
    planned, likeness, references = pairing.planned, pairing.likeness, pairing.utterances.first.table.name
    if planned.plan.is_chosen("match") or any(planned.plan.columns[each].is_chosen for each in planned.plan.id_columns):
        return
    option = f"--match {'id' if pairing.keys else 'order'} scores them all the same"
    if not pairing.is_trusted and _are_displaced(pairing):
        cause = f"matched {pairing}, its outputs belong to other rows of {references}; give both files the same ids"
        raise InputError.at(planned.table.name, None, cause, option)
    # Outputs in another script resemble nothing, and may still be an arm's honest answers.
    if likeness.is_unrelated and (not pairing.is_trusted or likeness.chance > 0.01):
        cause = (
            f"matched {pairing}, its outputs are unlike the references in {references}, as another test set's would be"
        )
        raise InputError.at(planned.table.name, None, cause, option)


def _are_displaced(pairing: Pairing) -> bool:
    """Whether a good part of the outputs are unlike their own references, and much like others."""
    cells, rows = pairing.evidence[1], pairing.rows
    strange = [
        output
        for row, ref in zip(rows, pairing.references(rows), strict=True)
        if len(output := letters(cells[row])) >= _LETTERS_TO_BE_RECOGNIZED and resemblance(ref, cells[row]) < ALIKE
    ]
    strange = list(dict.fromkeys(strange))
    if len(strange) < max(2, len(rows) / 5) or len(pairing.utterances.ids) > _SEARCHED_REFERENCES:
        return False
    known = [ngrams(letters(text), 4) for text in pairing.utterances.texts]
    tried = [ngrams(output, 4) for output in spread(strange, 6)]
    return fmean(any(dice(own, other) > 0.6 for other in known) for own in tried) > 0.6

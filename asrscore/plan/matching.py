"""The way to match a table's rows to a set's utterances: the one under which its text resembles the references."""

from functools import cache
from statistics import fmean

from asrscore.errors import InputError
from asrscore.plan.ids import UNMATCHED
from asrscore.plan.keys import Strength
from asrscore.plan.model import PlannedTable
from asrscore.plan.pairings import Pairing, possible_pairings
from asrscore.plan.resemblance import ALIKE, dice, letters, ngrams, resemblance, spread
from asrscore.plan.utterances import Utterances

# Lost lines shift the rows after them. Rows in a wholly other order are found as unrelated.
_FARTHEST_SHIFT = 3_000
_LETTERS_TO_BE_RECOGNIZED = 10
_CLEAR_LEAD = 0.03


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
    cells = max(champion, challenger, key=lambda pairing: pairing.likeness.own).evidence.cells

    def mean_resemblance(pairing: Pairing) -> float:
        pairs = zip(pairing.references(rows), rows, strict=True)
        return fmean(resemblance(ref, cells[row]) if ref else 0 for ref, row in pairs)

    before, after = mean_resemblance(champion), mean_resemblance(challenger)
    return after - before if max(before, after) >= ALIKE * 0.8 else 0.0


def _is_credible(pairing: Pairing, *, have_ids_failed: bool) -> bool:
    """Only the text can vouch for row numbers, or for any way at all where the usual ids fail."""
    if have_ids_failed and pairing.likeness.own <= max(ALIKE, pairing.likeness.chance):
        return False
    return not pairing.keys or pairing.strength != Strength.ROW_NUMBER or pairing.likeness.is_alike


def _contest(champion: Pairing, rival: Pairing | None, challenger: Pairing) -> tuple[Pairing, Pairing | None]:
    """The best way so far, and any that does as well and gives other scores. Names decide where the text does not."""
    lead = _lead(champion, challenger)
    if lead is None:
        is_sharper = champion.has_repeated_keys and challenger.keys and not challenger.has_repeated_keys
        if is_sharper and challenger.strength >= champion.strength:
            return challenger, rival
        return champion, rival
    if lead > _CLEAR_LEAD or (lead > -_CLEAR_LEAD and challenger.strength > champion.strength):
        return challenger, None
    if lead > -_CLEAR_LEAD and challenger.strength == champion.strength != Strength.NAMED:
        return champion, challenger
    return champion, rival


def best_pairing(planned: PlannedTable, utterances: Utterances) -> Pairing:
    """The pairing under which the table's text is most like the references.

    Each possible one challenges the best so far. Where two match a row differently, the text decides, and failing
    that the columns' names. So ids that merely number the rows of a shuffled file lose to its audio paths.
    Raises `InputError` if no way matches, or if two do equally well and differ.
    """
    errors: list[InputError] = []
    champion, rival = None, None
    for found in possible_pairings(planned, utterances):
        if isinstance(found, InputError):
            errors.append(found)
        elif _is_credible(found, have_ids_failed=bool(errors)):
            champion, rival = _contest(champion, rival, found) if champion else (found, None)
            if champion.is_trusted and champion.likeness.is_alike and not champion.has_repeated_keys:
                break
    if champion is None:
        raise errors[0] if errors else InputError.at(planned.table.name, None, "no column matches the references' ids")
    if rival:
        cause = f"its rows can be matched to the references {champion} or {rival}, and the text does not tell which"
        raise InputError.at(planned.table.name, None, cause, "give --id-column or --match order")
    return champion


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
    cells, rows, texts = pairing.evidence.cells, pairing.rows, pairing.utterances.texts
    strange = {
        output: pairing.positions[row]
        for row, ref in zip(rows, pairing.references(rows), strict=True)
        if len(output := letters(cells[row])) >= _LETTERS_TO_BE_RECOGNIZED and resemblance(ref, cells[row]) < ALIKE
    }
    if len(strange) < max(2, len(rows) / 5):
        return False
    ngrams_at = cache(lambda at: ngrams(letters(texts[at]), 4))

    def has_a_reference_nearby(output: str) -> bool:
        own, at = ngrams(output, 4), strange[output]
        nearby = range(max(at - _FARTHEST_SHIFT, 0), min(at + _FARTHEST_SHIFT, len(texts)))
        return any(dice(own, ngrams_at(other)) > 0.6 for other in nearby)

    return fmean(map(has_a_reference_nearby, spread(list(strange), 6))) > 0.6

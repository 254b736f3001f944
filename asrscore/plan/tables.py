"""The plans of tables that are read together: which hold references, and which set each belongs to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import PurePosixPath

from asrscore.errors import InputError, NoOutputsError, NoReferencesError, quoted, root_causes
from asrscore.plan import (
    claims,
    column_contents,
    column_names,
    naming,
    neighbours,
    other_columns,
    placing,
    set_names,
    side_tables,
    strays,
    texts,
)
from asrscore.plan.claims import Claim
from asrscore.plan.hints import Hint
from asrscore.plan.model import WITHOUT_A_SET, PlannedTable
from asrscore.plan.pairings import Pairing
from asrscore.plan.utterances import Utterances
from asrscore.read.table import Format


@dataclass(frozen=True)
class Planning:
    """`tables` are in the order given. Each has a whole plan, or else a problem."""

    tables: Sequence[PlannedTable]
    # Those that have outputs, by name.
    sets: dict[str, Utterances]

    @property
    def problems(self) -> list[InputError]:
        """What stands in the way of scoring. A further set with no outputs does not."""
        causes = root_causes(each.problem for each in self.tables if each.problem)
        return [error for error in causes if not (self.sets and isinstance(error, NoOutputsError))]


def plan_tables(tables: Sequence[PlannedTable]) -> Planning:
    """Each table with a plan that follows what the user chose for it. Every problem is found in one pass."""
    tables = [replace(each, number=number) for number, each in enumerate(tables)]
    tables = [strays.without_stray_files(each, [other for other in tables if other is not each]) for each in tables]
    tables = neighbours.fitted([_guarded(side_tables.recognized, each) for each in tables])
    tables = [_guarded(column_names.by_names, column_names.with_own_columns(each)) for each in tables]
    tables = set_names.with_shared_outputs(set_names.with_sets_by_name(tables), naming.told_apart)
    sorter = _Sorter(tables)
    results = {each.number: sorter.place(each) for each in sorted(tables, key=sorter.order)}
    naming.name_sets(sorter.sets)
    for utterances in sorter.sets:
        named = naming.with_arm_names(utterances.tables, utterances.name if len(sorter.sets) > 1 else "")
        utterances.tables = [_guarded(partial(texts.with_structure, utterances=utterances), each) for each in named]
        results |= {each.number: each for each in utterances.tables}
    results |= sorter.withdrawn
    used = [each for each in results.values() if each.plan.hyp_columns and not each.problem]
    sets = {each.name: each for each in sorter.sets if _can_be_scored(each)}
    for utterances in sets.values():
        utterances.tables = [each for each in utterances.tables if not each.problem]
    final = []
    for given in tables:
        result = results[given.number]
        if result.problem and not sorter.claim(given):
            result = strays.skipped_if_stray(replace(given, problem=result.problem), used)
        final.append(_waiting_if_alone(result, sets))
    return Planning(final, sets)


def _guarded(step: Callable[[PlannedTable], PlannedTable], planned: PlannedTable) -> PlannedTable:
    if planned.problem:
        return planned
    try:
        return step(planned)
    except InputError as error:
        return replace(planned, problem=error)


def _can_be_scored(utterances: Utterances) -> bool:
    are_references_whole = not any(each.problem for each in utterances.tables if each.plan.ref_column)
    return are_references_whole and any(each.plan.hyp_columns and not each.problem for each in utterances.tables)


def _waiting_if_alone(planned: PlannedTable, sets: dict[str, Utterances]) -> PlannedTable:
    """With a problem, if its set cannot be scored."""
    plan = planned.plan
    if planned.problem or plan.value("test_set") in sets or plan.value("role") in WITHOUT_A_SET:
        return planned
    if not plan.ref_column or plan.hyp_columns:
        return replace(planned, problem=NoReferencesError.at(planned.table.name, None, "it waits for the other files"))
    option = "add a file of outputs"
    if others := plan.having("metadata", "ignored"):
        option += f", or name one of {quoted(others, 12)} with --hyp-column"
    cause = "it holds references, but there are no outputs to score"
    return replace(planned, problem=NoOutputsError.at(planned.table.name, None, cause, option))


class _Sorter:
    """Sorts tables into `sets`. References that match no set so far begin a new one."""

    def __init__(self, tables: Sequence[PlannedTable]) -> None:
        self._tables, self._claims = tables, claims.claims_of(tables)
        self.sets: list[Utterances] = []
        # Tables that were taken as references until another had as good a claim, by number.
        self.withdrawn: dict[int, PlannedTable] = {}
        # The strongest claim of a table that could not be used.
        self._failed_claim = Claim.NONE

    def claim(self, planned: PlannedTable) -> Claim:
        return self._claims[planned.number]

    def order(self, planned: PlannedTable) -> tuple[int, ...]:
        """The key by which tables are sorted to be placed: references, then other texts, and metadata last."""
        claim, plan = self.claim(planned), planned.plan
        if claim and planned.is_settled:
            # The table that began a set was matched to no other.
            return 0, bool(plan.match)
        if claim:
            # A column of references counts as no more than a name, so those that stand alone precede those beside
            # outputs.
            strength = min(claim, Claim.NAME)
            return 1, claim != Claim.CHOSEN, -strength, bool(plan.hyp_columns), -claim, not planned.is_first
        if plan.hyp_columns or (not plan.role and column_names.text_column(planned)):
            return (2,)
        return 3, not planned.is_optional

    def place(self, planned: PlannedTable) -> PlannedTable:
        result = _guarded(self._placed, planned)
        if result.problem:
            self._failed_claim = max(self._failed_claim, self.claim(planned))
        return result

    def _placed(self, planned: PlannedTable) -> PlannedTable:
        if planned.plan.value("role") in WITHOUT_A_SET:
            return other_columns.with_other_roles(planned)
        if planned.is_settled:
            return self._placed_as_settled(planned)
        if self.claim(planned):
            return self._placed_claimant(planned, self.claim(planned))
        if not self.sets:
            raise self._without_references(planned)
        return self._placed_beside_references(planned)

    def _without_references(self, planned: PlannedTable) -> InputError:
        if self._failed_claim or any(each.problem and not each.is_optional for each in self._tables):
            return NoReferencesError.at(planned.table.name, None, "it waits for the references")
        return claims.no_references(planned, [each for each in self._tables if not each.problem])

    def _placed_as_settled(self, planned: PlannedTable) -> PlannedTable:
        name = planned.plan.value("test_set")
        if utterances := next((each for each in self.sets if each.name == name), None):
            return utterances.place(planned)
        if not planned.plan.ref_column:
            raise NoReferencesError.at(planned.table.name, None, "it waits for the references")
        self.sets.append(Utterances(name))
        return self.sets[-1].place(planned)

    def _possible_sets(self, planned: PlannedTable) -> list[Utterances]:
        """The one that the user chose, or else all: the nearest first, by the folders that they share with it."""
        if chosen := planned.plan.value("test_set"):
            return [each for each in self.sets if (each.name or each.first.table.stem) == chosen]
        own = PurePosixPath(planned.table.name).parents

        def distance(utterances: Utterances) -> int:
            theirs = PurePosixPath(utterances.first.table.name).parents
            return next((steps for steps, folder in enumerate(own) if folder in theirs), len(own))

        return sorted(self.sets, key=distance)

    def _placed_claimant(self, given: PlannedTable, claim: Claim) -> PlannedTable:
        """Place a table that may hold references: as more of a set's, as outputs after all, or in a new set."""
        others = (each.plan for each in self._tables if each is not given)
        arms_are_elsewhere = any(plan.arm_columns and plan.value("role") != "facts" for plan in others)
        planned = placing.as_references(
            given, given.plan.role or claims.REASONS[claim], arms_are_elsewhere=arms_are_elsewhere
        )
        is_certain = claim >= Claim.COLUMN or bool(planned.plan.hyp_columns)
        for utterances in self._possible_sets(planned):
            pairing = placing.in_same_set(planned, utterances)
            if pairing and (is_certain or _is_a_copy(pairing, claim)):
                return placing.placed(pairing.planned, utterances, pairing.positions)
            if pairing or (claim < Claim.LIKELY_NAME and not is_certain):
                self._check_for_tie(given, utterances)
                return self._placed_beside_references(given)
            # LibriSpeech has a file of references for each chapter.
            if planned.plan.test_set or planned.table.format == utterances.first.table.format == Format.LIBRISPEECH:
                return placing.placed(planned, utterances)
        if claim < min(self._failed_claim, Claim.NAME):
            raise self._without_references(planned)
        utterances = Utterances(planned.plan.value("test_set"))
        planned = placing.placed(planned, utterances)
        self.sets.append(utterances)
        return planned

    def _check_for_tie(self, planned: PlannedTable, utterances: Utterances) -> None:
        """If the set's references have no better claim than this table, withdraw the set and ask the user."""
        first = self._tables[utterances.first.number]
        if self.claim(first) == self.claim(planned) and not first.is_first and not first.is_settled:
            error = claims.which_references([first, planned])
            self.withdrawn[first.number] = replace(first, problem=error)
            self.sets.remove(utterances)
            raise error

    def _placed_beside_references(self, planned: PlannedTable) -> PlannedTable:
        if sets := self._possible_sets(planned):
            is_named = claims.hint(planned, self._tables) < Hint.LIKELY_OUTPUTS
            return placing.beside_references(planned, sets, is_named_as_outputs=is_named)
        known = quoted((each.name or each.first.table.stem for each in self.sets), 12)
        cause = f"there is no set {planned.plan.value('test_set')!r}; the sets are {known}"
        raise InputError.at(planned.table.name, None, cause)


def _is_a_copy(pairing: Pairing, claim: Claim) -> bool:
    """Whether a file with a name for references repeats those of a set, or is a later version, and so is no arm."""
    planned, first = pairing.planned, pairing.utterances.first
    if planned.addition > first.addition and (claim == Claim.NAME or planned.table.stem == first.table.stem):
        return True
    is_named = claim == Claim.NAME or (claim == Claim.LIKELY_NAME and bool(first.plan.hyp_columns))
    return is_named and pairing.likeness.own >= column_contents.SAME

"""The plans of tables that are read together."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from asrscore.errors import InputError, quoted
from asrscore.plan import columns, neighbours
from asrscore.plan.model import CHOSEN, Decision, Plan, PlannedTable
from asrscore.read.table import Table

_LONGER_NAMES: dict[str, Callable[[PurePosixPath], str]] = {
    "it is the file's stem": lambda path: path.stem,
    "it is the folder of a file whose name is not unique": lambda path: path.parent.name,
    "it is the name of a file whose stem is not unique": lambda path: path.name,
    "it is the path of a file whose name is not unique": str,
}


def plan_by_names(
    tables: Sequence[Table], chosen: Sequence[Plan], *, references_known: bool = False
) -> list[PlannedTable]:
    """A first guess, which cannot fail. The first text that is not plainly an output is the reference."""
    references_known |= any(plan.role and plan.role.value == "references" for plan in chosen)
    planned = []
    for table, plan in zip(tables, chosen, strict=True):
        planned.append(columns.by_names(table, plan, references_known=references_known))
        references_known |= planned[-1].plan.ref_column is not None
    return planned


def plan_tables(
    tables: Sequence[Table], chosen: Sequence[Plan], settled: Sequence[Plan | None] = ()
) -> list[PlannedTable]:
    """Each table with a whole plan, which follows what the user chose for it.

    A table that has a `settled` plan keeps it, so that adding a file never changes how an earlier one is read.
    """
    settled = settled or [None] * len(tables)
    fitted = neighbours.fitted(tables, [plan is not None for plan in settled])
    planned = {
        at: PlannedTable(table, plan)
        for at, (table, plan) in enumerate(zip(fitted, settled, strict=True))
        if plan and table.shape == tables[at].shape
    }
    new = [at for at in range(len(tables)) if at not in planned]
    guesses = plan_by_names(
        [fitted[at] for at in new],
        [chosen[at] for at in new],
        references_known=any(own.plan.ref_column for own in planned.values()),
    )
    planned |= zip(new, guesses, strict=True)
    in_order = [planned[at] for at in range(len(tables))]
    finished = _with_distinct_arms([columns.completed(_checked(planned[at], chosen[at], in_order)) for at in new])
    planned |= zip(new, finished, strict=True)
    return [planned[at] for at in range(len(tables))]


def _checked(own: PlannedTable, chosen: Plan, everything: Sequence[PlannedTable]) -> PlannedTable:
    """With the outputs that only the contents show."""
    references = own if own.plan.ref_column else next((each for each in everything if each.plan.ref_column), None)
    if references is None:
        first = everything[0].table
        option = f"add a file of references, or name one of {quoted(first.columns, 12)} with --ref-column"
        raise InputError.at(first.name, None, "no column holds references", option)
    is_metadata = chosen.role and chosen.role.value == "metadata"
    has_chosen_outputs = any(role.value == "output" for role in columns.chosen_columns(own.table, chosen).values())
    # Beside results that name their arms, a manifest's other columns are metadata whatever they hold.
    rivals = everything if own.plan.ref_column else [own]
    if is_metadata or has_chosen_outputs or any(each.plan.arm_column and each.plan.hyp_columns for each in rivals):
        return own
    texts = references.table.columns[str(references.plan.ref_column)]
    return columns.by_contents(own, dict(zip(references.ids(), texts, strict=True)))


def _with_distinct_arms(planned: list[PlannedTable]) -> list[PlannedTable]:
    """A file of one arm names it. Files with one stem are told apart by their folders, or else by their suffixes."""
    arms = {
        own: own.plan.arm or Decision(own.table.stem, "it is the name of the file or folder")
        for own in planned
        if len(own.plan.hyp_columns) == 1 and not own.plan.arm_column
    }
    guessed = [own for own, arm in arms.items() if arm.why != CHOSEN]
    for why, longer_name in _LONGER_NAMES.items():
        uses = Counter(arms[own].value for own in guessed)
        for own in guessed:
            if uses[arms[own].value] > 1 and (name := longer_name(PurePosixPath(own.table.name))):
                arms[own] = Decision(name, why)
    return [replace(own, plan=replace(own.plan, arm=arms.get(own))) for own in planned]

"""A long table in which the references are the rows of one "arm"."""

from dataclasses import replace

from asrscore.errors import quoted
from asrscore.plan.hints import Hint, hint_of, names_only_references
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.table import Table


def as_column(table: Table) -> Table:
    """With each row's reference beside it, as in any other long table. Other tables are returned as they are."""
    arm, key, text = (names.find(table.columns, each) for each in (names.ARM, names.ID + names.AUDIO, names.TEXT))
    if not (arm and key and text) or names.find(table.columns, names.REF + names.HYP):
        return table
    arms = labels(table.columns[arm])
    distinct = set(arms)
    named = [each for each in distinct if hint_of(each) == Hint.REFERENCES and names_only_references(each)]
    if len(named) != 1 or len(distinct) == 1:
        return table
    ids, texts = labels(table.columns[key]), table.columns[text]
    references = {ids[row]: texts[row] for row, own in enumerate(arms) if own == named[0]}
    outputs = [row for row, own in enumerate(arms) if own != named[0]]
    if len(references) < len(table) - len(outputs):
        raise table.error(0, f"an id has several rows of {named[0]!r}")
    if unanswered := references.keys() - {ids[row] for row in outputs}:
        raise table.error(ids.index(min(unanswered)), f"no arm has a row for {quoted(sorted(unanswered))}")
    kept = table.taking(outputs)
    columns = kept.columns | {"reference": [references.get(ids[row]) for row in outputs]}
    return replace(kept, columns=columns).noting(f"the rows of {named[0]!r} are the references")

"""Joining planned tables into a corpus."""

from collections.abc import Sequence
from typing import Any

from asrscore.corpus.model import Corpus
from asrscore.corpus.outputs import RunRows, gather
from asrscore.corpus.references import References
from asrscore.errors import InputError, NoOutputsError, quoted
from asrscore.plan import PlannedTable
from asrscore.plan.columns import LIKE_THE_REFERENCES, UNLIKE_THE_REFERENCES
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.lists import parse_terms
from asrscore.read.transcript import Transcripts


def _terms(cell: Any) -> tuple[str, ...]:
    if isinstance(cell, list):
        return tuple(filter(None, labels(cell)))
    return parse_terms(labels([cell])[0].strip("[]").replace('"', "").replace("', '", ",").strip("'"))


def _audio(references: References) -> list[str]:
    for name in (*names.AUDIO, *names.RECORDING):
        if column := names.find(references.fields, (name,)):
            return labels([cell.get("path") if isinstance(cell, dict) else cell for cell in references.column(column)])
    return []


def _notices(planned: PlannedTable) -> list[str]:
    """What the reader had to say, and the roles that only a column's contents decided."""
    notices = list(planned.table.notices)
    for why, role in ((LIKE_THE_REFERENCES, "outputs"), (UNLIKE_THE_REFERENCES, "metadata")):
        if columns := [column for column, decision in planned.plan.columns.items() if decision.why == why]:
            notices.append(f"{planned.table.name}: read {quoted(columns, 40)} as {role}, since {why}")
    return notices


def _no_outputs(references: PlannedTable) -> InputError:
    option = "add a file of outputs"
    if references.other_columns:
        option += f", or name one of {quoted(references.other_columns, 12)} with --hyp-column"
    return NoOutputsError.at(
        references.table.name, None, "it holds references, but there are no outputs to score", option
    )


def join(tables: Sequence[PlannedTable]) -> Corpus:
    with_references = [planned for planned in tables if planned.plan.ref_column]
    if not with_references:
        raise InputError.at(tables[0].table.name, None, "no column holds references", "add a file of references")
    references = References(with_references[0])
    positions = {planned: references.add(planned) for planned in with_references}
    audio = _audio(references)
    runs: dict[str, RunRows] = {}
    notices = [notice for planned in tables for notice in _notices(planned)]
    for planned in tables:
        if planned.plan.hyp_columns:
            own_positions = positions.get(planned) or references.positions(planned)
            notices += gather(planned, own_positions, runs, len(references.ids))
        elif not planned.plan.ref_column:
            references.join_metadata(planned)
    if not runs:
        raise _no_outputs(with_references[0])
    columns = {name: references.column(name) for name in references.fields}
    terms = columns.pop(names.find(columns, ("terms",)) or "", None)
    # Only files named on this machine may point at audio on it.
    on_disk = all(planned.table.folders for planned in with_references)
    roots = with_references[0].table.folders if on_disk else ()
    return Corpus(
        name=with_references[0].table.stem,
        ids=tuple(references.ids),
        references=Transcripts.of(references.cells),
        runs=tuple(rows.run(arm, references.ids) for arm, rows in runs.items()),
        meta={
            name: labels(cells) for name, cells in columns.items() if not {list, dict, bytes} & set(map(type, cells))
        },
        terms=tuple(map(_terms, terms or ())),
        audio=audio,
        audio_roots=tuple(root.resolve() for root in roots),
        notices=(*notices, *references.notices),
        inputs={planned.table.name: planned.table.digest() for planned in tables},
    )

"""Joining one set's planned tables into a corpus."""

from dataclasses import replace
from typing import Any

from asrscore.corpus.audit import grouped
from asrscore.corpus.model import Corpus, arms_of
from asrscore.corpus.outputs import RunRows, gather
from asrscore.corpus.references import References
from asrscore.errors import InputError, NoOutputsError, quoted
from asrscore.plan import PlannedTable, Planning, account
from asrscore.plan.model import SIDE_TABLES, WITHOUT_A_SET
from asrscore.plan.side_tables import facts_in, terms_in
from asrscore.read import names
from asrscore.read.cells import labels
from asrscore.read.lists import split_terms
from asrscore.read.table import Notice
from asrscore.read.transcript import Transcripts


def _terms(cell: Any) -> tuple[str, ...]:
    """An utterance's key terms, from a list, a list that was saved as text, or a text with separators."""
    if isinstance(cell, list):
        return tuple(filter(None, labels(cell)))
    return split_terms(labels([cell])[0].strip("[]").replace('"', "").replace("', '", ",").strip("'"))


def _audio(references: References) -> list[str]:
    """What names each utterance's audio file, if anything but its id does."""
    field = references.audio_field or names.find(references.fields, names.RECORDING)
    return labels(references.column(field)) if field else []


def _parts(with_references: list[PlannedTable], utterances: int) -> list[str]:
    """Each utterance's own set, where several sets were loaded as one. Otherwise empty."""
    if not any(planned.plan.part for planned in with_references):
        return []
    parts = [""] * utterances
    for planned in reversed(with_references):
        for at in planned.positions:
            parts[at] = planned.plan.value("part") or planned.table.stem
    return parts


def chosen_set(sets: list[str], name: str) -> str:
    """The set of that name or, with no name, the only set. Raises `InputError` if there is no such one."""
    if name in sets:
        return name
    if name:
        raise InputError(f"there is no set {name!r}; the sets are {quoted(sets, 20)}")
    if len(sets) == 1:
        return sets[0]
    raise InputError(f"there are {len(sets):,} test sets ({quoted(sets, 20)})", "pick one with --set")


def _notices(planning: Planning, own: list[PlannedTable]) -> list[Notice]:
    """What to tell of a set's `own` tables and of those in no set, starting with which holds the references."""
    first = own[0]
    notices = [Notice(first.table.name, f"it holds the references, since {first.plan.role and first.plan.role.why}")]
    numbers = {each.number for each in own}
    for planned in planning.tables:
        if planned.number in numbers or planned.plan.value("role") in WITHOUT_A_SET:
            notices += account.notices(planned)
        elif isinstance(planned.problem, NoOutputsError):
            notices.append(Notice(planned.table.name, "it holds the references of another set, which has no outputs"))
    return notices


def join(planning: Planning, set_name: str = "") -> Corpus:
    """The corpus of that set, or of the only one. Raises `InputError` with every problem that planning found."""
    if planning.problems:
        raise InputError.of_all(planning.problems)
    utterances = planning.sets[chosen_set(list(planning.sets), set_name)]
    tables, references = utterances.tables, References.of(utterances.ids)
    with_references = [planned for planned in tables if planned.plan.ref_column]
    for planned in with_references:
        references.add(planned)
    runs: dict[str, RunRows] = {}
    notices = _notices(planning, tables)
    for planned in sorted(tables, key=lambda planned: planned.number):
        if planned.plan.hyp_columns:
            notices += gather(planned, runs, len(references.ids))
        if planned.plan.value("role") == "outputs":
            references.add_fields(planned)
        elif planned.plan.value("role") == "metadata":
            references.add_metadata(planned)
    columns = {name: references.column(name) for name in references.fields}
    terms = columns.pop(names.find(columns, ("terms",)) or "", None)
    # Only files named on this machine may point at audio on it.
    on_disk = all(planned.table.folders for planned in with_references)
    roots = with_references[0].table.folders if on_disk else ()
    in_use = [*tables, *(each for each in planning.tables if each.plan.value("role") in SIDE_TABLES)]
    return Corpus(
        name=utterances.name,
        ids=tuple(references.ids),
        references=Transcripts.of(references.cells),
        runs=tuple(rows.run(arm, references.ids) for arm, rows in runs.items()),
        meta={
            name: labels(cells) for name, cells in columns.items() if not {list, dict, bytes} & set(map(type, cells))
        },
        terms=tuple(map(_terms, terms or ())),
        audio=_audio(references),
        audio_roots=tuple(root.resolve() for root in roots),
        ids_are_files=tables[0].table.shape == "files",
        notices=tuple(grouped([*notices, *references.notices])),
        inputs={each.table.name: each.table.digest() for each in sorted(in_use, key=lambda each: each.number)},
        parts=_parts(with_references, len(references.ids)),
        listed_terms=terms_in(planning.tables),
        facts=facts_in(planning.tables),
    )


def join_all(planning: Planning) -> list[Corpus]:
    """The corpus of each set."""
    # With no set, joining says what is wrong.
    corpora = [join(planning, name) for name in planning.sets or [""]]
    all_arms = tuple(arms_of(corpora))
    return [replace(corpus, all_arms=all_arms) for corpus in corpora]

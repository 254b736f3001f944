"""Splitting the sets that were loaded into further sets, by a field."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from asrscore import limits
from asrscore.corpus.model import Corpus
from asrscore.errors import InputError, quoted, unused_name
from asrscore.plan.naming import AVERAGE
from asrscore.read import names

_BLANK = "(blank)"


def _part(corpus: Corpus, name: str, positions: Sequence[int]) -> Corpus:
    """An arm with no row among these utterances lacks the set."""

    def own[Item](column: Sequence[Item]) -> tuple[Item, ...]:
        return tuple(column[at] for at in positions) if column else ()

    runs = (run.taking(positions, own(corpus.ids)) for run in corpus.runs)
    return replace(
        corpus,
        name=name,
        ids=own(corpus.ids),
        references=corpus.references.taking(positions),
        runs=tuple(run for run in runs if run.status.any()),
        meta={field: own(values) for field, values in corpus.meta.items()},
        terms=own(corpus.terms),
        audio=own(corpus.audio),
        all_arms=corpus.all_arms or corpus.arms,
        part_of=corpus.name,
    )


def _positions_by_value(corpus: Corpus, field: str) -> dict[str, list[int]]:
    positions = defaultdict(list)
    if own := names.find(corpus.meta, [names.canonical(field)]):
        for at, value in enumerate(corpus.meta[own]):
            positions[value or _BLANK].append(at)
    return positions


def split(corpora: Sequence[Corpus], field: str) -> list[Corpus]:
    """A set for each value of the field. Of several sets, one that lacks the field or has one value stays whole."""
    if field == "auto":
        return list(corpora)
    by_value = [_positions_by_value(corpus, field) for corpus in corpora]
    if not any(by_value):
        known = quoted(dict.fromkeys(name for corpus in corpora for name in corpus.meta), 20)
        raise InputError(f"there is no field {field[:80]!r} to split into sets by; the fields are {known or 'none'}")
    if (count := sum(map(len, by_value))) > limits.SETS:
        raise InputError(f"the field {field!r} would make {count:,} sets, which is over the limit of {limits.SETS:,}")
    parts: list[Corpus] = []
    without_outputs = []
    for corpus, positions in zip(corpora, by_value, strict=True):
        if len(corpora) > 1 and len(positions) < 2:
            parts.append(corpus)
            continue
        for value, own in positions.items():
            name = f"{corpus.name}/{value}" if len(corpora) > 1 else value
            part = _part(corpus, unused_name(name, [AVERAGE, *(each.name for each in parts)]), own)
            if part.runs:
                parts.append(part)
            else:
                without_outputs.append(f"left out the set {name!r}, for which no arm has a row")
    return [replace(part, notices=(*part.notices, *without_outputs)) if without_outputs else part for part in parts]

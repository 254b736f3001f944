"""Splitting what was loaded as one set into several: by its files of references, and by a field."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from asrscore import limits
from asrscore.corpus.model import Corpus
from asrscore.errors import InputError, quoted, unused_name
from asrscore.plan.naming import AVERAGE
from asrscore.read import names

_BLANK = "(blank)"


def _part(corpus: Corpus, name: str, positions: Sequence[int]) -> Corpus:
    """These utterances as a set of their own, without the arms that have no row among them."""

    def own[Item](column: Sequence[Item]) -> tuple[Item, ...]:
        return tuple(column[at] for at in positions) if column else ()

    def renumbered[Item](by_position: Mapping[int, Item]) -> dict[int, Item]:
        return {new: by_position[at] for new, at in enumerate(positions) if at in by_position} if by_position else {}

    ids = own(corpus.ids)
    runs = (run.taking(positions, ids) for run in corpus.runs)
    part = replace(
        corpus,
        name=name,
        ids=ids,
        references=corpus.as_loaded.references.taking(positions),
        runs=tuple(run for run in runs if run.status.any()),
        meta={field: own(values) for field, values in corpus.meta.items()},
        terms=own(corpus.terms),
        audio=own(corpus.audio),
        all_arms=corpus.all_arms or corpus.arms,
        parts=(),
        part_of=corpus.part_of or corpus.name,
        reviews={},
        corrections={},
        unreviewed=None,
    )
    if not corpus.unreviewed:
        return part
    return replace(
        part,
        references=corpus.references.taking(positions),
        reviews=renumbered(corpus.reviews),
        corrections=renumbered(corpus.corrections),
        unreviewed=part,
    )


def _parts(corpus: Corpus, values: Sequence[str], prefix: str = "") -> list[Corpus]:
    """A set for each of the utterances' values."""
    positions = defaultdict(list)
    for at, value in enumerate(values):
        positions[prefix + (value or _BLANK)].append(at)
    parts = [_part(corpus, unused_name(name, [AVERAGE]), own) for name, own in positions.items()]
    left_out = [f"left out the set {part.name!r}, for which no arm has a row" for part in parts if not part.runs]
    return [replace(part, notices=(*part.notices, *left_out)) for part in parts if part.runs]


def _values(corpus: Corpus, field: str) -> Sequence[str]:
    own = names.find(corpus.meta, [names.canonical(field)])
    return corpus.meta[own] if own else ()


def split(corpora: Sequence[Corpus], field: str) -> list[Corpus]:
    """A set for each value of the field. Of several sets, one that lacks the field or has one value stays whole."""
    sets = []
    for corpus in corpora:
        sets += _parts(corpus, corpus.parts) if corpus.parts else [corpus]
    if field == "auto":
        return sets
    counts = [len(set(_values(corpus, field))) for corpus in sets]
    if not any(counts):
        known = quoted(dict.fromkeys(name for corpus in sets for name in corpus.meta), 20)
        raise InputError(f"there is no field {field[:80]!r} to split into sets by; the fields are {known or 'none'}")
    if sum(counts) > limits.SETS:
        raise InputError(f"the field {field!r} would make {sum(counts):,} sets, over the limit of {limits.SETS:,}")
    if len(sets) == 1:
        return _parts(sets[0], _values(sets[0], field))
    by_field = []
    for corpus, count in zip(sets, counts, strict=True):
        by_field += _parts(corpus, _values(corpus, field), f"{corpus.name}/") if count > 1 else [corpus]
    return by_field

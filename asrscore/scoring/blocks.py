"""The groups of utterances whose errors are correlated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from asrscore.corpus import Corpus
from asrscore.errors import InputError, quoted
from asrscore.read import names
from asrscore.stats.spread import MIN_BLOCKS, Indexes

UTTERANCE, ID_PREFIX = "utterance", "id prefix"

_SEPARATOR = re.compile(r"[-_/@]")
_MAX_PREFIX_PARTS = 8


@dataclass(frozen=True, eq=False)
class Blocks:
    name: str
    labels: Sequence[str]
    index: Indexes

    @classmethod
    def of(cls, name: str, labels: Sequence[str]) -> "Blocks":
        """An utterance with no label is a block of its own."""
        numbers: dict[str | int, int] = {}
        return cls(
            name,
            labels,
            np.array([numbers.setdefault(label or at, len(numbers)) for at, label in enumerate(labels)], dtype=np.intp),
        )


def _id_prefixes(ids: Sequence[str]) -> list[str] | None:
    """The shortest prefix that makes enough groups, or else any groups, of two utterances or more on average."""
    parts = [_SEPARATOR.split(utterance, _MAX_PREFIX_PARTS)[:-1] for utterance in ids]
    few = None
    for length in range(1, min(map(len, parts)) + 1):
        prefixes = ["-".join(own[:length]) for own in parts]
        groups = len(set(prefixes))
        if groups > len(ids) / 2:
            break
        if groups >= MIN_BLOCKS:
            return prefixes
        few = few or (prefixes if groups > 1 else None)
    return few


def blocks_of(corpus: Corpus, choice: str) -> Blocks:
    if choice == "auto":
        filled = [name for name, values in corpus.meta.items() if any(values)]
        if field := names.find(filled, names.SPEAKER + names.RECORDING):
            return Blocks.of(field, corpus.meta[field])
        if prefixes := _id_prefixes(corpus.ids):
            return Blocks.of(ID_PREFIX, prefixes)
    elif choice != UTTERANCE:
        if not (field := names.find(corpus.meta, [names.canonical(choice)])):
            raise InputError(
                f"there is no field {choice!r} to resample by; choose from {quoted([UTTERANCE, *corpus.meta], 20)}"
            )
        return Blocks.of(field, corpus.meta[field])
    return Blocks(UTTERANCE, corpus.ids, np.arange(len(corpus.ids)))

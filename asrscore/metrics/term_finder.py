"""Where key terms occur in scored tokens."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import numpy as np

from asrscore.align import AlignedRun

# The groups of the terms that were listed without one, and of those that come with a reference's row.
LISTED, IN_ROWS = "listed", "rows"


class Term(NamedTuple):
    """`text` is as the user typed it."""

    text: str
    group: str


# Terms with their tokens.
Phrases = Iterable[tuple[Term, Sequence[str]]]
# What a language's tokens are compared by.
_Key = Callable[[str], str]


@dataclass
class _Trie:
    """`terms` end here, by group."""

    terms: dict[str, Term] = field(default_factory=dict)
    further: dict[str, _Trie] = field(default_factory=dict)

    def add(self, term: Term, keys: Iterable[str]) -> Term:
        """Returns the term that stands for it: of a group's terms that are scored alike, the first."""
        node = self
        for key in keys:
            node = node.further.setdefault(key, _Trie())
        return term if node is self else node.terms.setdefault(term.group, term)

    def starting(self, keys: Sequence[str], start: int) -> Iterator[tuple[Term, range]]:
        node, stop = self, start
        while stop < len(keys) and keys[stop] in node.further:
            node, stop = node.further[keys[stop]], stop + 1
            yield from ((term, range(start, stop)) for term in node.terms.values())


_NONE = _Trie()


class TermFinder:
    """The user's list, tokenized for each language, applies everywhere. A row's own terms apply to that row."""

    def __init__(
        self,
        languages: Sequence[str],
        keys: Mapping[str, _Key],
        listed: Mapping[str, Phrases],
        own: Mapping[int, Phrases],
    ) -> None:
        self._languages, self._keys = languages, {language: cache(key) for language, key in keys.items()}
        self._listed = {language: _Trie() for language in listed}
        self._own = {at: _Trie() for at in own}
        found = [
            self._listed[language].add(term, map(self._keys[language], tokens))
            for language, phrases in listed.items()
            for term, tokens in phrases
        ]
        # Rows may spell one term in several ways, and the first stands for all.
        of_all_rows = _Trie()
        for at, phrases in own.items():
            for term, tokens in phrases:
                phrase = list(map(self._keys[languages[at]], tokens))
                found.append(self._own[at].add(of_all_rows.add(term, phrase), phrase))
        # Both have the terms that were listed without a group first, and those of rows last.
        self.terms = sorted(dict.fromkeys(found), key=lambda term: term.group != LISTED)
        self.groups = list(dict.fromkeys(term.group for term in self.terms))

    def __bool__(self) -> bool:
        return bool(self.terms)

    def candidates(self, run: AlignedRun) -> list[int]:
        """The utterances in which a term may have been said or written."""
        found = np.zeros(len(run.refs), dtype=bool)
        for language, terms in self._listed.items():
            for side in (run.refs, run.hyps):
                found |= side.holding_any(terms.further, self._keys[language])
        found[list(self._own)] = True
        return list(found.nonzero()[0].tolist())

    def occurrences(self, utterance: int, tokens: Sequence[str]) -> Iterator[tuple[Term, range]]:
        """Each term that occurs in these tokens of an utterance, with its place among them."""
        language = self._languages[utterance]
        tries = (self._listed.get(language, _NONE), self._own.get(utterance, _NONE))
        tries_in_use = [trie for trie in tries if trie.further]
        keys = list(map(self._keys[language], tokens)) if tries_in_use else []
        for trie in tries_in_use:
            for start, key in enumerate(keys):
                if key in trie.further:
                    yield from trie.starting(keys, start)

    def positions(self, utterance: int, tokens: Sequence[str], group: str = "") -> set[int]:
        """The positions in `tokens` that are part of a term: of one group's or, given "", of any."""
        return {at for term, span in self.occurrences(utterance, tokens) if group in ("", term.group) for at in span}

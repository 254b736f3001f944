"""Where key terms occur in scored tokens."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache

import numpy as np

from asrscore.align import AlignedRun

_Phrases = Iterable[Sequence[str]]
# What a language's tokens are compared by.
_Key = Callable[[str], str]


@dataclass
class _Trie:
    """`term` is the one that ends here."""

    term: str | None = None
    further: dict[str, _Trie] = field(default_factory=dict)

    @classmethod
    def of(cls, terms: _Phrases, key: _Key) -> _Trie:
        root = cls()
        for tokens in filter(None, terms):
            node = root
            for token in tokens:
                node = node.further.setdefault(key(token), cls())
            node.term = node.term or " ".join(tokens)
        return root

    def starting(self, keys: Sequence[str], start: int) -> Iterator[tuple[int, str]]:
        """The terms that start there, each after where it stops."""
        node, stop = self, start
        while stop < len(keys) and keys[stop] in node.further:
            node, stop = node.further[keys[stop]], stop + 1
            if node.term:
                yield stop, node.term


_NONE = _Trie()


class TermFinder:
    """The user's list, tokenized for each language, applies everywhere. A row's own terms apply to that row."""

    def __init__(
        self,
        languages: Sequence[str],
        keys: Mapping[str, _Key],
        listed: Mapping[str, _Phrases],
        own: Mapping[int, _Phrases],
    ) -> None:
        self._languages, self._keys = languages, {language: cache(key) for language, key in keys.items()}
        self._listed = {language: _Trie.of(terms, self._keys[language]) for language, terms in listed.items()}
        self._own = {at: _Trie.of(terms, self._keys[languages[at]]) for at, terms in own.items()}

    def __bool__(self) -> bool:
        return bool(self._listed or self._own)

    def candidates(self, run: AlignedRun) -> list[int]:
        """The utterances in which a term may have been said or written."""
        found = np.zeros(len(run.refs), dtype=bool)
        for language, terms in self._listed.items():
            for side in (run.refs, run.hyps):
                found |= side.holding_any(terms.further, self._keys[language])
        found[list(self._own)] = True
        return list(found.nonzero()[0].tolist())

    def occurrences(self, utterance: int, tokens: Sequence[str]) -> Iterator[tuple[str, range]]:
        language = self._languages[utterance]
        listed, own = self._listed.get(language, _NONE), self._own.get(utterance, _NONE)
        if listed is own:
            return
        keys = list(map(self._keys[language], tokens))
        for start, key in enumerate(keys):
            if key in listed.further or key in own.further:
                by_stop = dict(own.starting(keys, start)) | dict(listed.starting(keys, start))
                yield from ((by_stop[stop], range(start, stop)) for stop in sorted(by_stop, reverse=True))

    def positions(self, utterance: int, tokens: Sequence[str]) -> set[int]:
        return {at for _, span in self.occurrences(utterance, tokens) for at in span}

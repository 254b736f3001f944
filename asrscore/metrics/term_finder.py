"""Where key terms occur in scored tokens."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from asrscore.align import AlignedRun

_Phrases = Iterable[Sequence[str]]
# Each term's tokens, by its first token, longest first.
_Index = dict[str, list[list[str]]]


def _index(terms: _Phrases) -> _Index:
    index = defaultdict(list)
    for tokens in sorted(dict.fromkeys(tuple(term) for term in terms if term), key=len, reverse=True):
        index[tokens[0]].append(list(tokens))
    return dict(index)


class TermFinder:
    """The user's list, tokenized for each language, applies everywhere. A row's own terms apply to that row."""

    def __init__(self, languages: Sequence[str], listed: Mapping[str, _Phrases], own: Mapping[int, _Phrases]) -> None:
        self._languages = languages
        self._listed = {language: _index(terms) for language, terms in listed.items()}
        self._own = {at: _index(terms) for at, terms in own.items()}

    def __bool__(self) -> bool:
        return bool(self._listed or self._own)

    def candidates(self, run: AlignedRun) -> list[int]:
        """The utterances in which a term may have been said or written."""
        first_tokens = {token for index in self._listed.values() for token in index}
        found = run.refs.holding_any(first_tokens) | run.hyps.holding_any(first_tokens)
        found[list(self._own)] = True
        return list(found.nonzero()[0].tolist())

    def occurrences(self, utterance: int, tokens: Sequence[str]) -> Iterator[tuple[str, range]]:
        listed, own = self._listed.get(self._languages[utterance], {}), self._own.get(utterance, {})
        if listed.keys().isdisjoint(tokens) and own.keys().isdisjoint(tokens):
            return
        for start, token in enumerate(tokens):
            if token in listed or token in own:
                fitting = (
                    term
                    for term in listed.get(token, []) + own.get(token, [])
                    if tokens[start : start + len(term)] == term
                )
                yield from {" ".join(term): range(start, start + len(term)) for term in fitting}.items()

    def positions(self, utterance: int, tokens: Sequence[str]) -> set[int]:
        return {at for _, span in self.occurrences(utterance, tokens) for at in span}

"""The user's own groups of words and phrases that count as the same."""

from collections.abc import Iterable

from asrscore.normalize.tokens import Tokens


class Equivalents:
    """Rewrites each tokenized phrase as the first of its group. Groups that share a phrase are one group."""

    def __init__(self, groups: Iterable[Tokens]) -> None:
        self._canonical: dict[tuple[str, ...], tuple[str, ...]] = {}
        for group in groups:
            phrases = [tuple(phrase) for phrase in group if phrase]
            known = [self._canonical[phrase] for phrase in phrases if phrase in self._canonical]
            if known:
                phrases += [phrase for phrase, first in self._canonical.items() if first in known]
            self._canonical.update(dict.fromkeys(phrases, (known or phrases or [()])[0]))
        self._first_words = {phrase[0] for phrase in self._canonical}
        self._lengths = sorted({len(phrase) for phrase in self._canonical}, reverse=True)

    def __call__(self, tokens: Tokens) -> Tokens:
        rows = tokens.holding_any(self._first_words).nonzero()[0].tolist()
        return tokens.replacing({at: self._rewrite(tokens[at]) for at in rows}, tokens.vocabulary)

    def _rewrite(self, tokens: list[str]) -> list[str]:
        rewritten: list[str] = []
        at = 0
        while at < len(tokens):
            phrase: tuple[str, ...] = (tokens[at],)
            if tokens[at] in self._first_words:
                longest_first = (tuple(tokens[at : at + length]) for length in self._lengths)
                phrase = next(filter(self._canonical.__contains__, longest_first), phrase)
            rewritten += self._canonical.get(phrase, phrase)
            at += len(phrase)
        return rewritten

"""The user's own groups of words and phrases that count as the same."""

from collections.abc import Callable, Iterable
from functools import cache

from asrscore.normalize.tokens import Tokens

_Phrase = tuple[str, ...]


class Equivalents:
    """Rewrites each tokenized phrase as the first of its group. Groups that share a phrase are one group."""

    def __init__(self, groups: Iterable[Tokens], key: Callable[[str], str]) -> None:
        self._key = cache(key)
        # By the keys of its tokens.
        self._canonical: dict[_Phrase, _Phrase] = {}
        for group in groups:
            written = [tuple(phrase) for phrase in group if phrase]
            if not written:
                continue
            phrases = [tuple(map(key, phrase)) for phrase in written]
            known = [self._canonical[phrase] for phrase in phrases if phrase in self._canonical]
            if known:
                phrases += [phrase for phrase, first in self._canonical.items() if first in known]
            self._canonical.update(dict.fromkeys(phrases, (known or written)[0]))
        self._first_keys = {phrase[0] for phrase in self._canonical}
        self._lengths = sorted({len(phrase) for phrase in self._canonical}, reverse=True)

    def __call__(self, tokens: Tokens) -> Tokens:
        rows = tokens.holding_any(self._first_keys, self._key).nonzero()[0].tolist()
        return tokens.replacing({at: self._rewrite(tokens[at]) for at in rows}, tokens.vocabulary)

    def _rewrite(self, tokens: list[str]) -> list[str]:
        keys = tuple(map(self._key, tokens))
        rewritten: list[str] = []
        at = 0
        while at < len(tokens):
            longest_first = (keys[at : at + length] for length in self._lengths if keys[at] in self._first_keys)
            phrase = next(filter(self._canonical.__contains__, longest_first), ())
            rewritten += self._canonical[phrase] if phrase else [tokens[at]]
            at += len(phrase) or 1
        return rewritten

"""A corpus's texts to tokens, each by the rules of its utterance's language."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import chain

import numpy as np

from asrscore import limits
from asrscore.align.alike import Leniency
from asrscore.align.forgiving import Forgiver
from asrscore.corpus import Corpus
from asrscore.errors import InputError
from asrscore.normalize import Tokenizer, merges_compounds
from asrscore.normalize.language import languages_of
from asrscore.normalize.language_tags import UNKNOWN, language_of_tag
from asrscore.normalize.piecewise import UnreadableTextError
from asrscore.normalize.tokens import Tokens, Vocabulary
from asrscore.read import names
from asrscore.settings import Settings

# Up to a million characters, and on to a space if one is near.
_PART = re.compile(r".{1,1000000}\S{0,100}", re.DOTALL)


def languages_of_corpus(corpus: Corpus, choice: str) -> tuple[str, ...]:
    if choice != "auto":
        return (language_of_tag(choice) or UNKNOWN,) * len(corpus.ids)
    field = names.find(corpus.meta, names.LANGUAGE)
    return tuple(languages_of(corpus.refs, corpus.meta[field] if field else [""] * len(corpus.ids)))


class Tokenizers:
    """A tokenizer and a forgiver per language, with one vocabulary. They learn as they go, so they serve one thread."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._vocabulary = Vocabulary()
        self._by_language: dict[str, Tokenizer] = {}
        self._forgivers: dict[str, Forgiver | None] = {}

    def __getitem__(self, language: str) -> Tokenizer:
        if language not in self._by_language:
            settings = self._settings
            self._by_language[language] = Tokenizer(
                settings.normalizer,
                settings.annotations,
                language,
                settings.unit,
                settings.equivalents,
                self._vocabulary,
            )
        return self._by_language[language]

    def forgiver(self, language: str) -> Forgiver | None:
        """The language's forgiver, or None where the settings forgive nothing."""
        if language not in self._forgivers:
            settings, reader = self._settings, self[language].reader
            merges = merges_compounds(settings.merge_compounds, settings.normalizer)
            self._forgivers[language] = Forgiver(Leniency(reader, merges)) if reader or merges else None
        return self._forgivers[language]

    def words(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        return self._by_own_language(Tokenizer.words, texts, languages)

    def as_written(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        return self._by_own_language(Tokenizer.as_written, texts, languages)

    def _by_own_language(
        self, tokenize: Callable[[Tokenizer, Sequence[str]], Tokens], texts: Sequence[str], languages: Sequence[str]
    ) -> Tokens:
        if len(set(languages)) == 1:
            return tokenize(self[languages[0]], texts)
        positions = defaultdict(list)
        for at, language in enumerate(languages):
            positions[language].append(at)
        parts = [tokenize(self[language], [texts[at] for at in own]) for language, own in positions.items()]
        return Tokens.stacked(parts, self._vocabulary).take(
            np.argsort(list(chain(*positions.values()))).astype(np.intp)
        )

    def in_units(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        """Each text's tokens in the unit that is counted, which `words` gives only where that is the word."""
        words = self.words(texts, languages)
        return self[languages[0]].in_units(words) if languages else words

    def _within_limit(
        self, owner: str, ids: Sequence[str], texts: Sequence[str], languages: Sequence[str]
    ) -> tuple[Tokens, dict[int, int]]:
        """Each text's words up to the limit, and how many tokens those that are longer have beyond it."""
        long = {at: text for at, text in enumerate(texts) if len(text) > limits.TRANSCRIPT_TOKENS}
        short = list(texts)
        for at in long:
            short[at] = ""
        try:
            words = self.words(short, languages)
            cut = {at: self._cut(text, self[languages[at]]) for at, text in long.items()}
        except UnreadableTextError as error:
            found = (each for each, text in zip(ids, texts, strict=True) if error.piece.lower() in text.lower())
            raise InputError(f"{owner}, utterance {next(found, '?')!r}: {error}") from error
        words = words.replacing({at: kept for at, (kept, _) in cut.items()}, self._vocabulary)
        return words, {at: beyond for at, (_, beyond) in cut.items() if beyond}

    def _cut(self, text: str, tokenizer: Tokenizer) -> tuple[list[str], int]:
        """The words up to the limit, and how many tokens lie beyond it.

        It reads a part at a time, so that a runaway output is never in memory as tokens.
        """
        kept: list[str] = []
        counted = beyond = 0
        for part in _PART.finditer(text):
            words = tokenizer.words([part[0]])[0]
            sizes = [len(tokenizer.characters(word)) if self._settings.unit == "char" else 1 for word in words]
            ends = counted + np.cumsum(sizes, dtype=np.intp)
            fitting = int(np.searchsorted(ends, limits.TRANSCRIPT_TOKENS, side="right"))
            kept += words[:fitting]
            counted, beyond = counted + sum(sizes), beyond + sum(sizes[fitting:])
        return kept, beyond

    def of_outputs(
        self, arm: str, ids: Sequence[str], texts: Sequence[str], languages: Sequence[str]
    ) -> tuple[Tokens, dict[int, int]]:
        return self._within_limit(f"arm {arm!r}", ids, texts, languages)

    def of_references(self, ids: Sequence[str], texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        words, overflow = self._within_limit("the references", ids, texts, languages)
        if overflow:
            raise InputError(
                f"the references, utterance {ids[min(overflow)]!r}: the transcript is over the limit of "
                f"{limits.TRANSCRIPT_TOKENS:,} tokens; split it into segments"
            )
        return words

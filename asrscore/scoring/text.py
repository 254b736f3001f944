"""A corpus's texts to tokens, each by the rules of its utterance's language."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import chain

import numpy as np

from asrscore import limits
from asrscore.corpus import Corpus
from asrscore.errors import InputError
from asrscore.normalize import Tokenizer
from asrscore.normalize.language import UNKNOWN, language_of_tag, languages_of
from asrscore.normalize.piecewise import UnreadableTextError
from asrscore.normalize.tokens import Tokens, Vocabulary
from asrscore.read import names
from asrscore.settings import Settings


def languages_of_corpus(corpus: Corpus, choice: str) -> tuple[str, ...]:
    if choice != "auto":
        return (language_of_tag(choice) or UNKNOWN,) * len(corpus.ids)
    field = names.find(corpus.meta, names.LANGUAGE)
    return tuple(languages_of(corpus.refs, corpus.meta[field] if field else [""] * len(corpus.ids)))


class Tokenizers:
    """A tokenizer per language, all with one vocabulary. They learn as they go, so each serves one thread."""

    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._vocabulary = Vocabulary()
        self._by_language: dict[str, Tokenizer] = {}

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

    def each(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        if len(set(languages)) == 1:
            return self[languages[0]](texts)
        positions = defaultdict(list)
        for at, language in enumerate(languages):
            positions[language].append(at)
        parts = [self[language]([texts[at] for at in own]) for language, own in positions.items()]
        return Tokens.stacked(parts, self._vocabulary).take(np.argsort(list(chain(*positions.values()))))

    def checked(self, owner: str, ids: Sequence[str], texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        """As `each`, with errors that name the utterance."""
        limit = limits.TRANSCRIPT_TOKENS
        # A text far beyond the limit is refused before any work is spent on it.
        if max(map(len, texts), default=0) > limit:
            for utterance, text in zip(ids, texts, strict=True):
                if len(text) > 100 * limit or len(text.split(maxsplit=2 * limit)) > 2 * limit:
                    raise _too_long(owner, utterance)
        try:
            tokens = self.each(texts, languages)
        except UnreadableTextError as error:
            found = (
                utterance for utterance, text in zip(ids, texts, strict=True) if error.piece.lower() in text.lower()
            )
            raise InputError(f"{owner}, utterance {next(found, '?')!r}: {error}") from error
        if tokens.lengths.max(initial=0) > limit:
            raise _too_long(owner, ids[int(tokens.lengths.argmax())])
        return tokens


def _too_long(owner: str, utterance: str) -> InputError:
    return InputError(
        f"{owner}, utterance {utterance!r}: the transcript is over the limit of {limits.TRANSCRIPT_TOKENS:,} tokens; "
        "split it into segments"
    )

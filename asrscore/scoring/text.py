"""A corpus's texts to tokens, each by the rules of its utterance's language."""

from collections import defaultdict
from collections.abc import Callable, Sequence

from asrscore import limits
from asrscore.corpus import Corpus
from asrscore.errors import InputError
from asrscore.normalize import Tokenizer
from asrscore.normalize.language import UNKNOWN, language_of_tag, languages_of
from asrscore.normalize.piecewise import UnreadableTextError
from asrscore.read import names
from asrscore.settings import Settings


def languages(corpus: Corpus, settings: Settings) -> Sequence[str]:
    if settings.language != "auto":
        return [language_of_tag(settings.language) or UNKNOWN] * len(corpus.ids)
    field = names.find(corpus.meta, names.LANGUAGE)
    return languages_of(corpus.refs, corpus.meta[field] if field else [""] * len(corpus.ids))


class Tokenizers:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._by_language: dict[str, Tokenizer] = {}

    def __getitem__(self, language: str) -> Callable[[Sequence[str]], list[str]]:
        if language not in self._by_language:
            settings = self._settings
            self._by_language[language] = Tokenizer(
                settings.normalizer, settings.annotations, language, settings.unit, settings.equivalents
            )
        return self._by_language[language]

    def each(self, texts: Sequence[str], languages: Sequence[str]) -> list[str]:
        if len(set(languages)) == 1:
            return self[languages[0]](texts)
        positions = defaultdict(list)
        for at, language in enumerate(languages):
            positions[language].append(at)
        tokenized = [""] * len(texts)
        for language, own in positions.items():
            for at, tokens in zip(own, self[language]([texts[at] for at in own]), strict=True):
                tokenized[at] = tokens
        return tokenized

    def checked(self, owner: str, ids: Sequence[str], texts: Sequence[str], languages: Sequence[str]) -> list[str]:
        """As `each`, with errors that name the utterance."""
        _check_lengths(owner, ids, texts, allowance=2)
        try:
            tokenized = self.each(texts, languages)
        except UnreadableTextError as error:
            found = (
                utterance for utterance, text in zip(ids, texts, strict=True) if error.piece.lower() in text.lower()
            )
            raise InputError(f"{owner}, utterance {next(found, '?')!r}: {error}") from error
        _check_lengths(owner, ids, tokenized)
        return tokenized


def _check_lengths(owner: str, ids: Sequence[str], texts: Sequence[str], allowance: int = 1) -> None:
    limit = limits.TRANSCRIPT_TOKENS
    if max(map(len, texts), default=0) > limit:
        for utterance, text in zip(ids, texts, strict=True):
            if len(text) > 100 * limit or len(text.split(maxsplit=allowance * limit)) > allowance * limit:
                raise InputError(
                    f"{owner}, utterance {utterance!r}: the transcript is over the limit of {limit:,} tokens; "
                    "split it into segments"
                )

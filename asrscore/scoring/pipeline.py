"""The steps of scoring, lent to the metrics that need tokens of their own."""

import threading
from collections.abc import Sequence

from asrscore.align import AlignedRun
from asrscore.align.origins import Tokenize
from asrscore.corpus import Corpus
from asrscore.normalize.tokens import Tokens
from asrscore.scoring.aligning import Aligner
from asrscore.scoring.text import Tokenizers
from asrscore.settings import Settings


class Pipeline:
    """All arms of a set share one, since its tokenizers learn as they go."""

    def __init__(self, settings: Settings) -> None:
        self.unit = settings.unit
        self._settings, self._tokenizers, self._lock = settings, Tokenizers(settings), threading.Lock()
        self._words: dict[tuple[str, bool], dict[str, Sequence[str]]] = {}

    def tokens(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        with self._lock:
            return self._tokenizers.in_units(texts, languages)

    def as_written(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        with self._lock:
            return self._tokenizers.as_written(texts, languages)

    def each_word(self, language: str, *, as_written: bool = False) -> Tokenize:
        """`tokens`, or else `as_written`, for single words of one language. Each word is tokenized only once."""
        tokenize = self.as_written if as_written else self.tokens
        known = self._words.setdefault((language, as_written), {})

        def tokens_of(words: Sequence[str]) -> list[Sequence[str]]:
            if new := [word for word in dict.fromkeys(words) if word not in known]:
                known.update(zip(new, tokenize(new, [language] * len(new)), strict=True))
            return [known[word] for word in words]

        return tokens_of

    def aligned(self, refs: Sequence[str], hyps: Sequence[str], languages: Sequence[str]) -> AlignedRun:
        corpus = Corpus.of("pairs", [""] * len(refs), refs, {"": hyps})
        aligner = Aligner(corpus, self._settings, languages, self._tokenizers)
        with self._lock:
            return aligner.aligned(corpus.runs[0], aligner.references())

"""The steps of scoring, lent to the metrics that need tokens of their own."""

import threading
from collections.abc import Callable, Sequence

from asrscore.align import AlignedRun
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

    def tokens(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        with self._lock:
            return self._tokenizers.each(texts, languages)

    def as_written(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens:
        with self._lock:
            return self._tokenizers.as_written(texts, languages)

    def tokenizer(self, language: str, *, as_written: bool = False) -> Callable[[Sequence[str]], Tokens]:
        """`tokens`, or else `as_written`, for texts in one language."""
        tokenize = self.as_written if as_written else self.tokens
        return lambda texts: tokenize(texts, [language] * len(texts))

    def aligned(self, refs: Sequence[str], hyps: Sequence[str], languages: Sequence[str]) -> AlignedRun:
        corpus = Corpus.of("pairs", [""] * len(refs), refs, {"": hyps})
        aligner = Aligner(corpus, self._settings, languages, self._tokenizers)
        with self._lock:
            return aligner.aligned(corpus.runs[0], aligner.references())

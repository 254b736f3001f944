"""A run aligned on its words as they were written, for the metrics of punctuation and case."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asrscore.align import AlignedRun
from asrscore.align.steps import Steps
from asrscore.metrics.metric import Evidence
from asrscore.normalize.tokens import Tokens, Vocabulary
from asrscore.normalize.written import MARKS

# A mark's number is its place here, and 0 is none.
MARK_OF = ("", *MARKS)
Marks = NDArray[np.uint8]

# A runaway output is not read to its end.
_MOST_LETTERS = 1_000_000


@dataclass(frozen=True, eq=False)
class Side:
    """Words in their own case, and the mark after each. Of several marks between two words, the strongest counts."""

    words: Tokens
    marks: Marks

    @classmethod
    def of(cls, texts: Sequence[str | None], run: Evidence) -> Side:
        pieces = run.pipeline.as_written([(text or "")[:_MOST_LETTERS] for text in texts], run.languages)
        vocabulary = pieces.vocabulary
        numbers = np.array([MARK_OF.index(word) if word in MARKS else 0 for word in vocabulary.words], dtype=np.uint8)
        mark_of_piece = numbers[pieces.ids]
        is_word = mark_of_piece == 0
        words_before = np.concatenate([[0], np.cumsum(is_word)])
        words = Tokens(vocabulary, pieces.ids[is_word], words_before[pieces.starts])
        follows_word = ~is_word & (words_before[:-1] > np.repeat(words.starts[:-1], pieces.lengths))
        marks = np.zeros(len(words.ids), dtype=np.uint8)
        np.maximum.at(marks, words_before[:-1][follows_word] - 1, mark_of_piece[follows_word])
        # At the end of a text, the dot of an abbreviation ends the sentence too.
        lasts = words.starts[1:][words.lengths > 0] - 1
        ends_with_dot = lasts[words.flags(lambda word: word.endswith("."))[lasts] & (marks[lasts] == 0)]
        marks[ends_with_dot] = MARK_OF.index(".")
        return cls(words, marks)


def without_dots(word: str) -> str:
    return word.replace(".", "")


def _folded(word: str) -> list[str]:
    """Turkish has two letters i, with a capital each."""
    return [without_dots(word).replace("İ", "i").lower().replace("ı", "i")]


def _references(run: Evidence) -> Side:
    return Side.of(run.references.texts, run)


@dataclass(frozen=True, eq=False)
class WrittenRun:
    """Words match whatever their case."""

    refs: Side
    hyps: Side
    steps: Steps

    @classmethod
    def of(cls, run: Evidence) -> WrittenRun:
        refs, hyps, vocabulary = run.once_for_set(_references), Side.of(run.outputs.texts, run), Vocabulary()
        said, heard = (side.words.rewriting(_folded, vocabulary) for side in (refs, hyps))
        return cls(refs, hyps, Steps.of(AlignedRun.of(said, heard, run.words.answered)))

"""A run aligned on its words as they were written, for the metrics of punctuation and case."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from asrscore.align import AlignedRun
from asrscore.align.run import Mask
from asrscore.align.steps import Steps
from asrscore.metrics.metric import Evidence
from asrscore.normalize.tokens import Tokens, Vocabulary
from asrscore.normalize.written import DROPPED, MARKS

# A mark's number is its place here, and 0 is none.
MARK_OF = ("", *MARKS)
COMMA, PERIOD = MARK_OF.index(","), MARK_OF.index(".")
Marks = NDArray[np.uint8]

# A runaway output is not read to its end.
_MOST_LETTERS = 1_000_000


@dataclass(frozen=True, eq=False)
class Side:
    """Words in their own case, each with the mark after it. Of several marks between two words, the strongest counts.

    A mark is in doubt, and not in `marks`, if it may belong to something else: the comma of "I, um, think" or the dot
    of "p.m. Then". So is the capital of a word that only a filler keeps from starting its sentence.
    """

    words: Tokens
    marks: Marks
    doubtful_marks: Marks
    follows_filler: Mask

    @classmethod
    def of(cls, texts: Sequence[str | None], run: Evidence) -> Side:
        pieces = run.pipeline.as_written([(text or "")[:_MOST_LETTERS] for text in texts], run.languages)
        vocabulary, is_filler = pieces.vocabulary, pieces.flags(DROPPED.__eq__)
        numbers = np.array([MARK_OF.index(word) if word in MARKS else 0 for word in vocabulary.words], dtype=np.uint8)
        is_word = (numbers[pieces.ids] == 0) & ~is_filler
        words_before = np.cumulative_sum(is_word, dtype=np.intp, include_initial=True)
        words = Tokens(vocabulary, pieces.ids[is_word], words_before[pieces.starts])
        next_word = words_before[:-1]
        follows_word = ~is_word & (next_word > np.repeat(words.starts[:-1], pieces.lengths))
        precedes_word = next_word < np.repeat(words.starts[1:], pieces.lengths)

        marks, doubtful = np.zeros((2, len(words.ids)), dtype=np.uint8)
        np.maximum.at(marks, next_word[follows_word] - 1, numbers[pieces.ids[follows_word]])
        doubtful[words.flags(lambda word: word.endswith("."))] = PERIOD
        before_filler = next_word[is_filler & follows_word] - 1
        beside_filler = before_filler[marks[before_filler] == COMMA]
        marks[beside_filler], doubtful[beside_filler] = 0, COMMA
        # At the end of a text, the dot of an abbreviation ends the sentence too.
        lasts = words.starts[1:][words.lengths > 0] - 1
        marks[lasts[(doubtful[lasts] == PERIOD) & (marks[lasts] == 0)]] = PERIOD
        follows_filler = np.zeros(len(words.ids), dtype=bool)
        follows_filler[next_word[is_filler & precedes_word]] = True
        return cls(words, marks, doubtful, follows_filler)

    @property
    def starts_sentence(self) -> Mask:
        found = np.roll(self.marks > COMMA, 1)
        found[self.words.starts[:-1][self.words.lengths > 0]] = True
        return found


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

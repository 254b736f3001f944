"""A text cut into its written words, each with the tokens that it gave."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, islice

import numpy as np
import regex

from asrscore import limits
from asrscore.align.origins import SENTENCE_END, WRITTEN_WORD, Tokenize, origins
from asrscore.normalize.tokens import Indexes

_CLOSING_MARKS = regex.compile(r"[\p{P}--[\p{Ps}\p{Pi}¿¡]]+", regex.V1)
# Without the spaces and punctuation around it. A sign such as % is spoken, and so is the apostrophe of 's.
_CORE = regex.compile(r"(?s)(?:(?<=\p{L})['’])?[^\s\p{P}](?:.*[^\s\p{P}])?[%‰]?|[%‰&#@]")
_SENTENCE_MARKS = regex.compile(r"[\p{Terminal_Punctuation}\p{Pi}\p{Pf}\"…]+$")


@dataclass(frozen=True, eq=False)
class WrittenText:
    """Word `w` is `text[starts[w]:stops[w]]`, and gave `tokens[first_tokens[w]:first_tokens[w + 1]]`.

    Words that make one token together, as "twenty five" do, are one word here. A filler is a word with no token.
    """

    text: str
    tokens: Sequence[str]
    starts: Indexes
    stops: Indexes
    first_tokens: Indexes

    @classmethod
    def of(cls, text: str, tokens: Sequence[str], tokenize: Tokenize) -> WrittenText:
        """`tokens` are the whole text's, as `tokenize` gives them."""
        # A runaway output is scored only so far.
        found = list(islice(WRITTEN_WORD.finditer(text), limits.TRANSCRIPT_TOKENS + len(tokens)))
        counts, is_joined = [0] * len(found), [False] * len(found)
        for own in origins(tokens, tokenize([word[0] for word in found])) if found else ():
            counts[own.start] += 1
            if len(own) > 1:
                is_joined[own.start + 1 : own.stop] = [True] * (len(own) - 1)
        words: list[list[int]] = []
        for word, count, joined in zip(found, counts, is_joined, strict=True):
            if words and (joined or (not count and _CLOSING_MARKS.fullmatch(word[0]))):
                words[-1][1:] = word.end(), words[-1][2] + count
            else:
                words.append([word.start(), word.end(), count])
        starts, stops, sizes = np.array(words, dtype=np.intp).reshape(-1, 3).T
        return cls(text, tokens, starts, stops, np.cumulative_sum(sizes, include_initial=True))

    @classmethod
    def of_tokens(cls, tokens: Sequence[str]) -> WrittenText:
        """With each token as a word."""
        edges = np.fromiter(accumulate((len(token) + 1 for token in tokens), initial=0), dtype=np.intp)
        return cls(" ".join(tokens), tokens, edges[:-1], edges[1:] - 1, np.arange(len(edges)))

    def __len__(self) -> int:
        return len(self.starts)

    def words(self) -> list[str]:
        return [self.text[start:stop] for start, stop in zip(self.starts.tolist(), self.stops.tolist(), strict=True)]

    def span(self, words: range) -> slice:
        """The characters of these words."""
        return slice(self.starts.item(words[0]), self.stops.item(words[-1])) if words else slice(0, 0)

    def span_of(self, word: int) -> slice:
        return slice(self.starts.item(word), self.stops.item(word))

    def starts_sentence(self, word: int) -> bool:
        return not word or SENTENCE_END.search(self.text[self.span_of(word - 1)]) is not None

    def tokens_of(self, word: int) -> range:
        return range(self.first_tokens.item(word), self.first_tokens.item(word + 1))

    def word_of(self, tokens: Indexes | int) -> Indexes:
        """The word that gave each of these tokens. For the position after the last token, `len(self)`."""
        return np.searchsorted(self.first_tokens, np.asarray(tokens), side="right") - 1

    def words_in(self, characters: slice) -> range:
        """The words that overlap these characters."""
        first = np.searchsorted(self.stops, characters.start, side="right")
        return range(int(first), int(np.searchsorted(self.starts, characters.stop)))

    def token_spans(self, word: int) -> list[slice]:
        """The characters of each of a word's tokens, without the punctuation around them.

        Tokens that are not spelled out there share what lies between those that are.

        >>> text = WrittenText("I don't.", ["i", "do", "not"], np.array([0, 2]), np.array([1, 8]), np.array([0, 1, 3]))
        >>> [text.text[span] for span in text.token_spans(1)]
        ['do', "n't"]
        """
        whole, tokens = self.span_of(word), [self.tokens[at] for at in self.tokens_of(word)]
        written = self.text[whole]
        folded = written.lower() if len(written.lower()) == len(written) else written
        core = _CORE.search(written)
        start, stop = core.span() if core else (0, len(written))
        if len(tokens) == 1 and not (_SENTENCE_MARKS.search(tokens[0]) and tokens[0].lower() == folded):
            return [slice(whole.start + start, whole.start + stop)]
        spans: list[tuple[int, int] | None] = []
        done = 0
        for token in map(str.lower, tokens):
            at = folded.find(token, done)
            if at < 0:
                spans.append(None)
            else:
                done = at + len(token)
                spans.append((at, done))
        filled = (span or _between(written, spans, number) or (start, stop) for number, span in enumerate(spans))
        return [slice(whole.start + first, whole.start + last) for first, last in filled]


def _between(word: str, spans: Sequence[tuple[int, int] | None], number: int) -> tuple[int, int] | None:
    """What the nearest known spans leave between them, or else one of those."""
    before = next(filter(None, reversed(spans[:number])), None)
    after = next(filter(None, spans[number:]), None)
    gap = _CORE.search(word, before[1] if before else 0, after[0] if after else len(word))
    return gap.span() if gap else before or after

"""A token for each number, however many words it has, so that a wrong one costs the same in words as in digits."""

import re
from collections.abc import Iterator, Sequence
from enum import IntEnum
from functools import cache, cached_property

import numpy as np
import regex

from asrscore.aloud import PAUSE, RANGE, Reader
from asrscore.aloud.abbreviations import MONEY
from asrscore.aloud.digits import has_digits
from asrscore.aloud.reading import JOINER
from asrscore.normalize.tokens import Tokens
from asrscore.normalize.units import is_unspaced

_SYMBOL = regex.compile(r"[\p{Sc}%‰]|\L<money>", money=MONEY)
_THOUSANDS = re.compile(r"\d{3}(?:[.,]\d+)?")
_LEADING_GROUP = re.compile(r"[1-9]\d{0,2}")
# A number may go on after so many tokens that do not complete one, as "two" does after "and a".
_LOOKAHEAD, _UNSPACED_LOOKAHEAD = 4, 8
_MOST_TOKENS = 48


class _Kind(IntEnum):
    OTHER = 0
    # Such as "and", or a currency's sign.
    NEAR_NUMBERS = 1
    NUMBER = 2
    # A pause or a dash, which stays only between numbers.
    MARK = 3


class NumberTokens:
    """Joins the words of each number, and puts its symbol on the side where it is said. It rewrites no word.

    >>> NumberTokens(Reader("en")).rewritten(("twenty", "five", ",", "six", ",", "$", "2", "million"))
    ['twenty-five,', 'six', '2-million', '$']
    """

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self._kinds = np.zeros(0, dtype=np.uint8)
        self.rewritten = cache(self._rewritten)

    def __call__(self, tokens: Tokens) -> Tokens:
        """Every call's tokens must have the same vocabulary."""
        words = tokens.vocabulary.words
        new = np.fromiter(map(self._kind, words[len(self._kinds) :]), dtype=np.uint8)
        self._kinds = np.concatenate([self._kinds, new])
        kinds = self._kinds[tokens.ids]
        places = np.flatnonzero(kinds)
        if not len(places):
            return tokens
        # A run is neighbours within a row, none of which is `OTHER`.
        rows = np.searchsorted(tokens.starts, places, side="right")
        firsts = np.flatnonzero((np.diff(places, prepend=-2) > 1) | (np.diff(rows, prepend=0) > 0))
        lengths, strongest = np.diff(firsts, append=len(places)), np.maximum.reduceat(kinds[places], firsts)
        is_wanted = (strongest == _Kind.MARK) | ((strongest == _Kind.NUMBER) & (lengths > 1))
        runs = np.column_stack([places[firsts], places[firsts] + lengths])[is_wanted]
        ids = tokens.ids.data
        return tokens.splicing(
            runs, [self.rewritten(tuple([words[each] for each in ids[start:stop]])) for start, stop in runs.tolist()]
        )

    @cached_property
    def _unspaced_numbers(self) -> str:
        return " ".join(self._reader.lexicon.words)

    def _kind(self, token: str) -> _Kind:
        if token in (PAUSE, RANGE):
            return _Kind.MARK
        reader = self._reader
        if reader.is_number(token) or (is_unspaced(token) and reader.letters(token) in self._unspaced_numbers):
            return _Kind.NUMBER
        is_near = reader.letters(token) in reader.lexicon.words or _SYMBOL.fullmatch(token)
        return _Kind.NEAR_NUMBERS if is_near else _Kind.OTHER

    def _rewritten(self, run: Sequence[str]) -> list[str]:
        tokens = self._with_symbols_as_said(list(self._numbers(self._with_thousands(run))))
        kept: list[str] = []
        for at, token in enumerate(tokens):
            before, after = tokens[max(at - 1, 0)], tokens[min(at + 1, len(tokens) - 1)]
            if token == RANGE:
                if all(has_digits(each) or _SYMBOL.fullmatch(each) for each in (before, after)):
                    kept.append(token)
            elif token != PAUSE:
                kept.append(token)
            elif 0 < at < len(tokens) - 1 and self._pause_tells(before, after):
                kept[-1] += PAUSE
        return kept

    def _pause_tells(self, before: str, after: str) -> bool:
        """Beside digits it goes without saying, and in "two thousand, five hundred" it parts nothing."""
        first, second = self._reader.value(before), self._reader.value(after)
        return bool(first and second and not first.endswith("00")) and not (has_digits(before) or has_digits(after))

    def _with_thousands(self, run: Sequence[str]) -> list[str]:
        """With "30 000" as one token. Where a comma groups the thousands, "2 500" is two numbers."""
        tokens: list[str] = []
        may_go_on = False
        for token in run:
            is_group = token.startswith("0") or self._reader.measures.decimal_sign == ","
            if may_go_on and is_group and _THOUSANDS.fullmatch(token):
                tokens[-1] += token
                may_go_on = token.isdigit() and len(tokens[-1]) < _MOST_TOKENS
            else:
                tokens.append(token)
                may_go_on = _LEADING_GROUP.fullmatch(token) is not None
        return tokens

    def _numbers(self, tokens: Sequence[str]) -> Iterator[str]:
        start = 0
        while start < len(tokens):
            number, start = self._longest_number(tokens, start)
            yield number

    def _longest_number(self, tokens: Sequence[str], start: int) -> tuple[str, int]:
        """The number that starts there, or else that one token; and where the next starts."""
        is_spaced = not any(map(is_unspaced, tokens[start : start + 2]))
        lookahead, joiner = (_LOOKAHEAD, JOINER) if is_spaced else (_UNSPACED_LOOKAHEAD, "")
        ends = [start + 1]
        for stop in range(start + 2, min(start + _MOST_TOKENS, len(tokens)) + 1):
            are_digits = not is_spaced and has_digits(tokens[stop - 2]) and has_digits(tokens[stop - 1])
            if stop > ends[-1] + lookahead or are_digits or not {PAUSE, RANGE}.isdisjoint(tokens[stop - 2 : stop]):
                break
            if self._is_one_number(joiner.join(tokens[start:stop]), is_spaced=is_spaced):
                ends.append(stop)
        # In "one hundred and five hundred", the five is the second number's.
        scales = self._reader.lexicon.scales
        if ends[-1] < len(tokens) and tokens[ends[-1]] in scales:
            ends = [end for end in ends if tokens[end - 1] in scales] or ends
        return joiner.join(tokens[start : ends[-1]]), ends[-1]

    def _is_one_number(self, joined: str, *, is_spaced: bool) -> bool:
        if (value := self._reader.value(joined)) is None:
            return False
        # With no spaces to go by, one short word for a number may well be a part of another word.
        return is_spaced or not (len(value) == 1 or value == "10" or joined in self._reader.lexicon.scales)

    def _with_symbols_as_said(self, tokens: list[str]) -> list[str]:
        """Each moved across its number or range, if it is written on the other side."""
        is_number, comes_first = self._reader.is_number, self._reader.abbreviations.comes_first
        at = 0
        while at < len(tokens):
            symbol, step = tokens[at], 1
            if _SYMBOL.fullmatch(symbol):
                follows_number = at > 0 and is_number(tokens[at - 1])
                if follows_number and comes_first(symbol):
                    start = at - (3 if at > 2 and tokens[at - 2] == RANGE else 1)
                    tokens[start : at + 1] = [symbol, *tokens[start:at]]
                elif not follows_number and not comes_first(symbol) and any(map(has_digits, tokens[at + 1 : at + 2])):
                    is_range = tokens[at + 2 : at + 3] == [RANGE] and any(map(has_digits, tokens[at + 3 : at + 4]))
                    step = 4 if is_range else 2
                    tokens[at : at + step] = [*tokens[at + 1 : at + step], symbol]
            at += step
        return tokens

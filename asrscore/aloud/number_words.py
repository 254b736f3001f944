"""The value of a number in words.

Arithmetic on the words only proposes values. One is taken if CLDR spells it in just these letters.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal

from asrscore.aloud.lexicon import lexicon_of
from asrscore.aloud.numerals import Numerals, value_text
from asrscore.aloud.phrases import phrases_of
from asrscore.aloud.reading import JOINER
from asrscore.aloud.speller import MOST_DIGITS

# Follows the value of an ordinal.
ORDINAL = "."

_DIGITS_OR_WORDS = re.compile(r"\.?\d[\d.,']*|[^\d-]+")
_SHORTEST_CODE = 3

# What proposes values, what spells each, and the mark that follows the one that fits.
_Proposal = tuple[Callable[[Sequence[Decimal]], Iterator[str]], Callable[[str], set[str]], str]


def _total(values: Sequence[Decimal]) -> Decimal:
    """A number multiplies the smaller ones before it, if it is a hundred or more, and else is added to them."""
    terms: list[Decimal] = []
    for value in values:
        counts = []
        while terms and value >= 100 and terms[-1] < value:
            counts.append(terms.pop())
        terms.append(value * sum(counts) if counts else value)
    return sum(terms, Decimal(0))


def _whole_numbers(values: Sequence[Decimal]) -> Iterator[str]:
    """As a sum, and as the two halves of a year."""
    yield str(_total(values))
    for at in range(1, len(values)):
        if max(first := _total(values[:at]), second := _total(values[at:])) < 100:
            yield f"{first}{second:02}"


def _decimals(values: Sequence[Decimal]) -> Iterator[str]:
    """With the decimal sign at each place. After the last, it stands for "and a half"."""
    scale = values[-1] if values[-1] >= 1_000 and len(values) > 1 else Decimal(1)
    values = values[:-1] if scale > 1 else values
    for at in range(len(values), -1, -1):
        decimal = f"{_total(values[:at])}.{''.join(map(str, values[at:])) or 5}"
        yield value_text(Decimal(decimal) * scale) if scale > 1 else decimal


class NumberWords:
    def __init__(self, language: str, numerals: Numerals, letters: Callable[[str], str]) -> None:
        self._lexicon, self._repeats = lexicon_of(language), phrases_of(language).repeats
        self._numerals, self._letters = numerals, letters

    def value(self, token: str) -> str | None:
        """The value, in digits, of one word or of several that are joined. None unless they are exactly one number."""
        if not token.isalpha() and any(map(str.isdigit, token)):
            return self._with_digits(_DIGITS_OR_WORDS.findall(token))
        lexicon, words = self._lexicon, [letters for word in token.split(JOINER) if (letters := self._letters(word))]
        if not words or (len(words) == 1 and not lexicon.part_at(words[0], 0)):
            return None
        letters = "".join(words)
        # "quatre vingt" is one part, and "twenty eight hundred" holds no "eighth".
        ways = [lexicon.parts(letters), [part for word in words for part in lexicon.parts(word)]]
        values = (self._spelled_so(parts, letters) for parts in dict.fromkeys(map(tuple, ways)) if parts)
        return self._code(words if len(words) > 1 else ways[0], letters) or next(filter(None, values), None)

    def _spelled_so(self, parts: Sequence[str], letters: str) -> str | None:
        """The value that these parts suggest and that is spelled in these letters, if there is one."""
        lexicon, values = self._lexicon, [Decimal(self._lexicon.values[part]) for part in parts]
        if not letters.endswith((parts[-1], *lexicon.fraction_words)):
            return None
        proposals: list[_Proposal] = [(_whole_numbers, self._numerals.wholes, "")]
        if any(word in letters for word in lexicon.fraction_words):
            proposals.insert(0, (_decimals, self._numerals.with_fraction, ""))
        if parts[-1] in lexicon.ordinals:
            proposals.append((_whole_numbers, self._numerals.ordinals, ORDINAL))
        for propose, spell, mark in proposals:
            for value in propose(values):
                if letters in map(self._letters, spell(value)):
                    return value + mark
        return None

    def _code(self, words: Sequence[str], letters: str) -> str | None:
        """Digits that are said one by one."""
        digits, times = "", 1
        for word in words:
            if word in self._repeats and times == 1:
                times = self._repeats[word]
            elif self._lexicon.cardinals.get(word, 10) < 10:
                digits, times = digits + str(self._lexicon.cardinals[word]) * times, 1
            else:
                return None
        is_whole = times == 1 and "".join(words) == letters
        is_long = len(digits) >= _SHORTEST_CODE or not self._repeats.keys().isdisjoint(words)
        # "oh oh oh" is no number.
        return digits if is_whole and is_long and digits.strip("0") else None

    def _with_digits(self, parts: Sequence[str]) -> str | None:
        """Digits one by one, or counts of falling scales: "2.5 million", "2万5000"."""
        if all(len(part) == 1 and part.isdigit() for part in parts):
            return "".join(parts) if len(parts) >= _SHORTEST_CODE else None
        counts = [self._numerals.value(part) for part in parts[::2]]
        scales = [self._lexicon.scales.get(self._letters(part), 0) for part in parts[1::2]]
        if not scales or not all(counts) or min(scales) < 1_000 or scales != sorted(set(scales), reverse=True):
            return None
        terms = [Decimal(str(count)) * scale for count, scale in zip(counts, [*scales, 1], strict=False)]
        is_falling = all(term < scale for term, scale in zip(terms[1:], scales, strict=False))
        return value_text(sum(terms, Decimal(0))) if is_falling and len(parts[0]) <= MOST_DIGITS else None

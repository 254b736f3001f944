"""Every way to read a token aloud where it stands."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property

from asrscore.aloud.abbreviations import MONEY, Abbreviations
from asrscore.aloud.digits import DIGITS, SPOKEN, Digits, Said, as_digits, has_digits
from asrscore.aloud.lexicon import lexicon_of
from asrscore.aloud.measures import Measures
from asrscore.aloud.number_words import ORDINAL, NumberWords
from asrscore.aloud.numerals import Numerals, joined
from asrscore.aloud.phrases import alternatives, phrases_of
from asrscore.aloud.reading import JOINER, PAUSE, RANGE, Form, Reading, Reason, Split
from asrscore.aloud.speller import Speller
from asrscore.aloud.spellings import Spellings

# Without those that are words or abbreviations too, such as "vi" and "iv".
_ROMAN = {
    f"{'x' * (number // 10)}{unit}": str(number)
    for number, unit in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"] * 4)
    if len(unit) + number // 10 > 1 and number not in (4, 6, 11)
}
_ABBREVIATION, _SYMBOL = Reading("", Reason.ABBREVIATION), Reading("", Reason.NUMBER)

_Readings = tuple[Reading, ...]


def _with_next_token(readings: _Readings) -> _Readings:
    return tuple(reading._replace(tokens=2) for reading in readings)


class Reader:
    """One language's readings. It remembers the tokens that it has seen, so it lives for one scoring run.

    >>> [reading.letters for reading in Reader("de").readings(["27", "km"], 1)]
    ['km', 'kilometer', 'kilometern', 'kilometers']
    """

    def __init__(self, language: str) -> None:
        self.language, self.spellings = language, Spellings(language)
        self.phrases, self.measures = phrases_of(language), Measures(language)
        self.speller = Speller(language, self.phrases)
        self.numerals = Numerals(self.speller, self.measures, self.phrases)
        self.lexicon = lexicon_of(language)
        self._number_words = NumberWords(language, self.numerals, self.spellings.letters)
        self.abbreviations = Abbreviations(self.speller, self.measures, self.phrases)
        self._digits = Digits(self.speller, self.numerals, self.abbreviations, self.phrases)
        self.letters = cache(self.spellings.letters)
        self.value = cache(self._value)
        self.is_number, self.is_only_letters = cache(self._is_number), cache(self._is_only_letters)
        self._alone = cache(self._readings_alone)
        self._after_number = cache(self._readings_after_number)
        self._with_next = cache(self._readings_with_next)

    def _value(self, token: str) -> str | None:
        """The number that a token is, whether in digits or in words."""
        token = token.removesuffix(PAUSE)
        if not (written := DIGITS.fullmatch(token)):
            return self._number_words.value(token)
        value = self.numerals.value(written[1])
        if value and written[2].lstrip("'-.") in self.suffixes:
            return value + ORDINAL if written[2] else value
        return self._number_words.value(token)

    @cached_property
    def suffixes(self) -> set[str]:
        """What may follow digits within a token."""
        endings = (*self.speller.ordinal_endings, *alternatives(self.phrases.suffixes))
        return {"", *(unicodedata.normalize("NFKC", ending).lstrip("'-. ") for ending in endings)}

    def _is_number(self, token: str) -> bool:
        return has_digits(token) or self.value(token) is not None

    def key(self, token: str) -> str:
        """The same for a word's variant spellings, a number's forms and a unit's names."""
        return self.value(token) or self.abbreviations.short_forms.get(token) or self.letters(token) or token

    def _is_only_letters(self, token: str) -> bool:
        """Whether it is alike only to tokens that add up to its letters, or that have other readings themselves."""
        is_listed = token in self.measures.abbreviations or token in self.phrases.after_number or self._roman(token)
        is_a_part = JOINER in token or token in self.abbreviations.first_parts
        return not (is_listed or is_a_part or has_digits(token) or self.abbreviations.anywhere(token))

    def pauses_before(self, tokens: Sequence[str], at: int) -> bool:
        """Whether the writer showed that two numbers meet here."""
        before, token = tokens[at - 1], tokens[at]
        if before == RANGE or before.endswith(PAUSE):
            return True
        # A fraction goes with the whole number before it.
        return has_digits(token) and "/" not in token and self.is_number(before)

    def readings(self, tokens: Sequence[str], at: int) -> _Readings:
        """Every way to read `tokens[at]`. Its neighbours add some: "m" is "meters" only after a number."""
        token = tokens[at]
        found = self._alone(token)
        if at and (more := self._after_number(token)) and self.is_number(tokens[at - 1]):
            found += more
        if token.isdecimal() and not self.measures.months.keys().isdisjoint(tokens[max(at - 2, 0) : at + 3]):
            found += self._readings([(self.speller.ordinals(token), SPOKEN)])
        if at + 1 == len(tokens):
            return found
        if self._may_go_unsaid(tokens, at + 1):
            found += _with_next_token(found)
        goes_on = has_digits(token) or token in self.abbreviations.first_parts
        return found + self._with_next(token, tokens[at + 1]) if goes_on else found

    def _may_go_unsaid(self, tokens: Sequence[str], at: int) -> bool:
        """Whether a speaker may skip this token.

        Such are the dash of "6-6", the minutes of "22 h 00", the sign of "$5 dollars" and the first % of "10% to 15%".
        """
        token = tokens[at]
        if token in MONEY and not self.abbreviations.anywhere(token).isdisjoint(tokens[at + 1 : at + 2]):
            return True
        if (token == "%" or token in MONEY) and at + 2 < len(tokens):
            return tokens[at + 1] in (RANGE, *self.abbreviations.anywhere(RANGE)) and self.is_number(tokens[at + 2])
        return token == RANGE or (token == "00" and not self.is_number(tokens[at - 1]))

    def _readings(self, said: Iterable[Said]) -> _Readings:
        by_kind = ((sorted(set(map(self.spellings.letters, phrases)) - {""}), kind) for phrases, kind in said)
        return tuple(Reading(letters, *kind[1:]) for each, kind in by_kind for letters in each)

    def _readings_alone(self, token: str) -> _Readings:
        value = self.value(token)
        if written := DIGITS.fullmatch(token):
            return (*as_digits(token, value), *self._readings(self._digits.said(written[1], written[2], value)))
        reason = Reason.NUMBER if JOINER in token or PAUSE in token else None
        is_one_amount = value and self._is_one_amount(token, value)
        found = [
            Reading(self.letters(token) or token, reason, split=Split.WITHIN_WORDS if is_one_amount else Split.ALWAYS)
        ]
        if value and value.isdigit():
            # "twenty-one" is not "2, 1".
            split = Split.NEVER if is_one_amount else Split.ALWAYS
            found.append(Reading(value, Reason.NUMBER, split=split, only_against=Form.DIGITS))
        return (*found, *self._readings(self._in_full(token)))

    def _in_full(self, token: str) -> Iterator[Said]:
        is_word = token[0].isalpha() or token in ("&", "@")
        yield self.abbreviations.anywhere(token), _ABBREVIATION if is_word else _SYMBOL
        if roman := self._roman(token):
            yield self.speller.cardinals(roman) | self.speller.ordinals(roman), SPOKEN
        if token in ("°c", "°f"):
            # The scale is often not said, but one scale is not the other.
            yield self.abbreviations.anywhere("°"), _SYMBOL._replace(form=Form.DIGITS, only_against=Form.WORDS)

    def _is_one_amount(self, token: str, value: str) -> bool:
        """Unlike "fifteen twenty", which may be a year or two numbers."""
        digits = value.removesuffix(ORDINAL)
        return self.letters(token) in map(self.letters, self.speller.cardinals(digits) | self.speller.ordinals(digits))

    def _roman(self, token: str) -> str | None:
        """French writes the twentieth century XXe."""
        return _ROMAN.get(token.removesuffix("e") if "e" in self.suffixes else token)

    def _readings_after_number(self, token: str) -> _Readings:
        if not has_digits(token):
            return self._readings([(self.abbreviations.after_number(token), _ABBREVIATION)])
        fractions = [reading.letters for reading in self._alone(token)] if "/" in token else []
        return self._readings([(joined(self.numerals.plus_fraction, fractions), SPOKEN)])

    def _readings_with_next(self, token: str, following: str) -> _Readings:
        said = list(self._digits.said_around(self.value(token) or token, following))
        said.append((self.abbreviations.anywhere(f"{token} {following}"), _ABBREVIATION))
        if following == "°" and token.isdecimal() and "o" in self.suffixes:
            # It is typed for the º of an ordinal.
            said.append((self.speller.ordinals(token), SPOKEN))
        return _with_next_token(self._readings(said))

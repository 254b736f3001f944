"""Every way to read a token aloud where it stands."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from itertools import product
from math import prod
from typing import Any

from asrscore.aloud.abbreviations import MONEY, Abbreviations
from asrscore.aloud.lexicon import lexicon_of
from asrscore.aloud.measures import Measures
from asrscore.aloud.number_words import ORDINAL, NumberWords
from asrscore.aloud.numerals import CLOCK, Numerals, joined
from asrscore.aloud.phrases import alternatives, phrases_of
from asrscore.aloud.reading import JOINER, PAUSE, RANGE, Form, Reading, Reason, Split
from asrscore.aloud.speller import Speller
from asrscore.aloud.spellings import Spellings

_DIGITS = re.compile(r"(\.?\d(?:[\d.,':/-]*\d)?)(.*)")
_SEPARATOR = re.compile(r"[.,':/-]")
# Without those that are words or abbreviations too, such as "vi" and "iv".
_ROMAN = {
    f"{'x' * (number // 10)}{unit}": str(number)
    for number, unit in enumerate(["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"] * 4)
    if len(unit) + number // 10 > 1 and number not in (4, 6, 11)
}
# So many digits may be a telephone number, and so many make a number that is read in parts.
_CODE_DIGITS, _SPLIT_DIGITS = 5, 3
_MOST_PARTS, _MOST_READINGS = 4, 5_000

_Readings = tuple[Reading, ...]


def has_digits(token: str) -> bool:
    return _DIGITS.match(token) is not None


def _literal(digits: str) -> Reading:
    split = Split.WITHOUT_PAUSE if len(digits) >= _SPLIT_DIGITS else Split.NEVER
    if len(digits) >= _CODE_DIGITS or digits.startswith("0"):
        split = Split.ALWAYS
    return Reading(digits, Reason.NUMBER, Form.DIGITS, split)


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
        self.letters = cache(self.spellings.letters)
        self.value = cache(self._value)
        self._alone = cache(self._readings_alone)
        self._after_number = cache(self._readings_after_number)
        self._with_next = cache(self._readings_with_next)

    def _value(self, token: str) -> str | None:
        """The number that a token is, whether in digits or in words."""
        token = token.removesuffix(PAUSE)
        if not (written := _DIGITS.fullmatch(token)):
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

    def is_number(self, token: str) -> bool:
        return has_digits(token) or self.value(token) is not None

    def key(self, token: str) -> str:
        """The same for a word's variant spellings, a number's forms and a unit's names."""
        return self.value(token) or self.abbreviations.short_forms.get(token) or self.letters(token) or token

    def is_only_letters(self, token: str) -> bool:
        """Whether it is alike only to tokens that add up to its letters, or that have other readings themselves."""
        is_listed = token in self.measures.abbreviations or token in self.phrases.after_number or self._roman(token)
        return not (is_listed or has_digits(token) or self.abbreviations.anywhere(token))

    def pauses_before(self, tokens: Sequence[str], at: int) -> bool:
        """Whether the writer showed that two numbers meet here."""
        before, token = tokens[at - 1], tokens[at]
        if before == RANGE or before.endswith(PAUSE):
            return True
        # A fraction goes with the whole number before it.
        return has_digits(token) and "/" not in token and self.is_number(before)

    def readings(self, tokens: Sequence[str], at: int) -> _Readings:
        token, following = tokens[at], tokens[at + 1] if at + 1 < len(tokens) else ""
        found = self._alone(token)
        if at and (more := self._after_number(token)) and self.is_number(tokens[at - 1]):
            found += more
        if token.isdecimal() and not self.measures.months.keys().isdisjoint(tokens[max(at - 2, 0) : at + 3]):
            found += self._said(self.speller.ordinals(token))
        if following in (RANGE, "00"):
            # Nothing need be said for the dash of 6-6, or the minutes of 22 h 00.
            if following == RANGE or not self.is_number(token):
                found += tuple(reading._replace(tokens=2) for reading in found)
        elif following and has_digits(token):
            found += self._with_next(token, following)
        if (following == "%" or following in MONEY) and self._starts_range(tokens[at + 2 : at + 4]):
            # The first sign of "10% to 15%" need not be said.
            found += tuple(reading._replace(tokens=2) for reading in self._alone(token))
        return found

    def _starts_range(self, tokens: Sequence[str]) -> bool:
        return (
            len(tokens) == 2 and tokens[0] in (RANGE, *self.abbreviations.anywhere(RANGE)) and self.is_number(tokens[1])
        )

    def _said(self, forms: Iterable[str], **details: Any) -> _Readings:
        """As the readings of digits, unless the details say otherwise."""
        details = {"reason": Reason.NUMBER, "form": Form.DIGITS, "split": Split.WITHOUT_PAUSE} | details
        return tuple(Reading(letters, **details) for letters in sorted(set(map(self.spellings.letters, forms)) - {""}))

    def _as_words(self, forms: Iterable[str], reason: Reason) -> _Readings:
        return self._said(forms, reason=reason, form=Form.WORDS, split=Split.ALWAYS)

    def _readings_alone(self, token: str) -> _Readings:
        if written := _DIGITS.fullmatch(token):
            return tuple(self._of_digits(token, *written.groups()))
        value, is_word = self.value(token), token[0].isalpha()
        reason = Reason.NUMBER if JOINER in token or PAUSE in token else None
        split = Split.WITHIN_WORDS if value and self._is_one_amount(token, value) else Split.ALWAYS
        found: _Readings = (Reading(self.letters(token) or token, reason, split=split),)
        if value and value.isdigit():
            found += (Reading(value, Reason.NUMBER, only_against=Form.DIGITS),)
        if roman := self._roman(token):
            found += self._said(self.speller.cardinals(roman) | self.speller.ordinals(roman))
        if token in ("°c", "°f"):
            # The scale is often not said.
            found += self._said(self.abbreviations.anywhere("°"), split=Split.ALWAYS, only_against=Form.WORDS)
        is_abbreviation = is_word or token in ("&", "@")
        return found + self._as_words(
            self.abbreviations.anywhere(token), Reason.ABBREVIATION if is_abbreviation else Reason.NUMBER
        )

    def _is_one_amount(self, token: str, value: str) -> bool:
        """Unlike "fifteen twenty", which may be a year or two numbers."""
        digits = value.removesuffix(ORDINAL)
        return self.letters(token) in map(self.letters, self.speller.cardinals(digits) | self.speller.ordinals(digits))

    def _roman(self, token: str) -> str | None:
        """French writes the twentieth century XXe."""
        return _ROMAN.get(token.removesuffix("e") if "e" in self.suffixes else token)

    def _readings_after_number(self, token: str) -> _Readings:
        if has_digits(token):
            fractions = [reading.letters for reading in self._alone(token)] if "/" in token else []
            return self._said(joined(self.numerals.plus_fraction, fractions))
        return self._as_words(self.abbreviations.after_number(token), Reason.ABBREVIATION)

    def _of_digits(self, token: str, digits: str, suffix: str) -> Iterator[Reading]:
        value = self.value(token)
        if value and value.endswith(ORDINAL):
            yield from self._said(self.numerals.with_suffix(value.removesuffix(ORDINAL), suffix))
            yield Reading(self.letters(token), Reason.NUMBER, Form.DIGITS, Split.WITHOUT_PAUSE)
        elif value:
            yield from self._of_value(value, is_bare=token.isdigit() or (JOINER in token and not suffix))
            if suffix and (count := self.numerals.value(digits)):
                yield from self._said(joined(self.numerals.amounts(count), [suffix]))
        else:
            yield from self._of_parts(token, _SEPARATOR.split(digits))

    def _of_value(self, value: str, *, is_bare: bool) -> Iterator[Reading]:
        whole, _, decimals = value.partition(".")
        yield _literal(value) if is_bare else Reading(value, Reason.NUMBER, Form.DIGITS, Split.NEVER)
        if len(value) <= 2 or decimals or not value.startswith("0"):
            yield from self._said(self.numerals.amounts(value))
        if len(decimals) == 2:
            as_price = joined(self.speller.cardinals(whole), self.numerals.two_digits(decimals))
            yield from self._said(as_price, only_against=Form.WORDS)
        if not decimals and (self.phrases.bare_ordinals or not self.speller.ordinal_endings):
            yield from self._said(self.speller.ordinals(value))

    def _of_parts(self, token: str, parts: Sequence[str]) -> Iterator[Reading]:
        """A time, a fraction, a ratio, a date or a telephone number."""
        yield Reading(token, Reason.NUMBER, Form.DIGITS, Split.NEVER)
        if clock := CLOCK.fullmatch(token):
            yield from self._said(self.numerals.times(*clock.groups()), split=Split.ALWAYS)
            yield Reading(f"{int(clock[1])}.{clock[2]}", Reason.NUMBER, Form.DIGITS, Split.NEVER)
            return
        if len(parts) > 2 or JOINER in token:
            yield _literal("".join(parts))
        if len(parts) > _MOST_PARTS or not all(0 < len(part) <= _CODE_DIGITS for part in parts):
            return
        if "/" in token and len(parts) == 2:
            yield from self._said([*self.numerals.fractions(*parts), *self.abbreviations.anywhere(token)])
        each = [self.numerals.in_a_code(part) for part in parts]
        if prod(map(len, each)) <= _MOST_READINGS:
            yield from self._said(joined(*each), split=Split.ALWAYS, only_against=Form.WORDS)
            words = [
                *(self.speller.points if "." in token else ()),
                *(self.abbreviations.anywhere(":") if ":" in token else ()),
            ]
            yield from self._said(f" {word} ".join(said) for word in words for said in product(*each))

    def _readings_with_next(self, token: str, following: str) -> _Readings:
        """The next word may be said in the middle: "one dollar fifty", "sieben Uhr dreißig"."""
        if following == "°" and token.isdecimal() and "o" in self.suffixes:
            # It is typed for the º of an ordinal.
            return self._said(self.speller.ordinals(token), tokens=2)
        whole, _, part = (self.value(token) or token).replace(":", ".").partition(".")
        names, is_money = {following, *self.abbreviations.after_number(following)}, following in MONEY
        if not (whole + part).isdecimal() or not (len(part) == 2 or (is_money and len(part) < 2)):
            return ()
        wholes = {*self.speller.cardinals(whole)}
        if is_money:
            names |= self.abbreviations.anywhere(following)
            wholes.update(alternatives(self.phrases.article) if whole == "1" else ())
        if not part.strip("0"):
            return self._said(joined(wholes, names), tokens=2) if part or whole == "1" else ()
        parts, cents = self.speller.cardinals(part.ljust(2, "0")), self.abbreviations.anywhere("¢") if is_money else ()
        said = joined(wholes, names, self.numerals.plus_fraction, parts, ["", *cents])
        if whole == "0":
            said |= joined(parts, cents)
        as_price = joined(wholes, self.numerals.two_digits(part.ljust(2, "0"))) if is_money else ()
        return self._said(said, tokens=2) + self._said(as_price, tokens=2, only_against=Form.WORDS)

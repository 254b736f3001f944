"""What can be said for digits: whole numbers, decimals, ordinals, times, fractions and codes."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from functools import cache, cached_property
from itertools import product
from math import prod

from asrscore.aloud.measures import Measures
from asrscore.aloud.phrases import Phrases, alternatives
from asrscore.aloud.speller import MOST_DIGITS, Speller

_COUNT = re.compile(r"[1-9]\d{0,2}\.\d{1,3}|0\.[1-9]")
_LEAST_SCALE = 1_000
_MOST_FORMS = 400
_DECIMAL = re.compile(r"(\d*)[.,](\d+)")
# 1,234,567.8 · 12,34,567 · 1.234,5 · 1'234
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[.,'])(?:\d{2,3}(?P=mark))*\d{3})(?:(?!(?P=mark))[.,](?P<rest>\d+))?"
)


def joined(*parts: Iterable[str]) -> set[str]:
    """Every way to say one part after the other. Where cases make those too many, the longest forms are left out."""
    forms = [sorted(part, key=lambda form: (len(form), form)) for part in parts]
    while prod(map(len, forms)) > _MOST_FORMS:
        most = max(forms, key=len)
        del most[len(most) // 2 :]
    return set(map(" ".join, product(*forms)))


def filled(patterns: str, **parts: Iterable[str]) -> Iterator[str]:
    """Each of the `|`-separated patterns, with its placeholders filled in every way that `parts` allows."""
    for pattern in alternatives(patterns):
        used = {name: forms for name, forms in parts.items() if f"{{{name}}}" in pattern}
        for forms in product(*used.values()):
            yield pattern.format(**dict(zip(used, forms, strict=True)))


def value_text(value: Decimal) -> str:
    return f"{value.normalize():f}"


class Numerals:
    def __init__(self, speller: Speller, measures: Measures, phrases: Phrases) -> None:
        self._speller, self._measures, self._phrases = speller, measures, phrases
        # A value is spelled to check a number in words, and again to read its digits.
        self.wholes, self.with_fraction = cache(self._wholes), cache(self._with_fraction)

    def value(self, digits: str) -> str | None:
        """The number with no grouping, and with a point for its decimal sign. None if the digits are no number.

        The language settles whether the comma of "1,500" groups thousands or starts decimals.
        """
        if digits.isdecimal():
            return digits
        if grouped := _GROUPED.fullmatch(digits):
            mark = grouped["mark"]
            is_lone = digits.count(mark) == 1 and not grouped["rest"] and not digits.endswith("000")
            if not (is_lone and mark == self._measures.decimal_sign) or self._phrases.comma_groups:
                return ".".join(filter(None, [grouped["whole"].replace(mark, ""), grouped["rest"]]))
        decimal = _DECIMAL.fullmatch(digits)
        if decimal and ("." in digits or self._measures.decimal_sign == ","):
            return f"{decimal[1] or 0}.{decimal[2]}"
        return None

    def amounts(self, value: str) -> set[str]:
        """Every way to say the value, except as an ordinal."""
        return self.wholes(value) | self.with_fraction(value)

    def _wholes(self, value: str) -> set[str]:
        """As a quantity or a year."""
        if "." in value:
            return set()
        forms = {*self._speller.cardinals(value)}
        if len(value) == 4:
            forms |= self._speller.years(value) | self._in_hundreds(value)
        if len(value) == 3 and self._phrases.hundreds_as_pairs and value[1:] != "00":
            forms |= joined(self._speller.cardinals(value[0]), self.two_digits(value[1:]))
        return forms

    def _with_fraction(self, value: str) -> set[str]:
        """As a decimal, or as one of millions and the like: "two point five million"."""
        if len(value) > MOST_DIGITS:
            return set()
        if "." in value:
            return self._decimals(value)
        forms = set()
        scales = self._speller.scales if len(value) > 3 else {}
        for scale in set(scales.values()):
            if scale >= _LEAST_SCALE and _COUNT.fullmatch(count := value_text(Decimal(value) / scale)):
                forms |= joined(self._decimals(count), (word for word in scales if scales[word] == scale))
        return forms

    def ordinals(self, value: str) -> set[str]:
        forms = {*self._speller.ordinals(value)}
        if len(value) == 3 and self._phrases.hundreds_as_pairs and value[1] != "0":
            forms |= joined(self._speller.cardinals(value[0]), self._speller.ordinals(value[1:]))
        return forms

    def _in_hundreds(self, value: str) -> set[str]:
        """Such as "nineteen hundred and five"."""
        if value[0] != "1" or value[1] == "0":
            return set()
        spell, rest = self._speller.cardinals, value[2:]
        hundred = [word for word, scale in self._speller.scales.items() if scale == 100]
        ends = joined(["", self._measures.conjunction], spell(rest)) if int(rest) else [""]
        return joined(spell(value[:2]), hundred, ends)

    def two_digits(self, digits: str) -> set[str]:
        """Minutes, cents or the end of a number, whose leading zero is said."""
        spell = self._speller.cardinals
        return joined(spell("0"), spell(digits[1])) if digits[0] == "0" else {*spell(digits)}

    def in_a_code(self, digits: str) -> set[str]:
        """As a part of a date or a telephone number."""
        is_spelled_out = len(digits) > 2 or digits.startswith("0")
        return self.wholes(digits) | (self._one_by_one(digits) if is_spelled_out else set())

    def _one_by_one(self, digits: str) -> set[str]:
        return joined(*map(self._speller.cardinals, digits))

    def _decimals(self, value: str) -> set[str]:
        whole, _, written = value.partition(".")
        spell, forms = self._speller.cardinals, set()
        wholes = {*spell(whole), ""} if whole == "0" else spell(whole)
        for decimals in {written, written.rstrip("0")} - {""}:
            significant = decimals.lstrip("0")
            zeros = self._one_by_one(decimals.removesuffix(significant))
            parts = self._one_by_one(decimals) | joined(zeros, spell(significant) if significant else ())
            forms |= joined(wholes, self._speller.points, parts)
            # These agree in case throughout, and some name the places, as "two whole five tenths" does.
            if self._speller.is_inflected:
                forms |= spell(f"{whole}.{decimals}")
        if not written.strip("0"):
            forms |= spell(whole)
        if written.rstrip("0") == "5":
            half_of_one = joined(self.halves, ["", self._phrases.article])
            forms |= half_of_one if whole == "0" else joined(wholes, self.plus_fraction, self.halves)
        return forms | {*alternatives(self._phrases.tokens.get(value, ""))}

    @cached_property
    def halves(self) -> list[str]:
        return alternatives(self._phrases.tokens.get("1/2", ""))

    @cached_property
    def plus_fraction(self) -> list[str]:
        return ["", self._measures.conjunction, *alternatives(self._phrases.plus_fraction)]

    def with_suffix(self, value: str, suffix: str) -> set[str]:
        """An ordinal such as 21st, or a number with an ending, such as 1990s."""
        ending = suffix.lstrip("'-.")
        forms = {re.sub("ys$", "ies", form + ending) for form in self.wholes(value)}
        if ending not in ("s", "an"):
            ordinals = self.ordinals(value)
            forms |= {form for form in ordinals if form.endswith(ending)} or ordinals
        return forms

    def times(self, hour: str, minutes: str) -> set[str]:
        spell = self._speller.cardinals
        hours = spell(hour) | self.two_digits(hour) if len(hour) == 2 else spell(hour)
        hour_words = [*self._unit_words("duration-hour"), *alternatives(self._phrases.hour)]
        if minutes == "00":
            return joined(hours, ["", *hour_words, *self.two_digits(minutes)]) | self.amounts(f"{int(hour)}00")
        said = spell(minutes) | self.two_digits(minutes)
        forms = joined(hours, ["", self._measures.conjunction, *hour_words], said)
        minute_words = [*self._unit_words("duration-minute"), *alternatives(self._phrases.minute)]
        forms |= joined(hours, hour_words, said, minute_words)
        return forms | {*filled(self._phrases.times.get(minutes, ""), h=hours, next=spell(str(int(hour) % 12 + 1)))}

    def _unit_words(self, unit: str) -> list[str]:
        return [name.format("") for name in self._measures.names(unit)]

    def fractions(self, numerator: str, denominator: str) -> set[str]:
        parts = {"n": self.wholes(numerator), "d": self.wholes(denominator), "nth": self.ordinals(denominator)}
        return {*filled("{n} {nth}", **parts), *filled(self._phrases.fraction, **parts)}

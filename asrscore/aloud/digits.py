"""The readings of a token that starts with a digit."""

import re
from collections.abc import Iterator

from asrscore.aloud.abbreviations import MONEY, Abbreviations
from asrscore.aloud.number_words import ORDINAL
from asrscore.aloud.numerals import Numerals, joined
from asrscore.aloud.phrases import Phrases, alternatives
from asrscore.aloud.reading import JOINER, Form, Reading, Reason, Split
from asrscore.aloud.speller import Speller

# The digits with their separators, and what follows them.
DIGITS = re.compile(r"(\.?\d(?:[\d.,':/-]*\d)?)(.*)")

_CLOCK = re.compile(r"([01]?\d|2[0-4]):([0-5]\d)")
_GROUP_OR_DECIMALS = re.compile(r"\d+[.,]\d{3}")
_SEPARATOR = re.compile(r"[.,':/-]")
# So many digits may be a telephone number, and so many make a number that is read in parts.
_CODE_DIGITS, _SPLIT_DIGITS = 5, 3
_MOST_PARTS = 4

# Phrases, and the kind of reading that each is.
Said = tuple[set[str] | frozenset[str], Reading]

SPOKEN = Reading("", Reason.NUMBER, Form.DIGITS, Split.WITHOUT_PAUSE)
_WITH_PAUSES = SPOKEN._replace(split=Split.ALWAYS)
_FOR_WORDS_ONLY = SPOKEN._replace(only_against=Form.WORDS)


def has_digits(token: str) -> bool:
    return DIGITS.match(token) is not None


def as_digits(token: str, value: str | None) -> Iterator[Reading]:
    """The readings of a token in digits that match digits on the other side: "1,500" as 1500, "7:45" as 7.45."""
    if value and not value.endswith(ORDINAL):
        if token.replace(JOINER, "").isdigit():
            yield _digit_string(value)
        else:
            yield SPOKEN._replace(letters=value, split=Split.NEVER)
        return
    yield SPOKEN._replace(letters=token, split=Split.WITHOUT_PAUSE if value else Split.NEVER)
    if clock := _CLOCK.fullmatch(token):
        yield SPOKEN._replace(letters=f"{int(clock[1])}.{clock[2]}", split=Split.NEVER)
    elif not value and (JOINER in token or len(_SEPARATOR.findall(token)) > 1):
        yield _digit_string(_SEPARATOR.sub("", token))


def _digit_string(digits: str) -> Reading:
    """The longer it is, the more freely the other side may write it in parts."""
    if len(digits) >= _CODE_DIGITS or digits.startswith("0"):
        split = Split.ALWAYS
    elif len(digits) >= _SPLIT_DIGITS:
        split = Split.WITHOUT_PAUSE
    else:
        split = Split.NEVER
    return SPOKEN._replace(letters=digits, split=split)


class Digits:
    def __init__(self, speller: Speller, numerals: Numerals, abbreviations: Abbreviations, phrases: Phrases) -> None:
        self._speller, self._numerals, self._abbreviations, self._phrases = speller, numerals, abbreviations, phrases

    def said(self, digits: str, suffix: str, value: str | None) -> Iterator[Said]:
        """The ways to say a token in words, given its two parts as `DIGITS` finds them, and its value if it has one."""
        if value is None:
            yield from self._in_parts(digits)
        elif value.endswith(ORDINAL):
            yield self._numerals.with_suffix(value.removesuffix(ORDINAL), suffix), SPOKEN
        else:
            yield from self._amount(value)
            if self._phrases.comma_groups and _GROUP_OR_DECIMALS.fullmatch(digits):
                yield self._numerals.amounts(digits.replace(",", ".")), _FOR_WORDS_ONLY
            if suffix and (count := self._numerals.value(digits)):
                yield joined(self._numerals.amounts(count), [suffix]), SPOKEN

    def _amount(self, value: str) -> Iterator[Said]:
        whole, _, decimals = value.partition(".")
        if len(value) <= 2 or decimals or not value.startswith("0"):
            yield self._numerals.amounts(value), SPOKEN
        if len(decimals) == 2:
            # As a price.
            yield joined(self._speller.cardinals(whole), self._numerals.two_digits(decimals)), _FOR_WORDS_ONLY
        if not decimals and (self._phrases.bare_ordinals or not self._speller.ordinal_endings):
            yield self._speller.ordinals(value), SPOKEN

    def _in_parts(self, digits: str) -> Iterator[Said]:
        """A time, a fraction, a ratio, a date or a telephone number."""
        parts, anywhere = _SEPARATOR.split(digits), self._abbreviations.anywhere
        if _CLOCK.fullmatch(digits):
            yield self._numerals.times(*parts), _WITH_PAUSES
        elif len(parts) <= _MOST_PARTS and all(0 < len(part) <= _CODE_DIGITS for part in parts):
            if "/" in digits and len(parts) == 2:
                yield self._numerals.fractions(*parts) | anywhere(digits), SPOKEN
            each = list(map(self._numerals.in_a_code, parts))
            yield joined(*each), _FOR_WORDS_ONLY._replace(split=Split.ALWAYS)
            between = [*(self._speller.points if "." in digits else ()), *(anywhere(":") if ":" in digits else ())]
            yield joined(each[0], *(joined(between, forms) for forms in each[1:])), SPOKEN

    def said_around(self, number: str, following: str) -> Iterator[Said]:
        """With the next word in the middle: "one dollar fifty", "sieben Uhr dreißig". `number` is a value or a time."""
        whole, _, part = number.replace(":", ".").partition(".")
        if following in MONEY and len(part) <= 2 and (whole + part).isdecimal():
            yield from self._money(whole, part, following)
        elif len(part) == 2 and (whole + part).isdecimal():
            names = {following, *self._abbreviations.after_number(following)}
            parts = self._speller.cardinals(part) if int(part) else [""]
            yield joined(self._speller.cardinals(whole), names, parts), SPOKEN

    def _money(self, whole: str, part: str, sign: str) -> Iterator[Said]:
        spell, anywhere, cents = self._speller.cardinals, self._abbreviations.anywhere, part.ljust(2, "0")
        wholes = {*spell(whole), *alternatives(self._phrases.article if whole == "1" else "")}
        if int(cents):
            in_cents = joined(spell(cents), ["", *anywhere("¢")])
            yield joined(wholes, anywhere(sign), self._numerals.plus_fraction, in_cents), SPOKEN
            yield joined(wholes, self._numerals.two_digits(cents)), _FOR_WORDS_ONLY
            if whole == "0":
                yield joined(spell(cents), anywhere("¢")), SPOKEN
        elif whole == "1":
            yield joined(wholes, anywhere(sign)), SPOKEN

"""What can be said for a symbol, a unit or a title."""

from functools import cached_property

from asrscore.aloud.measures import CURRENCIES, UNITS, Measures
from asrscore.aloud.numerals import joined
from asrscore.aloud.phrases import Phrases, alternatives
from asrscore.aloud.reading import MINUS
from asrscore.aloud.speller import Speller

PER = "/"
# Each currency's sign, by itself and by its code. Some codes are words.
_SIGNS = {
    name: sign
    for sign, (code, *_) in CURRENCIES.items()
    for name in (sign, code.lower())
    if name not in ("try", "rub", "ils")
}
# With those that are signs in one language.
MONEY = frozenset((*_SIGNS, "r$", "rp", "rs"))


def _without_number(patterns: set[str]) -> set[str]:
    return {pattern.replace("{0}", "").strip() for pattern in patterns}


class Abbreviations:
    def __init__(self, speller: Speller, measures: Measures, phrases: Phrases) -> None:
        self._speller, self._measures, self._phrases = speller, measures, phrases
        # Of abbreviations in two tokens, such as "z. B.".
        self.first_parts = {token.split()[0] for token in phrases.tokens if " " in token}

    def _patterns(self, token: str) -> set[str]:
        patterns = set(alternatives(self._phrases.tokens.get(token, "")))
        if sign := _SIGNS.get(token):
            patterns.update(self._measures.currency_names(sign))
        elif token in self._measures.months:
            patterns |= self._measures.months[token]
        elif token == MINUS:
            patterns |= self._speller.minuses
        elif token == "&":
            patterns.add(self._measures.conjunction)
        elif token.startswith(("%", "‰", "°")):
            patterns |= self._unit_patterns(token)
        return patterns

    def _unit_patterns(self, token: str) -> set[str]:
        return {name for unit in self._measures.abbreviations.get(token, ()) for name in self._measures.names(unit)}

    def _inflected(self, names: set[str]) -> set[str]:
        return names | {name + ending for name in names for ending in alternatives(self._phrases.endings)}

    def anywhere(self, token: str) -> set[str]:
        """What can be said for a token wherever it stands, such as "percent" for "%"."""
        if token.startswith(PER):
            return self._per(token.removeprefix(PER))
        if not (patterns := self._patterns(token)):
            return patterns
        names = _without_number(patterns) - {""}
        return names if token.isalpha() else self._inflected(names)

    def after_number(self, token: str) -> set[str]:
        """What else can be said for a token that follows a number. Elsewhere, "m" or "min" is no unit."""
        names = self._inflected(_without_number(self._unit_patterns(token))) - self.anywhere(token)
        return names | set(alternatives(self._phrases.after_number.get(token, "")))

    def _per(self, token: str) -> set[str]:
        words = ["", self._measures.per, *alternatives(self._phrases.tokens.get(PER, ""))]
        patterns = {name for unit in self._units.get(token, ()) for name in self._measures.per_names(unit)}
        return joined(words, {token, *self.after_number(token)}) | _without_number(patterns)

    def comes_first(self, symbol: str) -> bool:
        """Whether it is said before its number, as Turkish and Chinese say a percent."""
        return any(pattern.endswith("{0}") for pattern in self._patterns(symbol))

    @cached_property
    def _units(self) -> dict[str, list[str]]:
        """The CLDR units that each abbreviation or name may stand for."""
        names = {name: [unit] for unit in UNITS for name in _without_number(self._measures.names(unit))}
        return names | self._measures.abbreviations

    def is_unit(self, word: str) -> bool:
        return word.removeprefix(PER) in self._units or word in self._phrases.after_number

    @cached_property
    def short_forms(self) -> dict[str, str]:
        """The symbol, title or abbreviated unit for each of its spoken names, such as "%" for "percent"."""
        units = (short for short in self._measures.abbreviations if len(short) > 1)
        by_unit = {name: short for short in units for name in self.after_number(short) if name != short}
        listed = (token for token in self._phrases.tokens if token.isalpha() and len(token) > 1)
        return by_unit | {name: token for token in ("%", "°", *CURRENCIES, *listed) for name in self.anywhere(token)}

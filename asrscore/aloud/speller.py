"""Numbers in words, by CLDR's rules: every gender, case and regional form that a language has."""

import re
from collections.abc import Iterable
from functools import cache, cached_property, partial
from itertools import product

from asrscore.aloud.phrases import Phrases

# The engine looks rules up by a float.
MOST_DIGITS = 15

_BETWEEN_WORDS = re.compile(r"[\s\u00ad\u200b-]+")
_DIGIT = re.compile(r"\d")


class Speller:
    """Values are digits with an optional point. Spellings are in lower case, with a space between a number's parts.

    >>> sorted(Speller("es", Phrases()).cardinals("21"))
    ['veintiuna', 'veintiuno', 'veintiún']
    """

    def __init__(self, language: str, phrases: Phrases) -> None:
        self._language = language
        self._also_said = [(re.compile(pattern), said.split("|")) for pattern, said in phrases.also_said.items()]
        self.cardinals = cache(partial(self._spell, r"spellout-(cardinal.*|numbering(-verbose)?)"))
        self.years = cache(partial(self._spell, r"spellout-numbering-year.*"))
        # An ordinal that only puts a word before the number, as 第 does, needs no spelling of its own.
        has_prefix = any(not form[0].isdigit() for form in self._ordinals_in_digits(7))
        self.ordinals = cache(partial(self._spell, "(?!)" if has_prefix else r"spellout-ordinal.*"))

    def _formatted(self, names: str, number: int | str) -> set[str]:
        # The rules take a moment to import, and some normalizers need none.
        from asrscore.aloud.rulesets import rulesets

        return {spell(number) for spell in rulesets(self._language, names)} - {""}

    def _spell(self, names: str, value: str) -> frozenset[str]:
        if len(value) > MOST_DIGITS:
            return frozenset()
        forms = (
            form for form in self._formatted(names, value if "." in value else int(value)) if not _DIGIT.search(form)
        )
        return self._as_also_said(value, (_BETWEEN_WORDS.sub(" ", form).strip().lower() for form in forms))

    def _as_also_said(self, value: str, spelled: Iterable[str]) -> frozenset[str]:
        forms = set(spelled)
        for pattern, replacements in self._also_said:
            forms |= {pattern.sub(each, form) for form in forms for each in replacements}
        # Many languages may leave out the one of "one hundred".
        if value.startswith("1") and len(value) > 2 and value.isdigit():
            forms |= {form.removeprefix(one).strip() for form in forms for one in self.cardinals("1")}
        return frozenset(forms - {""})

    def _ordinals_in_digits(self, number: int) -> set[str]:
        return self._formatted(r"digits-ordinal.*", number)

    @cached_property
    def ordinal_endings(self) -> set[str]:
        """What follows the digits of an ordinal, such as "st". None where that is just a full stop."""
        forms = (form for number in range(1, 9) for form in self._ordinals_in_digits(number))
        return {form[1:] for form in forms if form[0].isdigit()} - {"", "."}

    def _added(self, value: str) -> set[str]:
        """What the spellings of a value made of sevens have beyond that digit's name."""
        seven = "|".join(sorted(map(re.escape, self.cardinals("7")), key=len, reverse=True))
        return {re.sub(seven, "", form).strip() for form in self.cardinals(value)} - {""}

    @cached_property
    def points(self) -> set[str]:
        """The words for the decimal sign."""
        return {words for words in self._added("7.7") if " " not in words}

    @cached_property
    def is_inflected(self) -> bool:
        return len(self.cardinals("7.7")) > len(self.points)

    @cached_property
    def minuses(self) -> set[str]:
        return self._added("-7")

    @cached_property
    def scales(self) -> dict[str, int]:
        """The words for a hundred, a thousand and so on, in each form that follows a number."""
        scales: dict[str, int] = {}
        for power in (2, 3, 4, 5, 6, 7, 8, 9, 12):
            for count in "125":
                for form, start in product(self.cardinals(count + "0" * power), self.cardinals(count)):
                    if form.startswith(start) and (rest := form.removeprefix(start).strip()) and " " not in rest:
                        scales.setdefault(rest, 10**power)
        return scales

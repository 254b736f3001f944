"""The words that a language makes its numbers of. They are found by spelling the first hundred and some more."""

from collections.abc import Callable, Iterator
from functools import cache

from asrscore.aloud.measures import Measures
from asrscore.aloud.numerals import Numerals, joined
from asrscore.aloud.phrases import phrases_of
from asrscore.aloud.speller import Speller
from asrscore.aloud.spellings import Spellings

_BASIC_NUMBERS = list(map(str, (*range(100), *range(100, 1_000, 100), *range(1_000, 10_000, 1_000), 10**6, 10**9)))
# After a hundred these may have other forms, as 十五 has in 一百一十五.
_ENDS = (*range(1, 20), *range(20, 100, 10))
# Their spellings show the small words that a language puts within numbers.
_SAMPLES = list(map(str, (*(100 + end for end in _ENDS), 121, 1_001, 1_034, 1_100, 1_905, 2_005, 2 * 10**6, 2 * 10**9)))


def _after_a_hundred(speller: Speller, letters: Callable[[str], str]) -> Iterator[tuple[str, int]]:
    """The parts of the numbers just above a hundred, where they differ from those of the numbers alone."""
    hundreds = set(map(letters, speller.cardinals("100")))
    for end in _ENDS:
        alone = set(map(letters, speller.cardinals(str(end))))
        for form in map(letters, speller.cardinals(str(100 + end))):
            yield from ((form.removeprefix(each), end) for each in hundreds if form.startswith(each) and form != each)
            if not form.startswith(tuple(hundreds)):
                yield from ((form.removesuffix(each), 100) for each in alone if form.endswith(each) and form != each)


class Lexicon:
    """A language's number words and their values. Each word is held as `Spellings.letters` gives it."""

    def __init__(self, language: str) -> None:
        phrases, letters = phrases_of(language), Spellings(language).letters
        speller = Speller(language, phrases)
        numerals = Numerals(speller, Measures(language), phrases)
        self.cardinals = {letters(form): int(each) for each in _BASIC_NUMBERS for form in speller.cardinals(each)}
        self.scales = {letters(word): scale for word, scale in speller.scales.items()}
        ordinals = {letters(form): int(each) for each in _BASIC_NUMBERS for form in speller.ordinals(each)}
        self.values = ordinals | self.scales | self.cardinals
        self.ordinals = ordinals.keys() - self.cardinals.keys()
        self.fraction_words = list(filter(None, map(letters, (*speller.points, *numerals.halves))))
        forms = [*(form for each in _BASIC_NUMBERS for form in speller.cardinals(each)), *speller.points]
        forms += (form for each in _SAMPLES for form in numerals.wholes(each))
        forms += joined(numerals.plus_fraction, numerals.halves)
        # With those such as "and" or "point".
        self.words = {letters(word) for form in (*forms, *self.scales, *phrases.repeats) for word in form.split()}
        self._index()
        others = _after_a_hundred(speller, letters)
        irregular = {
            form: value for form, value in others if sum(self.values[part] for part in self.parts(form)) != value
        }
        self.values = irregular | self.values
        self._index()

    def _index(self) -> None:
        self._starts = {part[:2] for part in self.values}
        self._lengths = sorted(set(map(len, self.values)), reverse=True)

    def part_at(self, letters: str, start: int) -> str:
        """The longest number that starts there, or else ""."""
        if letters[start : start + 2] not in self._starts and letters[start] not in self._starts:
            return ""
        candidates = (letters[start : start + length] for length in self._lengths)
        return next(filter(self.values.__contains__, candidates), "")

    def parts(self, letters: str) -> list[str]:
        """The number words within these letters, such as "twenty" and "five" in "twentyfive"."""
        found, start = [], 0
        while start < len(letters):
            found.append(self.part_at(letters, start))
            start += len(found[-1]) or 1
        return list(filter(None, found))


@cache
def lexicon_of(language: str) -> Lexicon:
    return Lexicon(language)

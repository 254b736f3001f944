"""Text in any language to words, numbers and the symbols that are spoken, each as it was written."""

from collections.abc import Iterable, Sequence

import regex

from asrscore.aloud import PAUSE, RANGE, Reader
from asrscore.aloud.abbreviations import PER
from asrscore.aloud.reading import MINUS
from asrscore.normalize.piecewise import Rules
from asrscore.normalize.raw import lower_case, plain_characters, split_quoted
from asrscore.normalize.units import UNSPACED, is_unspaced

_BEFORE_RAISED = regex.compile(r"(?<=\d)(?=[¼-¾⅐-⅞²³¹⁰-⁹])")
_SPACE_BEFORE_MARK = regex.compile(r"(?<=\p{L}\p{M}*)\s+(?=[\p{M}\u0e33\u0eb3])")
_SIGNS = str.maketrans("⁄٪٫٬", "/%.,")
_DASH = "[-‐‑‒–—~〜−]"
_LETTER = rf"[^\P{{L}}{UNSPACED}]"
_TOKEN = r"""
    (?P<dotted>\b(?:{dotted})\.)
    # 2020-03-15 · 555-0142, but not 500-1000
    | (?P<code>(?<![\d.,:])(?:\d++(?:-\d++){{2,}}|\d{{3}}-\d{{4}}(?<!00)|\d++-0\d++)(?![.,:]\d))
    # 1,234.5 · .5 · 7:45 · 3/4 · 21st
    | (?P<number>(?:(?<![\w.])\.)?\d++(?:[.,:/]\d++|'\d{{3}}(?!\d))*+)(?P<suffix>(?i:[-.']?(?:{suffixes}))(?!{letter}))?
    # 5-10 · 5%-10% · a dash alone, which stays only between numbers
    | (?P<range>(?<=[\d%°\p{{Sc}}]|\d\p{{L}}{{1,2}}){dash}(?=\p{{Sc}}?\d)|(?<!\S){dash}(?!\S))
    | (?P<minus>(?<!{letter}|[\d.,)-])[-–−](?=\p{{Sc}}?\.?\d)|−)
    | (?P<currency>(?:\bR\$|\p{{Sc}})(?P<leads>(?<!\d.)(?=\.?\d))?)
    | (?P<symbol>°[CFcf](?!{letter})|[%‰°&+=×÷±≥≤@§])
    # A word, or a unit as in km/h and m2
    | (?P<slash>/)?(?P<word>(?<=\d)[a-zA-Z]++(?=\p{{Hangul}})|[\p{{L}}\p{{M}}〇']++)(?P<power>[23](?![.,:/-]?\d))?
    | (?P<pause>(?<=\w)[)"”»]*+[,.;:!?…、。،؛؟।])
"""


def _any_of(words: Iterable[str]) -> str:
    longest_first = sorted(filter(None, words), key=lambda word: (-len(word), word))
    return "|".join(map(regex.escape, longest_first)) or "(?!)"


def plain_signs(text: str) -> str:
    """As `plain_characters`, without making 3¼ into 31/4."""
    return plain_characters(_BEFORE_RAISED.sub(" ", text)).translate(_SIGNS)


class Multilingual:
    """Normalizes a text. It marks a pause after a number, which `NumberTokens` then reads and removes.

    >>> Multilingual(Reader("de"))("Um 7:30, bei -2,5 °C: 10-20 km/h")
    'um 7:30 , bei − 2,5 °c 10 – 20 km /h'
    """

    def __init__(self, reader: Reader, dotted: Sequence[str] = ()) -> None:
        """`dotted` are abbreviations that only their capital and full stop tell from words."""
        self._reader = reader
        pattern = _TOKEN.format(dotted=_any_of(dotted), suffixes=_any_of(reader.suffixes), dash=_DASH, letter=_LETTER)
        self._token = regex.compile(pattern, regex.VERBOSE)

    def __call__(self, text: str) -> str:
        if not text.isascii():
            text = plain_signs(text)
        return " ".join(filter(None, map(self._word, text.split())))

    def _word(self, word: str) -> str:
        if word.isalpha():
            return lower_case(word, self._reader.language)
        tokens: list[str] = []
        for found in self._token.finditer(word):
            tokens += self._tokens(found, tokens[-1] if tokens else "")
        return " ".join(tokens)

    def _tokens(self, found: regex.Match[str], before: str) -> Sequence[str]:
        if found["word"]:
            return self._words(found, before)
        if found["number"]:
            return self._numbers(found["number"], (found["suffix"] or "").lower())
        if found["pause"]:
            return [PAUSE] if before and self._reader.is_number(before) else []
        if found["range"] or found["minus"]:
            return [RANGE if found["range"] else MINUS]
        # The sign of "in 2020 $5" is the five's.
        return [found[0].lower()] if found["leads"] is None else [PAUSE, found[0].lower()]

    def _words(self, found: regex.Match[str], before: str) -> Sequence[str]:
        word, is_unit = lower_case(found["word"], self._reader.language), self._reader.abbreviations.is_unit
        if not word.strip("'"):
            return [found["power"]] if found["power"] else []
        words = [word]
        if power := found["power"]:
            words = [word + power] if is_unit(word + power) else [word, power]
        # An unspaced unit is split into characters, which would leave the slash alone.
        may_be_rate = found["slash"] and before and is_unit(words[0]) and not is_unspaced(words[0])
        if may_be_rate and (is_unit(before) or self._reader.is_number(before)):
            words[0] = PER + words[0]
        return words

    def _numbers(self, digits: str, suffix: str) -> Sequence[str]:
        """Commas that neither group nor start decimals are a list's."""
        is_list = "," in digits and self._reader.numerals.value(digits) is None
        numbers = digits.split(",") if is_list else [digits]
        if suffix and self._reader.numerals.value(numbers[-1]) is None:
            return [*numbers, suffix.lstrip("-.'")]
        numbers[-1] += suffix
        return f" {PAUSE} ".join(numbers).split()


def _split(text: str) -> list[str]:
    return split_quoted(text if text.isascii() else _SPACE_BEFORE_MARK.sub("", text))


def multilingual(language: str) -> Rules:
    reader = Reader(language)
    return Rules(Multilingual(reader), _split, reader=reader)

"""Accepted variant spellings, by language. Marks that tell words apart are not among them."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache

import regex

_NO_LETTER = re.compile(r"[\s\u00ad\u200b-\u200f,.\-]+")
_LETTER_WITH_MARKS = regex.compile(r"\P{M}\p{M}*")


def _simplified(text: str) -> str:
    return text if text.isascii() else _to_simplified()(text)


@cache
def _to_simplified() -> Callable[[str], str]:
    from opencc import OpenCC

    # A character at a time, so that the result does not depend on its neighbours.
    convert = cache(OpenCC("tw2s").convert)
    return lambda text: "".join(map(convert, text))


@dataclass(frozen=True)
class Variants:
    """All are in decomposed form (NFD), in which ё is е and a diaeresis."""

    # A pattern for the marks that a writer may leave out.
    optional: str = "(?!)"
    # Patterns, and what they are the same as.
    same: Mapping[str, str] = field(default_factory=dict)
    convert: Callable[[str], str] = str
    # Whether an apostrophe tells words apart, as in "l'a" and "la".
    has_elisions: bool = False


_CYRILLIC = Variants("(?<=е)\u0308|\u0301")
_ARABIC_MARKS = "[\u064b-\u0652\u0670]|(?<=ا[\u064b-\u0652]*)[\u0653-\u0655]"
_PERSIAN = Variants(f"{_ARABIC_MARKS}|(?<=ه)\u0654", {"[يى]": "ی", "ك": "ک", "ە": "ه"})
_CHINESE = Variants(same={"〇": "零"}, convert=_simplified)
_DEVANAGARI = Variants(
    # The nukta of ड़ and ढ़ makes other sounds.
    "(?<![डढ])\u093c",
    {"\u0901|ङ्(?=[क-घ])|ञ्(?=[च-झ])|ण्(?=[ट-ढ])|न्(?=[च-ध])|म्(?=[प-भ])": "\u0902", "(?<=.)ये": "ए", "(?<=.)यी": "ई"},
)

VARIANTS = {
    "ar": Variants(_ARABIC_MARKS, {"ٱ": "ا"}),
    "be": _CYRILLIC,
    "ca": Variants(has_elisions=True),
    "el": Variants(same={"ς": "σ"}),
    "fa": _PERSIAN,
    "fil": Variants("[\u0300-\u0302]"),
    "fr": Variants(same={"œ": "oe", "æ": "ae"}, has_elisions=True),
    "he": Variants("[\u0591-\u05c7]"),
    "hi": _DEVANAGARI,
    "it": Variants(has_elisions=True),
    "mr": _DEVANAGARI,
    "ne": _DEVANAGARI,
    "ro": Variants(same={"\u0327": "\u0326"}),
    "ru": _CYRILLIC,
    # Sara am is typed on either side of a tone mark, and sara ae as two sara e.
    "th": Variants(same={"\u0e4d([\u0e48-\u0e4b])": "\\1\u0e4d", "เเ": "แ"}),
    "uk": Variants("\u0301"),
    "ur": _PERSIAN,
    # The tone mark of hóa or hoá, and the i or y of kĩ or kỹ.
    "vi": Variants(
        same={
            "(?<=[ou])([\u0300\u0301\u0303\u0309\u0323])([aey])(?!\\p{M})": r"\2\1",
            "(?<=[hklmst])y(?=\\p{M}?(?!\\w))": "i",
        }
    ),
    "yue": _CHINESE,
    "zh": _CHINESE,
}


class Spellings:
    def __init__(self, language: str) -> None:
        self._variants = variants = VARIANTS.get(language, Variants())
        self._optional = regex.compile(variants.optional)
        self._same = [(regex.compile(pattern), same) for pattern, same in variants.same.items()]
        # In English an apostrophe tells "sister's" from "sisters".
        self._apostrophe = re.compile(r"'(?!s\b)" if language == "en" else "'")

    def letters(self, text: str) -> str:
        """What variant spellings have in common, with no spaces or punctuation.

        >>> Spellings("fr").letters("sœur") == Spellings("fr").letters("soeur")
        True
        """
        if not text.isascii():
            text = self._optional.sub("", self._with_marks(text.replace("’", "'").replace("ʼ", "'")))
        unspaced = text.replace(" ", "")
        return unspaced if unspaced.isalpha() else _NO_LETTER.sub("", self._apostrophe.sub("", text))

    def _with_marks(self, text: str) -> str:
        text = unicodedata.normalize("NFKD", self._variants.convert(text))
        for pattern, same in self._same:
            text = pattern.sub(same, text)
        # Hangul is compared by the syllable.
        return unicodedata.normalize("NFC", text) if "\u1100" <= max(text, default="") <= "\u11ff" else text

    def contradict(self, word: str, other: str) -> bool:
        """Whether two spellings of the same letters are other words, as أن and إن are."""
        if self._variants.has_elisions and word.count("'") != other.count("'"):
            return True
        letters = (_LETTER_WITH_MARKS.findall(self._with_marks(each)) for each in (word, other))
        pairs = zip(*letters, strict=False)
        marks = ((set(first[1:]), set(second[1:])) for first, second in pairs if first[0] == second[0])
        return any(first - second and second - first for first, second in marks)

"""Whisper's normalizers, from whisper-normalizer, with the places where their rules look across a space."""

import re
from collections.abc import Collection, Iterable
from functools import cache

from whisper_normalizer.basic import BasicTextNormalizer, remove_symbols_and_diacritics
from whisper_normalizer.english import EnglishNumberNormalizer, EnglishTextNormalizer

from asrscore.normalize.piecewise import FILLER, WILD, Rules

DIGIT, CLITIC = "<digit>", "<'s or 'd>"
NUMBER_TRAITS = frozenset({DIGIT, "st", "nd", "rd", "th", "s", *EnglishNumberNormalizer("whisper").words} - {"and"})
BONDS = (
    (NUMBER_TRAITS, NUMBER_TRAITS | {"and"}),
    ({"and"}, NUMBER_TRAITS | {"a", "and"}),
    ({CLITIC}, {"been", "gone", "done", "got"}),
)

_INFORMAL = {"kinda": "kind of", "sorta": "sort of", "dunno": "do not know", "cause": "because"}
_DIGIT_ONE = re.compile(r"\b1(s?)\b")

SIMPLE_WORD = re.compile(r'"?([a-z]+)[,.?!;:]?"?')
_PLAIN_SYMBOLS = re.compile(r"[^.%$¢€£]*\.? *|[$€£]?[0-9][0-9 ]*(\.[0-9]+)?%?\.? *")
_LETTERS = re.compile(r"[a-z]+")
_CLITIC = re.compile(r"'[sd]\b")
_OPENER = re.compile(r"[<\[(]")
_WHOLE_WORD = re.compile(r"^\\b([a-z']+)\\b$")
_TAG = r"[<\[][^>\]]*+[>\]]"
_BRACKETED_WORD = re.compile(rf"((?:{_TAG}|\((?:{_TAG}|[^)])*+\)|[^ ])*+) ")


def _split(text: str) -> list[str]:
    """Split at single spaces, since some rules tell one space from two, and never inside brackets."""
    text = text.strip()
    if "(" in text or "[" in text or "<" in text:
        return _BRACKETED_WORD.findall(text + " ")
    return text.split(" ") if text else []


@cache
def _vanishing() -> re.Pattern[str]:
    """Finds the words that may be dropped, or be joined to any neighbour."""
    return re.compile(package_normalizer().ignore_patterns + r"|\bhalf\b|^'|[<\[(\s]")


def describe(word: str) -> tuple[str, Iterable[str]]:
    """As `Rules.describe`: the simplest spelling that normalizes alike, and the traits by which `BONDS` join it."""
    word = word.lower()
    simple = SIMPLE_WORD.fullmatch(word)
    if _vanishing().search(word):
        return word, (FILLER if simple and simple[1] != "half" else WILD,)
    if simple:
        # "fourn 't" would lose its n.
        return simple[1], (simple[1], simple[1].removesuffix("n"))
    bare = remove_symbols_and_diacritics(word, keep=".%$¢€£")
    if not any(map(str.isalnum, bare)) or not _PLAIN_SYMBOLS.fullmatch(bare) or "half" in bare:
        return word, (WILD,)
    parts = _LETTERS.findall(remove_symbols_and_diacritics(_CLITIC.sub(" ", word)))
    traits = [*parts, *(part.removesuffix("n") for part in parts), *_LETTERS.findall(word)[:1]]
    if any(map(str.isdigit, bare)):
        traits.append(DIGIT)
    if _CLITIC.search(word):
        traits.append(CLITIC)
    return word, traits


def package_normalizer(without: Collection[str] = ()) -> EnglishTextNormalizer:
    """The package's English class with the rules of `WHISPER_RULES`, less those for some informal words."""
    normalizer = EnglishTextNormalizer(compat="whisper")
    informal = {rf"\b{word}\b": spelled for word, spelled in _INFORMAL.items() if word not in without}
    normalizer.replacers = informal | normalizer.replacers
    # Whisper's releases up to 20250625 spell out a 1 inside a number too, as in "$1" and "1.5".
    postprocess = normalizer.standardize_numbers.postprocess
    normalizer.standardize_numbers.postprocess = lambda text: _DIGIT_ONE.sub(r"one\1", postprocess(text))
    # The same matches, several times sooner: `re` can skip ahead only to a pattern that opens with a literal.
    normalizer.replacers = {
        _WHOLE_WORD.sub(r"\1\\b(?<=\\b\1)", pattern): spelled for pattern, spelled in normalizer.replacers.items()
    }
    return normalizer


def _english_rules(normalizer: EnglishTextNormalizer) -> Rules:
    return Rules(normalizer, _split, describe, BONDS, isolate=_OPENER.search)


def stock(language: str) -> Rules:
    return _english_rules(package_normalizer())


def as_in_transformers(language: str) -> Rules:
    normalizer = package_normalizer(without=_INFORMAL)
    normalizer.standardize_spellings.mapping = {}
    return _english_rules(normalizer)


def basic(language: str) -> Rules:
    return Rules(BasicTextNormalizer(), _split, isolate=_OPENER.search)

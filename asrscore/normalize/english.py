"""Whisper's English normalizer with its faults repaired."""

import re
from collections.abc import Iterable
from functools import cache
from string import ascii_lowercase

import regex
from whisper_normalizer.basic import remove_symbols_and_diacritics
from whisper_normalizer.english import EnglishNumberNormalizer

from asrscore.normalize import english_repairs as repairs
from asrscore.normalize.piecewise import FILLER, WILD, Rules
from asrscore.normalize.raw import normalize_raw, plain_characters
from asrscore.normalize.whisper import CLITIC, DIGIT, NUMBER_TRAITS, SIMPLE_WORD, package_normalizer

_OTHER_SCRIPT = regex.compile(r"(?:[^\P{L}\p{Script=Latin}]\p{M}*|ǂ)+")
_LATIN_ACCENTED = regex.compile(r"[[\p{Script=Latin}\p{M}]--[a-zǂ]]+", regex.VERSION1)
_SPACES = re.compile(r"  +")
_compiled = cache(regex.compile)


def _repair(text: str, table: Iterable[repairs.Repair]) -> str:
    for repair in table:
        text = _compiled(repair.pattern).sub(repair.replacement, text)
        if "  " in text:
            text = _SPACES.sub(" ", text)
    return text


class _Numbers(EnglishNumberNormalizer):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        # Signs stay words: as prefixes they are lost before a currency.
        self.words -= set(self.preceding_prefixers)

    def postprocess(self, s: str) -> str:
        return _repair(super().postprocess(_repair(s, repairs.BEFORE_CENTS)), repairs.AFTER_CENTS)


class English:
    def __init__(self) -> None:
        self._package = package_normalizer(without=("cause", *repairs.WORDLIKE_TITLES))
        self._package.standardize_numbers = _Numbers()
        self._package.standardize_spellings.mapping.update(repairs.SPELLINGS)

    def __call__(self, text: str) -> str:
        text = _plain(_repair(" ".join(text.split()), repairs.TYPED))
        text = _repair(text, (*repairs.PUNCTUATED, *repairs.WORDED))
        # The package drops "and a half" at the start of a text and keeps stray symbols at its ends.
        text = self._package(repairs.BARRIER + text + repairs.BARRIER)
        return _repair(" ".join(repairs.unshield(text).split()), repairs.SCORED)


def _plain(text: str) -> str:
    """Lower case without accents. Other scripts are shielded, since the package would erase their marks."""
    if text.isascii():
        return text.lower()
    text = _OTHER_SCRIPT.sub(lambda found: repairs.shield(normalize_raw(found[0])), plain_characters(text)).lower()
    return _LATIN_ACCENTED.sub(lambda found: remove_symbols_and_diacritics(found[0]).lower(), text)


_UNIT = re.compile("|".join(f"{name}s?" for name in repairs.UNIT_NAMES.values()))
_ACTS_ON_ANY_NEIGHBOUR = re.compile(rf"{repairs.FILLERS}|\b(?:half|st|ph)\b|^[\W_]*(?:'|$)|[&@]|[$€£¢¥₹₩₽°](?!\d)")
_TITLE = re.compile(rf"\b(?:{'|'.join(map(str.title, repairs.WORDLIKE_TITLES))})\.$")
_PART = re.compile(r"[a-z]+")
_CLITIC = re.compile(r"n't\b|(?<=\w)'(?:s|t|d|m|re|ve|ll)\b")
_NUMBER_TRAITS = NUMBER_TRAITS | {"ninth", "ii", "iii", "am", "pm", "clock", "oclock", "p", "lb", "lbs"}
_BONDS = (
    (_NUMBER_TRAITS, _NUMBER_TRAITS | {"and", "a"}),
    ({"and"}, _NUMBER_TRAITS | {"a", "and"}),
    ({"a"}, {"dollar", *EnglishNumberNormalizer().multipliers}),
    ({CLITIC}, {"done", *repairs.AFTER_IS}),
    (repairs.BEFORE_NOUN_POINT, {"point"}),
    (ascii_lowercase, ascii_lowercase),
    (repairs.MONTHS, _NUMBER_TRAITS),
    ({"uh"}, {"huh"}),
    ({"i"}, repairs.AFTER_PRONOUN_I),
)


def _describe(word: str) -> tuple[str, Iterable[str]]:
    plain = _plain(word)
    simple = SIMPLE_WORD.fullmatch(plain)
    if _ACTS_ON_ANY_NEIGHBOUR.search(plain) or _TITLE.search(word):
        return word, (FILLER if simple and re.fullmatch(repairs.FILLERS, simple[1]) else WILD,)
    if simple:
        return simple[1], (DIGIT if _UNIT.fullmatch(simple[1]) else simple[1],)
    parts = _PART.findall(_CLITIC.sub(" ", plain))
    numeric = re.search(r"[\d%]", plain) or any(map(_UNIT.fullmatch, parts))
    return word, [*parts, *_PART.findall(plain)[:1], *[DIGIT] * bool(numeric), *[CLITIC] * ("'" in plain)]


def english(language: str) -> Rules:
    return Rules(English(), describe=_describe, bonds=_BONDS)

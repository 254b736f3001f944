"""The normalizers that know no vocabulary."""

import unicodedata
from functools import partial

import regex

from asrscore.normalize.piecewise import Rules

_INVISIBLE = regex.compile(r"[\p{Default_Ignorable_Code_Point}™℠\u0640]")
_APOSTROPHE = regex.compile(r"[’‘ʼ‛＇]|(?<=\p{L})[´`′](?=\p{L})")
_NATIVE_DIGIT = regex.compile(r"[^\P{Nd}0-9]")
_NOT_SPOKEN = regex.compile(r"[^\p{L}\p{M}\p{N}']+")
_BARE_APOSTROPHES = regex.compile(r"(?<!\S)'++(?!\S)")
_SINGLE_QUOTED = regex.compile(r"(?<!\w)['‘‚](\w(?:[^'‘’]|['’](?=\w)){0,300}+)['‘’]")
_DOTLESS_LANGUAGES = ("tr", "az")


def plain_characters(text: str) -> str:
    """One Unicode form, nothing invisible, straight apostrophes and ASCII digits."""
    text = unicodedata.normalize("NFKC", _APOSTROPHE.sub("'", _INVISIBLE.sub("", text)))
    return _NATIVE_DIGIT.sub(lambda digit: str(unicodedata.decimal(digit[0], digit[0])), text)


def lower_case(text: str, language: str) -> str:
    if language in _DOTLESS_LANGUAGES:
        text = text.replace("I", "ı")
    return text.replace("İ", "i").lower()


def normalize_raw(text: str, language: str) -> str:
    return _BARE_APOSTROPHES.sub("", _NOT_SPOKEN.sub(" ", lower_case(plain_characters(text), language)))


def split_quoted(text: str) -> list[str]:
    """A pair of single quotes is punctuation; a lone apostrophe belongs to its word."""
    if "‘" in text or "‚" in text or text.count("'") > 1:
        text = _SINGLE_QUOTED.sub(r" \1 ", text)
    return text.split()


def raw(language: str) -> Rules:
    return Rules(partial(normalize_raw, language=language), split_quoted)


def verbatim(language: str) -> Rules:
    return Rules(str)

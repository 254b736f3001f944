"""What counts as one token: a word, or a character with its marks."""

from collections.abc import Collection

import regex

UNITS = ("auto", "word", "char")

_SCRIPTS = (
    "Han",
    "Hiragana",
    "Katakana",
    "Bopomofo",
    "Yi",
    "Thai",
    "Lao",
    "Khmer",
    "Myanmar",
    "Tibetan",
    "Tai_Tham",
    "Javanese",
    "Balinese",
)
# The body of a character class. The prolonged sound mark belongs to no one script.
UNSPACED = "".join(rf"\p{{Script={script}}}" for script in _SCRIPTS) + "ー"

_UNSPACED_CHARACTER = regex.compile(rf"[{UNSPACED}]\p{{M}}*")
_SPACED_LETTER = regex.compile(rf"[^\P{{L}}{UNSPACED}]")
_CHARACTER = regex.compile(r"\S\p{M}*")


def is_unspaced(token: str) -> bool:
    return not token.isascii() and _UNSPACED_CHARACTER.match(token) is not None


def is_loosely_spaced(token: str) -> bool:
    """Whether its script has no spaces, or is Hangul, whose writers differ on them."""
    return is_unspaced(token) or "가" <= token[0] <= "힣"


def split_unspaced(text: str) -> str:
    return text if text.isascii() else _UNSPACED_CHARACTER.sub(r" \g<0> ", text)


def characters(token: str) -> list[str]:
    return _CHARACTER.findall(token)


def rate_name(unit: str, ref_tokens: Collection[str]) -> str:
    """WER, CER or MER (mixed error rate), by the tokens that the references hold."""
    if unit != "auto":
        return "CER" if unit == "char" else "WER"
    if not any(not token.isascii() and _UNSPACED_CHARACTER.search(token) for token in ref_tokens):
        return "WER"
    return "MER" if any(map(_SPACED_LETTER.search, ref_tokens)) else "CER"

"""Finding a word or a phrase in texts as they were written."""

from collections.abc import Iterable, Iterator

import regex

from asrscore.normalize.units import UNSPACED

_LETTER = rf"[[\p{{L}}\p{{N}}\p{{M}}]--[{UNSPACED}]]"
# Not between two letters of a script that has spaces, nor within "don't" or "1.5". A possessive may follow.
_WORD_EDGE = (
    rf"(?!(?<={_LETTER})(?:{_LETTER}|['’](?!s\b){_LETTER})|(?<={_LETTER}['’]){_LETTER}|(?<=\d)[.,]\d|(?<=\d[.,])\d)"
)
_APOSTROPHE = regex.compile("['’]")


def whole_words(phrase: str, between: str = r"\s+") -> regex.Pattern[str]:
    """Finds the phrase in any case and with either apostrophe, but not within a longer word.

    >>> whole_words("bank").findall("Bank, banking, the bank's, embankment")
    ['Bank', 'bank']
    """
    words = between.join(_APOSTROPHE.sub("['’]", regex.escape(word)) for word in phrase.split())
    return regex.compile(f"{_WORD_EDGE}(?i:{words}){_WORD_EDGE}", regex.V1, cache_pattern=False)


def candidates(texts: Iterable[str | None], phrase: str) -> Iterator[tuple[int, str]]:
    """The texts that may hold the phrase, with their positions. This is far quicker than the pattern."""
    longest = max(_APOSTROPHE.sub(" ", phrase).casefold().split(), key=len, default="")
    return ((at, text) for at, text in enumerate(texts) if text and longest in text.casefold())


def occurrences(texts: Iterable[str | None], phrase: str) -> dict[int, list[regex.Match[str]]]:
    """By the position of each text that has any."""
    pattern = whole_words(phrase)
    return {at: found for at, text in candidates(texts, phrase) if (found := list(pattern.finditer(text)))}

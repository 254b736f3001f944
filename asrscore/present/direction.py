"""Which way users' text runs."""

import regex
from markupsafe import Markup, escape

_RIGHT_TO_LEFT = r"\p{Bidi_Class=R}\p{Bidi_Class=AL}"
_RTL_LETTER = regex.compile(f"[{_RIGHT_TO_LEFT}]")
_LTR_LETTER = regex.compile(r"\p{Bidi_Class=L}")
# What stands in quotes and has such a letter; or else a run of such words.
_RTL_PHRASE = regex.compile(
    rf"((?<=“)[^“”{_RIGHT_TO_LEFT}]*[{_RIGHT_TO_LEFT}][^“”]*(?=”)"
    rf"|[{_RIGHT_TO_LEFT}](?:[{_RIGHT_TO_LEFT}\p{{M}}\s\u200c\u200d]*[{_RIGHT_TO_LEFT}\p{{M}}])?)"
)
_SAMPLED_LETTERS = 5_000


def direction_of(text: str) -> str:
    """That of most of its words, with a tie going to "rtl"; "" if it has no letter.

    >>> direction_of("iPhone هاتف جديد"), direction_of("Say مرحبا to them"), direction_of("25")
    ('rtl', 'ltr', '')
    """
    if text.isascii():
        return "ltr" if any(map(str.isalpha, text)) else ""
    words = text[:_SAMPLED_LETTERS].split()
    right_to_left = sum(bool(_RTL_LETTER.search(word)) for word in words)
    left_to_right = sum(bool(_LTR_LETTER.search(word)) and not _RTL_LETTER.search(word) for word in words)
    if right_to_left and right_to_left >= left_to_right:
        return "rtl"
    return "ltr" if left_to_right else ""


def isolated(text: str) -> Markup:
    return Markup('<bdi dir="{}">{}</bdi>').format(direction_of(text) or "ltr", text)


def prose(sentence: object) -> Markup:
    """An English sentence, in which what is quoted from right to left cannot disorder the words around it."""
    if isinstance(sentence, Markup) or not isinstance(sentence, str) or sentence.isascii():
        return escape(sentence)
    pieces = _RTL_PHRASE.split(sentence)
    return Markup().join(isolated(piece) if at % 2 else piece for at, piece in enumerate(pieces))

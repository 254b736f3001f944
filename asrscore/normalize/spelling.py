"""A word's case and punctuation, taken off or put on."""

import string

_PUNCTUATION = string.punctuation + "¿¡“”«»…"


def bare(word: str) -> str:
    """Without the case and punctuation that a written word has, and that the verbatim normalizer keeps."""
    return word.strip(_PUNCTUATION).lower()


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves later capitals as they are."""
    return text[:1].upper() + text[1:]

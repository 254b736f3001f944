"""A word's case and punctuation, taken off or put on."""

import string

_PUNCTUATION = string.punctuation + "¿¡“”«»…"
# These stand before a name, so their dot ends no sentence.
TITLES = ("Mr", "Mrs", "Ms", "Dr", "Prof", "St", "Mt", "Sr", "Sra", "Mme")


def bare(word: str) -> str:
    """Without the case and punctuation that a written word has, and that the verbatim normalizer keeps."""
    return word.strip(_PUNCTUATION).lower()


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, it leaves later capitals as they are."""
    return text[:1].upper() + text[1:]

"""Whether two English spellings sound alike, by their Metaphone codes."""

import re

from jellyfish import levenshtein_distance, metaphone

_FIRST_VOWEL = re.compile("^[AEIOU]")
_LETTERS = re.compile("[a-z']{1,40}")
# A code has no vowels but a first one, so a single sound says too little: "you" and "yeah" share theirs.
_FEWEST_SOUNDS = 2
_SOUNDS_TO_SPARE_ONE = 5


def _code(word: str) -> str:
    # Only the first vowel's presence counts, as in Double Metaphone: "auto", "Otto".
    return _FIRST_VOWEL.sub("A", metaphone(word.replace("'", "")))


def sound_alike(word: str, other: str) -> bool:
    """Whether they have the same consonant sounds, or all but one of five or more.

    >>> sound_alike("write", "right"), sound_alike("carotid", "corrupted"), sound_alike("help", "health")
    (True, True, False)
    """
    if not (_LETTERS.fullmatch(word) and _LETTERS.fullmatch(other)):
        return False
    code, other_code = _code(word), _code(other)
    if code == other_code:
        return len(code) >= _FEWEST_SOUNDS
    return max(len(code), len(other_code)) >= _SOUNDS_TO_SPARE_ONE and levenshtein_distance(code, other_code) == 1

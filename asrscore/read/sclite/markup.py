"""The marks within sclite's texts: `{ a / b }` alternatives, `(optional)` words, the null word `@` and `word;tags`."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import product

from asrscore import limits
from asrscore.read.transcript import Transcript

NULL_WORD = "@"
_ANY_MARK = re.compile(r"[{(@;]")
_TOKEN_OUTSIDE_BRACES = re.compile(r"\{|[^\s{]+")
_TOKEN_INSIDE_BRACES = re.compile(r"[{/}]|[^\s{/}]+")
_OPTIONAL_WORD = re.compile(r"\(([^()]+)\)")
_TAGS = re.compile(r"(?<=[^\\]);.*")

Slots = list[tuple[str, ...]]


def untagged(word: str) -> str:
    r"""The word up to its first semicolon that has something before it. `\;` is a semicolon within the word."""
    return _TAGS.sub("", word).replace("\\;", ";") if ";" in word else word


def _tokens(text: str) -> Iterator[str]:
    """Marks and untagged words. A slash is a mark only within braces, so "and/or" is a word."""
    at, depth = 0, 0
    while found := (_TOKEN_INSIDE_BRACES if depth else _TOKEN_OUTSIDE_BRACES).search(text, at):
        token, at = found[0], found.end()
        if token == "{":
            depth += 1
        elif token == "}" and depth:
            depth -= 1
        yield untagged(token)


def _slots(tokens: Iterator[str], depth: int) -> tuple[Slots, str]:
    """The slots up to the end of one alternative, and the token that ended it."""
    slots: Slots = []
    for token in tokens:
        if depth and token in ("/", "}"):
            return slots, token
        if token == "{":
            slots.append(_readings(tokens, depth + 1))
        elif optional := _OPTIONAL_WORD.fullmatch(token):
            slots.append((optional[1], ""))
        else:
            slots.append(("" if token == NULL_WORD else token,))
    return slots, ""


def _readings(tokens: Iterator[str], depth: int) -> tuple[str, ...]:
    """Every reading of the alternatives up to the closing brace."""
    if depth > limits.ALTERNATIVE_DEPTH:
        raise ValueError(f"alternatives are nested more than {limits.ALTERNATIVE_DEPTH} deep")
    readings: list[str] = []
    ending = "/"
    while ending == "/":
        slots, ending = _slots(tokens, depth)
        if len(readings) + math.prod(map(len, slots)) > limits.ALTERNATIVES:
            raise ValueError(f"one place has more than {limits.ALTERNATIVES:,} alternatives")
        # As in sclite, `{ a / }` has one reading: only the null word stands for silence.
        if slots:
            readings += (" ".join(filter(None, words)) for words in product(*slots))
    if not ending:
        raise ValueError("a { has no closing }")
    return tuple(readings) or ("",)


def from_tokens(tokens: Sequence[str]) -> str | Transcript:
    """A `Transcript` if the untagged words and marks have several readings, and otherwise their only one."""
    slots, _ = _slots(iter(tokens), 0)
    if any(len(slot) > 1 for slot in slots):
        return Transcript(" ".join(tokens), alternatives=tuple(slots))
    return " ".join(reading for (reading,) in slots if reading)


def from_text(text: str) -> str | Transcript:
    """The words of a trn or stm line.

    >>> from_text("take;verb @ one and/or two")
    'take one and/or two'
    >>> from_text("(uh) take {two/too/@}").alternatives
    (('uh', ''), ('take',), ('two', 'too', ''))
    """
    return from_tokens(list(_tokens(text))) if _ANY_MARK.search(text) else text

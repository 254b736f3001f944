"""Labels with no colon, which only the layout of a whole transcript tells from speech."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from typing import NamedTuple

from asrscore.plan.unspoken.cells import MOST, written_lines
from asrscore.plan.unspoken.labels import WHOLE_NAME, is_usual
from asrscore.plan.unspoken.patterns import Lazy, lazy

# Ann Lee ⇥ text
_BEFORE_TAB = lazy(r"^(?P<name>[^\t\n]{1,60}+)\t", re.MULTILINE)
# Q. text
_QUESTION_OR_ANSWER = lazy(r"^[ \t]*+(?P<name>[QA])\.[ \t]", re.MULTILINE)
# Ann Lee ⏎ text
_ALONE = lazy(r"^[ \t]*+(?P<name>.{0,59}\S)[ \t\r]*+$", re.MULTILINE)
# The first line of a paragraph that has a second
_PARAGRAPH_HEAD = lazy(r"(?:\A|\n[ \t\r]*+\n)(.++)(?=\n[ \t]*+\S)")
# Written like names, and as apt to recur alone on a line.
_REPLIES = frozenset(
    "yes yeah yep no nope ok okay right sure well so oh ah uh um hmm mhm mm-hmm uh-huh hi hello bye thanks sorry "
    "good great fine exactly what why ja nein nee oui non sí sim não да нет".split()
)


class Layout(NamedTuple):
    """`pattern` finds the places of labels, and `names` are those that stand there."""

    pattern: Lazy
    names: Collection[str]

    def with_colons(self, text: str) -> str:
        """The text with those labels written as "Ann: "."""
        return self.pattern().sub(lambda match: f"{match['name']}: " if match["name"] in self.names else match[0], text)


def _is_name(head: str) -> bool:
    return not head.islower() and head.casefold() not in _REPLIES and WHOLE_NAME().fullmatch(head) is not None


def _speakers_among(heads: Sequence[str]) -> set[str]:
    """The names among the heads of turns, if most are names, of several speakers, and half recur or are usual ones."""
    counts = Counter(heads)
    if len(counts) < 2 or sum(count for head, count in counts.items() if count > 1 or is_usual(head)) * 2 < len(heads):
        return set()
    names = {head for head in counts if is_usual(head) or _is_name(head)}
    return names if sum(counts[name] for name in names) >= len(heads) * MOST else set()


def _headings(text: str, lines: Sequence[str]) -> set[str]:
    """Names that head the paragraphs, or every other line, and stand nowhere else. Roles need only open the text."""
    choices = [[head.strip() for head in _PARAGRAPH_HEAD().findall(text.strip())], lines[::2]]
    if is_usual(lines[0]):
        choices.append(list(filter(is_usual, lines)))
    for heads in choices:
        names = _speakers_among(heads)
        uses = sum(line in names for line in lines)
        if names and uses == sum(head in names for head in heads) and uses * 2 <= len(lines):
            return names
    return set()


def layout_of(text: str) -> Layout | None:
    """How a transcript writes its labels, if without colons. "A. Lincoln was" and a recurring "Yes" show no layout."""
    lines = written_lines(text)
    if len(lines) < 2:
        return None
    # A turn may run over several lines.
    letters = _QUESTION_OR_ANSWER().findall(text)
    if len(set(letters)) > 1 and len(letters) * 4 >= len(lines):
        return Layout(_QUESTION_OR_ANSWER, set(letters))
    heads = _BEFORE_TAB().findall(text)
    if len(heads) * 2 >= len(lines) and (names := _speakers_among(heads)):
        return Layout(_BEFORE_TAB, names)
    names = _headings(text, lines)
    return Layout(_ALONE, names) if names else None

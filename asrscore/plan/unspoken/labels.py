"""How a speaker's label is written, and where in a line it stands."""

import re
from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from asrscore.plan.unspoken.patterns import lazy

# Broadcast captions mark a change of speaker, and name nobody.
CHANGE = ">>"

# The lower-case letters of Latin, Greek and Cyrillic. Scripts without case pass as capitalized.
_LOWER = "".join(filter(str.islower, map(chr, range(0x530))))
# O'Neil · SPEAKER_00 · डॉक्टर, whose vowel signs are no letters to `re`
_WORD = r"[^\W\d_][\w'’\u0300-\u036f\u0900-\u0963\u0966-\u0eff-]{0,29}+"
_CAPITALIZED = rf"(?:(?:Dr|Mrs?|Ms|Prof|DR|MRS?|MS|[A-Z])\. ?)?(?![{_LOWER}]){_WORD}"
_PARTICLE = r"(?:van|von|de[lnr]?|d[aiu]|la|bin|al) "
# Ann · Dr. Ann van Lee · Speaker 1 · Ann Lee (Host) · spk_0 · speaker 1
NAME = (
    rf"(?:{_CAPITALIZED}(?: (?:{_PARTICLE}){{0,2}}{_CAPITALIZED}){{0,3}}|(?i:speaker [a-z])|{_WORD})"
    r"(?: #?\d{1,3})?(?: \([^\W\d][^()\n]{0,30}\))?"
)
WHOLE_NAME = lazy(NAME)

_SPEAKER = (
    "speaker|spkr?|participant|sprecher|locuteur|hablante|orador|falante|parlante|spreker|спикер|говорящий"
    "|说话人|說話人|发言人|話者|화자"
)
_ROLE = (
    "doctor|patient|nurse|clinician|physician|therapist|agent|customer|caller|client|operator|interviewer|interviewee"
    "|respondent|moderator|host|guest|narrator|speaker|unknown speaker|医生|醫生|患者|病人|客服|客户|医師|의사|환자"
)
# Speaker 1 · SPEAKER_00 · Speaker A · spk0 · Caller 2
NUMBERED_NAME = rf"(?:{_SPEAKER}|{_ROLE})(?:[ _-]?#?\d{{1,3}}|[ _-][a-z])"
NUMBERED = lazy(NUMBERED_NAME, re.IGNORECASE)
ROLE = lazy(_ROLE, re.IGNORECASE)

# What may come between the start of a line and its label: ">> " · "- " · a timestamp that is being kept
_LINE_START = lazy(r"(?:^|>>|\|>|\d[\])]|\d:\d\d(?:[.,]\d++)?)[ \t]*+(?:[-–—][ \t]*+)?\Z", re.MULTILINE)
# Hello. · "Hello?" · [laughs] · and then—
_SENTENCE_END = lazy(r"(?:[.?!…。？！।؟\]—]|--)[\"'”’»」)]?\s*+(?:[-–] )?\Z")
_LOOK_BACK = 24


class Place(Enum):
    """What a label stands at the start of."""

    LINE = auto()
    SENTENCE = auto()
    WORD = auto()


class Site(NamedTuple):
    """Something that is written like a label. `start` and `end` take in its colon, brackets and asterisks."""

    name: str
    start: int
    end: int
    place: Place
    has_colon: bool = True
    is_bare: bool = False


def is_usual(name: str) -> bool:
    """Whether it is a role or a numbered speaker."""
    return bool(ROLE().fullmatch(name) or NUMBERED().fullmatch(name))


def label_pattern(name: str) -> str:
    """Finds "Ann:", "**Ann:**", "*ANN:", "[Ann]:", "[Ann]", and a bare "Ann" alone on a line or before a timestamp."""
    return (
        r"(?m)(?<![\w'’])(?:(?P<bold>\*\*|__)|^\*(?=\w{1,8}:\s))?"
        rf"(?P<bracket>\[)?(?P<name>{name})(?(bracket)\])(?(bold)(?:\*\*|__)?)"
        # The colons of "John 3:16" and "https://" end no label.
        r"(?:(?P<colon>[ \xa0]?(?:：|(?<!\d):(?!//)|:(?!\d)))(?(bold)(?:\*\*|__)?)"
        r"|(?(bracket)|(?P<bare>(?=[ \t\r]*+$|(?:[ \t]{2,}+|\t| [(\[]| (?=0))\d{1,3}:\d\d))))"
    )


def _place(text: str, start: int) -> Place:
    earliest = max(start - _LOOK_BACK, 0)
    if start == 0 or text[start - 1] == "\n" or _LINE_START().search(text, earliest, start):
        return Place.LINE
    return Place.SENTENCE if _SENTENCE_END().search(text, earliest, start) else Place.WORD


def sites(pattern: re.Pattern[str], text: str) -> Iterator[Site]:
    """The matches of a `label_pattern`."""
    for match in pattern.finditer(text):
        place, is_bare = _place(text, match.start()), match["bare"] is not None
        if place is Place.LINE or not is_bare:
            yield Site(match["name"], match.start(), match.end(), place, bool(match["colon"]), is_bare)

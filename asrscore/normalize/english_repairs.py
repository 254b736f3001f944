"""What English needs beyond the rules for any language, each with a text and exactly what it becomes.

A repair that looks across a space needs a bond in `english.py`; a property test holds the two together.
"""

from collections.abc import Callable
from typing import NamedTuple

import regex


class Repair(NamedTuple):
    example: str
    becomes: str
    pattern: str
    replacement: str | Callable[[regex.Match[str]], str]


def _any_of(words: str) -> str:
    return rf"(?:{'|'.join(words.split())})\b"


FILLERS = r"\b(?:u+m+|u+h+m*|erm|h+m+|mm+|m+h+m+)\b"
# After a noun, 's before one of these is a verb.
AFTER_IS = """a an the not been got gone going gonna here there in on at out up off over so too very just still already
    always never really now also about coming getting doing being my your his her our their no"""
_NEVER_POSSESSIVE = """it he she that there here what who where when why how everyone everybody everything something
    nothing name"""
_MAGNITUDES = {"k": "thousand", "m": "million", "mm": "million", "mn": "million", "b": "billion", "bn": "billion"}

# What the package's list of spellings lacks, or has wrong.
SPELLINGS = {
    "archaeology": "archeology", "pummelled": "pummeled", "pummelling": "pummeling", "snowploughs": "snowplows",
    "tranquilly": "tranquilly", "flyer": "flier", "flyers": "fliers", "oedema": "edema", "practising": "practicing",
    "diarise": "diarize", "enquire": "inquire", "enquired": "inquired", "enquiry": "inquiry", "enquiries": "inquiries",
}  # fmt: skip

# On the text as typed, while punctuation still shows what was meant.
TYPED = (
    Repair("'cause", "because", r"(?i)(?<!\w)'cause\b(?!')", "because"),
    Repair("in 't'", "in t", r"(?i)(?<!\w)'(?!(?:s|d|m|re|ve|ll)\b(?!'))|'(?!\w)", " "),
    Repair("it 's", "it is", r"(?<=\w) (?=')", ""),
    Repair("U.S.", "us", r"(?i)(?<![\w'.])[a-z](?:\.[a-z]\b)+", lambda found: found[0].replace(".", "")),
    Repair(
        "www.example.com",
        "www dot example dot com",
        r"(?i)(?<=\w)\.(?=(?:[\w@-]{1,40}+\.){0,4}(?:com|org|net|edu|gov|io|uk)\b)",
        " dot ",
    ),
    Repair(
        "$5m",
        "5-million $",
        rf"(?i)(?<=[$€£])(\d[\d,.]*+)({_any_of(' '.join(_MAGNITUDES))})",
        lambda found: f"{found[1]} {_MAGNITUDES[found[2].lower()]}",
    ),
    Repair("press *1", "press star 1", r"(?<![\w*])\*(?=\d++(?!\*))", " star "),
    Repair("<5", "less than 5", r"(?<!\S)<(?= ?[$€£]?\d)", " less than "),
    Repair(">5", "more than 5", r"(?<!\S)>(?= ?[$€£]?\d)", " more than "),
    Repair("C#", "c sharp", r"(?i)(?<=\b[a-g])#(?!\w)", " sharp "),
    # Only before digits may it be short for "number".
    Repair("No. No. 5", "no no. 5", r"(?<=\bNo)\.(?! ?\d)", ","),
    Repair("#5", "number 5", r"#(?=\d)", " number "),
)

# On tokens in lower case, before the package spells out contractions.
WORDED = (
    Repair("uh-huh", "uhhuh", r"\buh huh\b", "uhhuh"),
    Repair("cannot", "can not", r"\bcannot\b", "can not"),
    Repair("shan't", "shall not", r"\bshan't\b", "shall not"),
)

# After it.
EXPANDED = (
    Repair(
        "it's Ann's, and Ann's not here",
        "it is ann's and ann is not here",
        rf"(?<=\b{_any_of(_NEVER_POSSESSIVE)})'s\b|(?<=[a-z])'s(?= {_any_of(AFTER_IS)})",
        " is",
    ),
)

REPAIRS = (*TYPED, *WORDED, *EXPANDED)

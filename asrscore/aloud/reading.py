"""One way to read a token aloud, and the marks that tokens may carry."""

from enum import Enum, StrEnum, auto
from typing import NamedTuple

# Between the words of one number, as in "twenty-five".
JOINER = "-"
# After a number in words, where punctuation parted it from the next: "fifteen," "twenty".
PAUSE = ","
# The tokens for the dash of "5-10" and the sign of "-5".
RANGE, MINUS = "–", "−"


class Reason(StrEnum):
    """Why two stretches are the same speech. Where several apply, the first is given."""

    CAPTION = "caption"
    NUMBER = "number"
    ABBREVIATION = "abbreviation"
    SPACING = "spacing"
    SPELLING = "spelling"


class Form(Enum):
    WORDS = auto()
    DIGITS = auto()


class Split(Enum):
    """Whether several tokens of the other side may add up to one reading."""

    # "one" and "five" are not 15.
    NEVER = auto()
    # "fifteen twenty" may be 1520, and "fifteen, twenty" is not.
    WITHOUT_PAUSE = auto()
    # "twenty-five" may be "twenty, five", which only punctuates it otherwise, and is not "20, 5".
    WITHIN_WORDS = auto()
    # A telephone number is read with pauses.
    ALWAYS = auto()


class Reading(NamedTuple):
    """`letters` have no spaces. `reason` is None for a token read as it is written."""

    letters: str
    reason: Reason | None = None
    form: Form = Form.WORDS
    split: Split = Split.ALWAYS
    # The one form that the other side may have: 12.50 is "twelve fifty", and so is 1250, but they are not each other.
    only_against: Form | None = None
    # How many tokens it reads: "1.50 $" is "one dollar fifty".
    tokens: int = 1

    def may_face(self, other: Reading) -> bool:
        return self.only_against in (None, other.form) and other.only_against in (None, self.form)

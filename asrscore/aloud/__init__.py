"""How tokens can be read aloud, in any language that CLDR describes."""

from asrscore.aloud.reader import Reader
from asrscore.aloud.reading import PAUSE, RANGE, Reading, Reason

__all__ = ["PAUSE", "RANGE", "Reader", "Reading", "Reason"]

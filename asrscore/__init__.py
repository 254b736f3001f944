"""Speech-recognition error analysis: which arm is better, whether that holds, where it fails and why."""

from asrscore.align import Alignment
from asrscore.corpus import Corpus
from asrscore.errors import InputError
from asrscore.notebook import attach_displays
from asrscore.project.loading import load
from asrscore.scoring import Comparison, Scores, diff, score
from asrscore.settings import Settings
from asrscore.version import __version__

__all__ = [
    "Alignment",
    "Comparison",
    "Corpus",
    "InputError",
    "Scores",
    "Settings",
    "__version__",
    "diff",
    "load",
    "score",
]

attach_displays()

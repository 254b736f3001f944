"""Speech-recognition error analysis: which arm is better, whether that holds, where it fails and why."""

from asrscore.align import Alignment
from asrscore.corpus import Corpus, load
from asrscore.errors import InputError
from asrscore.scoring import Comparison, Scores, diff, score
from asrscore.settings import Settings

__version__ = "0.1.0"
__all__ = ["Alignment", "Comparison", "Corpus", "InputError", "Scores", "Settings", "diff", "load", "score"]

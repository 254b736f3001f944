"""A corpus and settings to scores: counts by arm and utterance, with a signature."""

from asrscore.scoring.comparison import Comparison
from asrscore.scoring.run import diff, rescored, score
from asrscore.scoring.scores import Scores

__all__ = ["Comparison", "Scores", "diff", "rescored", "score"]

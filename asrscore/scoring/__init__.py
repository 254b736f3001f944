"""A corpus and settings to scores: counts by arm and utterance, with a signature."""

from asrscore.scoring.comparison import Comparison
from asrscore.scoring.scorer import Progress, Scorer, diff, score
from asrscore.scoring.scores import Scores, cached

__all__ = ["Comparison", "Progress", "Scorer", "Scores", "cached", "diff", "score"]

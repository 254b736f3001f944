"""Corpora and settings to scores: counts by arm and utterance, with a signature."""

from asrscore.scoring.benchmark import Benchmark
from asrscore.scoring.comparison import Comparison, Gap
from asrscore.scoring.scorer import Progress, Scorer, diff, score, score_sets
from asrscore.scoring.scores import Scores
from asrscore.scoring.standings import Standings, cached

__all__ = [
    "Benchmark",
    "Comparison",
    "Gap",
    "Progress",
    "Scorer",
    "Scores",
    "Standings",
    "cached",
    "diff",
    "score",
    "score_sets",
]

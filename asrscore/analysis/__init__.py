"""Scores to DataFrames that say where arms fail and why.

Each function takes what `asrscore.score` returned, follows its metric, and gives rates in percent. Where it takes two
arms, it compares them on the utterances that both are scored on, and a difference is X minus Y, in points. Those whose
argument is a `Standings` also take what `asrscore.score_sets` returned. The tables are yours to change.
"""

from asrscore.analysis.breakdown import causes, explain
from asrscore.analysis.confidence import confidence
from asrscore.analysis.detail import detail
from asrscore.analysis.errors import error_table
from asrscore.analysis.forgiveness import forgiven
from asrscore.analysis.robustness import robustness, sensitivity
from asrscore.analysis.slices import compare_slices, slices
from asrscore.analysis.suspects import suspect_references
from asrscore.analysis.terms import key_terms, terms_never_said
from asrscore.analysis.tradeoff import tradeoff, trend
from asrscore.analysis.words import confusions, fixed_and_broken, word_accuracy

__all__ = [
    "causes",
    "compare_slices",
    "confidence",
    "confusions",
    "detail",
    "error_table",
    "explain",
    "fixed_and_broken",
    "forgiven",
    "key_terms",
    "robustness",
    "sensitivity",
    "slices",
    "suspect_references",
    "terms_never_said",
    "tradeoff",
    "trend",
    "word_accuracy",
]

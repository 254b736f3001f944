"""Speech-recognition error analysis: which arm is better, whether that holds, where it fails and why.

An *arm* is one system or configuration under test. `load` reads files into a `Corpus`, `score` turns that into
`Scores`, and `asrscore.analysis` makes tables of those. `load_sets` and `score_sets` do the same for several test sets.

>>> corpus = Corpus.of("calls", ["u1"], ["Take two tablets now."], {"old": ["take to"], "new": ["take 2 tablet now"]})
>>> scores = score(corpus)
>>> {arm: scores.rate(arm) for arm in scores.ranked}
{'new': 25.0, 'old': 75.0}
"""

# ruff: noqa: E402
from asrscore.limits import spare_address_space

spare_address_space()

from asrscore.align import Alignment
from asrscore.corpus import Corpus
from asrscore.errors import InputError
from asrscore.notebook import attach_displays
from asrscore.project.loading import load, load_sets
from asrscore.scoring import Benchmark, Comparison, Scores, diff, score, score_sets
from asrscore.settings import Settings
from asrscore.version import __version__

__all__ = [
    "Alignment",
    "Benchmark",
    "Comparison",
    "Corpus",
    "InputError",
    "Scores",
    "Settings",
    "__version__",
    "diff",
    "load",
    "load_sets",
    "score",
    "score_sets",
]

attach_displays()

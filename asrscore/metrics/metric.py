"""What a metric is."""

from collections.abc import Callable
from dataclasses import dataclass

from asrscore.align import AlignedRun
from asrscore.metrics.term_finder import TermFinder
from asrscore.normalize.tokens import Indexes


@dataclass(frozen=True, eq=False)
class Counts:
    """An entry per utterance. A rate is 100 × the sum of `errors` / the sum of `total`."""

    errors: Indexes
    total: Indexes


@dataclass(frozen=True)
class Metric:
    """In `label`, `{}` stands for WER, CER or MER, as the tokens are words, characters or both."""

    name: str
    label: str
    count: Callable[[AlignedRun, TermFinder], Counts]

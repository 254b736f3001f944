"""What a metric is, and what it is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal, NamedTuple, Protocol

from asrscore.align import AlignedRun, Alignment
from asrscore.align.run import Mask
from asrscore.cache import Cache
from asrscore.metrics.term_finder import TermFinder
from asrscore.normalize.tokens import Indexes, Tokens
from asrscore.read.transcript import Transcripts


class Pipeline(Protocol):
    """The steps of scoring under the settings in use, for a metric that needs tokens of its own."""

    @property
    def unit(self) -> str: ...

    def tokens(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens: ...

    def as_written(self, texts: Sequence[str], languages: Sequence[str]) -> Tokens: ...

    def aligned(self, refs: Sequence[str], hyps: Sequence[str], languages: Sequence[str]) -> AlignedRun: ...


@dataclass(frozen=True, eq=False)
class Evidence:
    """One arm's run on one set."""

    words: AlignedRun
    references: Transcripts
    outputs: Transcripts
    languages: Sequence[str]
    terms: TermFinder
    pipeline: Pipeline
    # The cache's sections for this run, and for all runs on these references.
    run_cache: Cache
    set_cache: Cache

    def once[Result](self, compute: Callable[[Evidence], Result]) -> Result:
        """`compute(self)`, cached. The result must rest on this run's texts alone."""
        return self.run_cache.get(compute, None, partial(compute, self))

    def once_for_set[Result](self, compute: Callable[[Evidence], Result]) -> Result:
        """`compute(self)`, cached for all runs. The result must rest on the references alone."""
        return self.set_cache.get(compute, None, partial(compute, self))


@dataclass(frozen=True, eq=False)
class Counts:
    """An entry per utterance. A rate is 100 × the sum of `errors` / the sum of `total`."""

    errors: Indexes
    total: Indexes


def precision_and_recall(said: int, written: int, correct: int) -> dict[str, Any]:
    """From how often something is in the references, in the outputs, and in both at one place."""
    return {
        "said": said,
        "written": written,
        "correct": correct,
        "recall": 100 * correct / said if said else None,
        "precision": 100 * correct / written if written else None,
        "f1": 200 * correct / (said + written) if said + written else None,
    }


class Marked(NamedTuple):
    """An utterance's diff, and the steps that the metric counts, each with its cause if the metric names one."""

    alignment: Alignment
    errors: Mapping[int, str]


@dataclass(frozen=True)
class Metric:
    """In `label`, `{}` stands for WER, CER or MER, as the tokens are words, characters or both."""

    name: str
    label: str
    meaning: str
    # What `Counts.total` counts, in the singular. "" is the scored token.
    counted: str
    count: Callable[[Evidence], Counts]
    # None where the metric counts every error of the words' alignment.
    mark: Callable[[Evidence, int], Marked] | None = None
    # Why these runs on a set cannot be scored by it, or "".
    lacks: Callable[[Sequence[Evidence]], str] = lambda runs: ""
    # What to know of an arm's rate, in words that follow its name, or "".
    remark: Callable[[Evidence], str] = lambda run: ""
    # Its own causes, with their meanings. A metric has them if its diffs are not the words' alignment.
    causes: Mapping[str, str] = field(default_factory=dict, hash=False)
    # Each cause's errors by utterance, where single errors cannot be given a cause.
    split: Callable[[Evidence], Mapping[str, Indexes]] | None = None
    # Rows that say more than the rate, over some of the utterances. A key `at` is an utterance's position.
    detail: Callable[[Evidence, Mask], list[dict[str, Any]]] | None = None
    # The tokens of its diffs: the scored ones, those of `Pipeline.as_written`, or any in an order of its own.
    diff_tokens: Literal["scored", "written", "rearranged"] = "scored"

    @property
    def is_wer(self) -> bool:
        """Whether it counts every error of the words' alignment, and nothing else."""
        return self.mark is None

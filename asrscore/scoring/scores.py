"""Scored arms, with their intervals and comparisons."""

from collections import Counter
from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial, wraps
from itertools import combinations
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from asrscore.align import AlignedRun, Alignment
from asrscore.align.origins import source_spans
from asrscore.align.run import Mask
from asrscore.cache import Cache
from asrscore.corpus import Corpus
from asrscore.corpus.model import no_such_arm
from asrscore.errors import InputError
from asrscore.metrics import METRICS, Counts, Metric
from asrscore.metrics.term_finder import TermFinder
from asrscore.normalize import normalizers_for
from asrscore.normalize.tokens import Indexes, Tokens
from asrscore.normalize.units import rate_name
from asrscore.scoring.blocks import UTTERANCE, Blocks, other_blockings
from asrscore.scoring.comparison import Comparison, rounded
from asrscore.scoring.coverage import head_to_head, never_given
from asrscore.scoring.signature import signature
from asrscore.scoring.text import Tokenizers
from asrscore.settings import Settings
from asrscore.stats import Bootstrap, Estimate, holm, verdict
from asrscore.stats.spread import MIN_BLOCKS

if TYPE_CHECKING:
    import pandas as pd

    from asrscore.scoring.scorer import Progress, Scorer

EVERY_ARM = 1_000
_FEW_BLOCKS = 20


def cached[Function: Callable[..., Any]](keep: int = 1) -> Callable[[Function], Function]:
    """Keep the latest results of a function of `Scores` in the scorer's cache."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def recall(scores: Scores, /, *args: Hashable, **kwargs: Hashable) -> Any:
            compute = partial(function, scores, *args, **kwargs)
            return scores.cache.get((function, scores.metric.name), (args, *kwargs.items()), compute, keep=keep)

        return cast("Function", recall)

    return decorate


@dataclass(frozen=True, eq=False)
class Scored:
    """What a scorer keeps of one scoring. Nothing in it points back at the scorer, so it is freed with it at once."""

    corpus: Corpus
    settings: Settings
    languages: Sequence[str]
    refs: Tokens
    aligned: Mapping[str, AlignedRun]
    blocks: Blocks
    terms: TermFinder
    # The cache's sections: one for these scores, and one for each run, which outlives a change of the other runs.
    cache: Cache
    run_caches: Mapping[str, Cache]


class Scores:
    """The arms of a corpus, scored under some settings. `scores[arm]` is one arm's tokens and counts.

    Rates, intervals and verdicts are those of `metric`, which is the word error rate unless `by` chose another.
    """

    def __init__(self, scorer: Scorer, scored: Scored, metric: Metric = METRICS["wer"]) -> None:
        self._scorer, self._scored, self.metric = scorer, scored, metric
        self.corpus, self.settings, self.cache = scored.corpus, scored.settings, scored.cache
        self.languages, self.refs, self.blocks, self.terms = scored.languages, scored.refs, scored.blocks, scored.terms
        self.arms = tuple(scored.aligned)

    def __repr__(self) -> str:
        return f"<Scores of {', '.join(self.arms)}: {self.signature}>"

    def __getitem__(self, arm: str) -> AlignedRun:
        if arm not in self._scored.aligned:
            raise no_such_arm(arm, self.arms)
        return self._scored.aligned[arm]

    def by(self, metric: str) -> Scores:
        """The same alignments, counted by another metric."""
        return Scores(self._scorer, self._scored, METRICS[metric])

    def rescored(self, arms: Sequence[str] = (), progress: Progress | None = None, **options: Any) -> Scores:
        """The same corpus under other settings, for `arms` at least."""
        settings = replace(self.settings, **options)
        # Under "shared" every arm has a say in which utterances count.
        if not arms or settings.missing == "shared":
            arms = self.arms
        return self._scorer.score(self.corpus, settings, arms, progress).by(self.metric.name)

    def of_run[Result](self, arm: str, compute: Callable[[Scores, AlignedRun], Result]) -> Result:
        """A result that depends on one arm's alignments and the key terms alone, and is kept while those last."""
        run = self[arm]
        return self._scored.run_caches[arm].get(compute, self.terms, partial(compute, self, run))

    @property
    @cached()
    def rate_name(self) -> str:
        """WER, CER or MER, as the tokens are words, characters or both."""
        return rate_name(self.settings.unit, self.refs.frequencies())

    @property
    def label(self) -> str:
        return self.metric.label.format(self.rate_name)

    @property
    @cached()
    def language_counts(self) -> Counter[str]:
        return Counter(self.languages)

    @property
    def normalizers(self) -> list[str]:
        return normalizers_for(self.settings.normalizer, self.language_counts)

    @property
    @cached()
    def positions(self) -> Mapping[str, int]:
        return MappingProxyType({utterance: at for at, utterance in enumerate(self.corpus.ids)})

    def scored(self, *arms: str) -> Mask:
        """The utterances on which all these arms are scored, under the missing policy."""
        needed = {"shared": self.arms, "skip": arms}.get(self.settings.missing, ())
        return np.asarray(np.logical_and.reduce([~self.never_given, *(self[arm].answered for arm in needed)]))

    @property
    @cached()
    def never_given(self) -> Mask:
        """Under `auto`, the utterances for which more than half of the loaded arms, and at least two, have no row."""
        return never_given(self.corpus.runs) & (self.settings.missing == "auto")

    @property
    def missing_policy(self) -> str:
        """The one in effect: `auto` is `empty` where it leaves nothing out."""
        return "empty" if self.settings.missing == "auto" and not self.never_given.any() else self.settings.missing

    @property
    @cached()
    def are_uneven(self) -> bool:
        """Whether the arms are scored on different utterances, so that their rates cannot be compared."""
        shared = self.scored(*self.arms)
        return any(not np.array_equal(self.scored(arm), shared) for arm in self.arms)

    @cached(EVERY_ARM)
    def counts(self, arm: str) -> Counts:
        return self.metric.count(self[arm], self.terms)

    def errors(self, arm: str) -> Indexes:
        """The errors on each utterance, read-only."""
        return self.counts(arm).errors

    def totals(self, arm: str) -> Indexes:
        """What each utterance's errors are a share of: for the word error rate, its reference words."""
        return self.counts(arm).total

    def rate(self, arm: str, among: Mask | None = None) -> float | None:
        """In percent, on the utterances that the arm is scored on or on those `among`. None with nothing to count."""
        among = self.scored(arm) if among is None else among
        total = self.totals(arm)[among].sum()
        return float(100 * self.errors(arm)[among].sum() / total) if total else None

    def forgiven_share(self, arm: str) -> float | None:
        """In percent, of all the arm's differences from the references. None if it has none."""
        run, among = self[arm], self.scored(arm)
        forgiven, counted = run.forgiven_errors[among].sum(), run.edits[:, among].sum()
        return float(100 * forgiven / (forgiven + counted)) if forgiven + counted else None

    def wer(self, arm: str, among: Mask | None = None) -> float | None:
        return self.by("wer").rate(arm, among)

    @property
    @cached()
    def ranked(self) -> list[str]:
        """The arms, best first."""
        return self.ranked_on(self.scored())

    def ranked_on(self, among: Mask) -> list[str]:
        """By their rates on these utterances or, where each has its own, by how they do pair by pair."""
        if not self.are_uneven:
            return sorted(self.arms, key=lambda arm: ((rate := self.rate(arm, among)) is None, rate))
        errors, totals, scored = (np.array(list(map(of, self.arms))) for of in (self.errors, self.totals, self.scored))
        return [self.arms[at] for at in head_to_head(errors, totals, scored & among)]

    def _position(self, utterance: str) -> int:
        if str(utterance) not in self.positions:
            raise InputError(f"there is no utterance {utterance!r}")
        return self.positions[str(utterance)]

    def alignment(self, arm: str, utterance: str) -> Alignment:
        """One arm's output against the reference of the utterance with this id. A notebook shows it as a diff."""
        at = self._position(utterance)
        run = self[arm]
        return Alignment(run.refs[at], run.hyps[at], self._paired_script(arm, at), run.forgiven.get(at, ()))

    @cached(500)
    def _paired_script(self, arm: str, at: int) -> str:
        return self[arm].alignment(at).script

    def source_spans(self, arm: str, utterance: str) -> tuple[list[slice], list[slice]]:
        """Where each token of `alignment` stands in the reference as written, and in the output as written."""
        at, run = self._position(utterance), self[arm]
        tokenize = Tokenizers(self.settings)[self.languages[at]]
        output = self.corpus.run(arm).transcripts.texts[at] or ""
        return source_spans(self.corpus.refs[at], run.refs[at], tokenize), source_spans(output, run.hyps[at], tokenize)

    @cached(8)
    def _bootstrap_of(self, arms: tuple[str, ...]) -> Bootstrap:
        among = self.scored(*arms)
        errors = np.array([self.errors(arm)[among] for arm in arms])
        totals = np.array([self.totals(arm)[among] for arm in arms])
        return Bootstrap(errors, totals, self.blocks.index[among], self.settings.resamples, self.settings.seed)

    def _bootstrap(self, *arms: str) -> tuple[Bootstrap, list[int]]:
        """One bootstrap serves all arms that are scored on the same utterances."""
        together = self.arms if np.array_equal(self.scored(*arms), self.scored(*self.arms)) else arms
        return self._bootstrap_of(together), [together.index(arm) for arm in arms]

    @cached(EVERY_ARM)
    def estimate(self, arm: str) -> Estimate:
        """The arm's rate with its 95% interval."""
        bootstrap, (index,) = self._bootstrap(arm)
        return bootstrap.rate(index)

    @property
    @cached()
    def resampled_by(self) -> str:
        return UTTERANCE if len(np.unique(self.blocks.index[self.scored()])) < MIN_BLOCKS else self.blocks.name

    @property
    @cached()
    def other_blockings(self) -> list[str]:
        """The choices of `block` that are worth trying."""
        return other_blockings(self.corpus)

    @property
    def caveat(self) -> str | None:
        """What the intervals do not cover, if anything."""
        if self.scored().sum() < MIN_BLOCKS:
            return f"With fewer than {MIN_BLOCKS} utterances there are no intervals."
        if self.resampled_by != self.blocks.name:
            return (
                f"There are fewer than {MIN_BLOCKS} groups by {self.blocks.name}, so utterances are resampled: "
                "the intervals hold for these speakers only."
            )
        return None

    @property
    @cached()
    def signature(self) -> str:
        """One line that names the version and every setting."""
        return signature(self.settings, self.language_counts, self.resampled_by, self.missing_policy)

    def summary_row(self, arm: str) -> dict[str, Any]:
        return rounded(self.figures(arm))

    @cached(EVERY_ARM)
    def figures(self, arm: str) -> dict[str, Any]:
        own, among = self[arm], self.scored(arm)
        return {
            "arm": arm,
            "set": self.corpus.name,
            "utts": int(among.sum()),
            "missing": int((~own.answered & ~self.never_given).sum()),
            "ref_words": int(own.words[among].sum()),
            **dict(zip("SDI", own.edits[:, among].sum(axis=1).tolist(), strict=True)),
            "wer": self.wer(arm),
            "ci95": self.estimate(arm).interval,
            "ser": float(100 * (self.errors(arm)[among] > 0).mean()) if among.any() else None,
            "empty_outputs": int((own.empty & among).sum()),
            "forgiven": int(own.forgiven_errors[among].sum()),
            "forgiven_pct": self.forgiven_share(arm),
            **({"term_wer": self.by("terms").rate(arm)} if self.terms else {}),
            "metric": self.label,
            "signature": self.signature,
        }

    def summary(self) -> pd.DataFrame:
        """One row per arm, best first."""
        import pandas as pd

        return pd.DataFrame(map(self.summary_row, self.ranked))

    def utterance_columns(self, arm: str) -> dict[str, list[Any]]:
        own, among = self[arm], self.scored(arm).nonzero()[0]
        return {
            "arm": [arm] * len(among),
            "id": [self.corpus.ids[at] for at in among.tolist()],
            "ref_words": own.words[among].tolist(),
            **dict(zip("SDI", own.edits[:, among].tolist(), strict=True)),
            "errors": self.errors(arm)[among].tolist(),
        }

    def utterances(self) -> pd.DataFrame:
        """One row per arm and utterance."""
        import pandas as pd

        return pd.concat([pd.DataFrame(self.utterance_columns(arm)) for arm in self.arms], ignore_index=True)

    @cached(500)
    def compare(self, x: str, y: str) -> Comparison:
        """The paired difference X minus Y, with its interval and a verdict on X."""
        among = self.scored(x, y)
        gaps = (self.errors(x) - self.errors(y))[among]
        bootstrap, indexes = self._bootstrap(x, y)
        estimate = bootstrap.difference(*indexes)
        y_rate = self.rate(y, among)
        return Comparison(
            set=self.corpus.name,
            x=x,
            y=y,
            n_utts=len(gaps),
            x_wer=self.wer(x, among),
            y_wer=self.wer(y, among),
            delta_pp=estimate.value,
            relative_pct=100 * estimate.value / y_rate if y_rate and estimate.value is not None else None,
            ci95=estimate.interval,
            p=estimate.p,
            p_improvement=estimate.chance_below_zero,
            verdict=verdict(estimate.interval, estimate.p, self.settings.margin),
            utts_better=int((gaps < 0).sum()),
            utts_worse=int((gaps > 0).sum()),
            utts_tied=int((gaps == 0).sum()),
            utts_with_identical_edit_counts=int((self[x].edits == self[y].edits).all(axis=0)[among].sum()),
            block=UTTERANCE if bootstrap.by_utterance else self.blocks.name,
            n_blocks=bootstrap.blocks,
            metric=self.label,
            signature=self.signature,
            x_rate=self.rate(x, among),
            y_rate=y_rate,
            estimate=estimate,
        )

    def for_these_blocks(self, x: str, y: str) -> Comparison | None:
        """The comparison by utterance, if it settles what a few blocks leave in doubt. It holds only for those."""
        pair = self.compare(x, y)
        if pair.verdict != "inconclusive" or pair.block == UTTERANCE or pair.n_blocks >= _FEW_BLOCKS:
            return None
        within = self.rescored((x, y), block=UTTERANCE).compare(x, y)
        return within if within.verdict in ("better", "worse") else None

    @cached()
    def all_pairs(self) -> list[Comparison]:
        """Every pair, the better-ranked arm as X, with p-values and verdicts corrected by Holm's method."""
        pairs = [self.compare(x, y) for x, y in combinations(self.ranked, 2)]
        adjusted = holm([np.nan if pair.p is None else pair.p for pair in pairs]).tolist()
        return [
            pair if pair.p is None else replace(pair, p=p, verdict=verdict(pair.ci95, p, self.settings.margin))
            for pair, p in zip(pairs, adjusted, strict=True)
        ]

"""The scored arms of one set, with their intervals and comparisons."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from asrscore.align import AlignedRun, Alignment
from asrscore.align.origins import source_spans
from asrscore.align.run import Mask
from asrscore.align.written import WrittenAlignment
from asrscore.cache import Cache
from asrscore.corpus import Corpus
from asrscore.corpus.model import no_such_arm
from asrscore.corpus.timing import Timing, timing_of
from asrscore.errors import no_such_utterance
from asrscore.metrics import Counts, Evidence, Marked, metric_named
from asrscore.metrics.term_finder import TermFinder
from asrscore.normalize.tokens import Indexes, Tokens
from asrscore.normalize.units import rate_name
from asrscore.scoring import rows
from asrscore.scoring.blocks import UTTERANCE, Blocks, block_identities, other_blockings
from asrscore.scoring.comparison import Comparison, Paired
from asrscore.scoring.coverage import head_to_head, never_given
from asrscore.scoring.pipeline import Pipeline
from asrscore.scoring.standings import EVERY_ARM, Standings, cached
from asrscore.scoring.written import written_alignment
from asrscore.settings import Settings
from asrscore.stats import Bootstrap, Estimate, Resampled, rate_estimate
from asrscore.stats.spread import MIN_BLOCKS

if TYPE_CHECKING:
    import pandas as pd

    from asrscore.scoring.scorer import Progress, Scorer

_FEW_BLOCKS = 20
_METRICS = 200


class Caches(NamedTuple):
    """Two sections of the cache: one for the references as they are now, and one that outlasts their corrections."""

    current: Cache
    lasting: Cache


@dataclass(frozen=True, eq=False)
class AlignedSet:
    """What a scorer keeps of one scoring. Nothing in it points back at the scorer, so it is freed with it at once."""

    corpus: Corpus
    languages: Sequence[str]
    refs: Tokens
    runs: Mapping[str, AlignedRun]
    blocks: Blocks
    terms: TermFinder
    pipeline: Pipeline
    # The cache's sections: for these scores, for the references' tokens, and for each run. The last two outlive a
    # change of the other runs.
    cache: Cache
    set_caches: Caches
    run_caches: Mapping[str, Caches]


class Scores(Standings):
    """The arms of one test set, scored under some settings. `asrscore.score` returns it.

    Rates, intervals and verdicts are those of `metric`, in percent. An array has an entry for each utterance, in the
    order of `corpus.ids`, and is read-only. A method that is given an unknown arm or id raises `InputError`.

    Attributes:
        name: The set's name.
        arms: The names of the scored arms. `ranked` has them best first.
        corpus: What was scored.
        settings: How it was scored. `rescored` tries others.
        metric: What is counted. `by` counts something else.

    >>> from asrscore import score
    >>> outputs = {"old": ["take to tablet", "call us"], "new": ["take 2 tablets", "call us"]}
    >>> scores = score(Corpus.of("calls", ["u1", "u2"], ["Take two tablets.", "Call me."], outputs))
    >>> scores.ranked, scores.rate("new"), scores.errors("old").tolist()
    (['new', 'old'], 20.0, [2, 1])
    >>> scores.compare("new", "old").delta_pp
    -40.0
    >>> scores.summary()[["arm", "wer", "S", "D", "I", "ref_words"]]
       arm   wer  S  D  I  ref_words
    0  new  20.0  1  0  0          5
    1  old  60.0  3  0  0          5
    >>> scores.rescored(normalizer="raw").rate("new")
    40.0
    """

    def __init__(self, scorer: Scorer, aligned: AlignedSet, settings: Settings) -> None:
        super().__init__(aligned.corpus.name, list(aligned.runs), settings, aligned.cache)
        self._scorer, self._set, self.corpus = scorer, aligned, aligned.corpus
        self.languages, self.refs, self.blocks = aligned.languages, aligned.refs, aligned.blocks
        self.terms, self.pipeline = aligned.terms, aligned.pipeline

    @property
    def sets(self) -> Mapping[str, Scores]:
        return {self.name: self}

    def __getitem__(self, arm: str) -> AlignedRun:
        """One arm's tokens and word errors, on every utterance."""
        if arm not in self._set.runs:
            raise no_such_arm(arm, self.arms)
        return self._set.runs[arm]

    def by(self, metric: str) -> Scores:
        if metric == self.metric.name:
            return self
        return Scores(self._scorer, self._set, replace(self.settings, metric=metric))

    def rescored(self, arms: Sequence[str] = (), progress: Progress | None = None, **options: Any) -> Scores:
        settings = replace(self.settings, **options)
        # Under "shared" every arm has a say in which utterances count.
        if not arms or settings.missing == "shared":
            arms = self.arms
        return self._scorer.score(self.corpus, settings, arms, progress)

    def uncorrected(self) -> Scores:
        corpus = self.cache.get("uncorrected", None, self.corpus.without_corrections)
        return self._scorer.score(corpus, self.settings, self.arms)

    def lasting_cache(self, arm: str | None = None) -> Cache:
        """The cache for results about one arm, or about the set, that outlast a correction or a change of arms."""
        return (self._set.set_caches if arm is None else self._set.run_caches[arm]).lasting

    def evidence(self, arm: str) -> Evidence:
        """What a metric is given to count the arm's errors from."""
        return Evidence(
            words=self[arm],
            references=self.corpus.references,
            outputs=self.corpus.run(arm).transcripts,
            languages=self.languages,
            terms=self.terms,
            pipeline=self.pipeline,
            run_cache=self._set.run_caches[arm].current,
            set_cache=self._set.set_caches.current,
        )

    def lacks(self, metric: str) -> str:
        def why() -> str:
            return metric_named(metric).lacks(list(map(self.evidence, self.arms)))

        return self.cache.get("lacks", metric, why, keep=_METRICS)

    @cached(EVERY_ARM)
    def remark(self, arm: str) -> str:
        """What to know of the arm's rate, such as that it writes no punctuation, or ""."""
        return self.metric.remark(self.evidence(arm))

    @property
    @cached()
    def rate_name(self) -> str:
        return rate_name(self.settings.unit, self.refs.frequencies())

    @property
    @cached()
    def language_counts(self) -> Counter[str]:
        return Counter(self.languages)

    @property
    @cached()
    def positions(self) -> Mapping[str, int]:
        """Each utterance's position in the arrays, by its id."""
        return MappingProxyType({utterance: at for at, utterance in enumerate(self.corpus.ids)})

    def scored(self, *arms: str) -> Mask:
        """For each utterance, whether all these arms are scored on it under the missing policy."""
        if self.settings.missing == "shared":
            return self._answered_by(*self.arms)
        if self.settings.missing == "skip":
            return self._answered_by(*arms)
        return self._answered_by()

    @cached(50)
    def _answered_by(self, *needed: str) -> Mask:
        return np.asarray(np.logical_and.reduce([~self.left_out, *(self[arm].answered for arm in needed)]))

    @property
    @cached()
    def never_given(self) -> Mask:
        """Under `auto`, the utterances for which more than half of the loaded arms, and at least two, have no row."""
        if self.settings.missing == "auto":
            return never_given(self.corpus.runs)
        return np.zeros(len(self.corpus.ids), dtype=bool)

    @property
    @cached()
    def left_out(self) -> Mask:
        """The utterances that no arm is scored on: those never given, and those that the user excluded."""
        left_out = self.never_given.copy()
        left_out[list(self.corpus.exclusions)] = True
        return left_out

    @property
    def missing_policy(self) -> str:
        return "empty" if self.settings.missing == "auto" and not self.never_given.any() else self.settings.missing

    @property
    @cached()
    def are_uneven(self) -> bool:
        shared = self.scored(*self.arms)
        return any(not np.array_equal(self.scored(arm), shared) for arm in self.arms)

    @cached(EVERY_ARM)
    def counts(self, arm: str) -> Counts:
        """The arm's `errors` and `total` on each utterance, scored or not."""
        return self.metric.count(self.evidence(arm))

    def errors(self, arm: str) -> Indexes:
        """The arm's errors on each utterance, scored or not."""
        return self.counts(arm).errors

    def totals(self, arm: str) -> Indexes:
        """What each utterance's errors are a share of: for the word error rate, its reference words."""
        return self.counts(arm).total

    def rate(self, arm: str, among: Mask | None = None) -> float | None:
        """The arm's errors per 100 of what the metric counts, or None with nothing to count.

        Args:
            arm: Its name.
            among: For each utterance, whether to count it. By default, those that the arm is scored on.

        >>> from asrscore import score
        >>> scores = score(Corpus.of("calls", ["u1", "u2"], ["call me now", "yes"], {"new": ["call me now", "no"]}))
        >>> scores.rate("new"), scores.rate("new", among=scores.totals("new") > 1)
        (25.0, 0.0)
        """
        among = self.scored(arm) if among is None else among
        total = self.totals(arm)[among].sum()
        return float(100 * self.errors(arm)[among].sum() / total) if total else None

    def forgiven_share(self, arm: str) -> float | None:
        """The percentage of the arm's differences from the references that were forgiven. None if it has none."""
        run, among = self[arm], self.scored(arm)
        forgiven, counted = run.forgiven_errors[among].sum(), run.edits[:, among].sum()
        return float(100 * forgiven / (forgiven + counted)) if forgiven + counted else None

    def wer(self, arm: str, among: Mask | None = None) -> float | None:
        """As `rate`, but the word error rate whatever the metric."""
        return self.by("wer").rate(arm, among)

    @property
    @cached()
    def ranked(self) -> list[str]:
        return self.ranked_on(self.scored())

    @property
    def contenders(self) -> list[str]:
        return self.ranked

    def ranked_on(self, among: Mask) -> list[str]:
        """The arms, best first by their rates on the utterances `among`.

        Where they are scored on different utterances, they are ranked by how they do pair by pair. Arms that tie on
        another metric are in the order of their word errors.
        """
        if not self.are_uneven:
            arms = self.arms if self.metric.is_wer else self.by("wer").ranked_on(among)
            return sorted(arms, key=lambda arm: ((rate := self.rate(arm, among)) is None, rate))
        errors, totals, scored = (np.array(list(map(of, self.arms))) for of in (self.errors, self.totals, self.scored))
        return [self.arms[at] for at in head_to_head(errors, totals, scored & among)]

    def _position(self, utterance: str) -> int:
        if str(utterance) not in self.positions:
            raise no_such_utterance(str(utterance))
        return self.positions[str(utterance)]

    def alignment(self, arm: str, utterance: str) -> Alignment:
        """One arm's output against the reference of the utterance with this id. A notebook shows it as a diff.

        >>> from asrscore import score
        >>> scores = score(Corpus.of("calls", ["u1"], ["Please call me."], {"new": ["call us"]}))
        >>> alignment = scores.alignment("new", "u1")
        >>> alignment.ref, alignment.hyp, alignment.script
        (['please', 'call', 'me'], ['call', 'us'], 'D=S')
        """
        at = self._position(utterance)
        run = self[arm]
        return Alignment(run.refs[at], run.hyps[at], self._paired_script(arm, at), run.forgiven.get(at, ()))

    @cached(500)
    def _paired_script(self, arm: str, at: int) -> str:
        return self[arm].alignment(at).script

    @cached(500)
    def marked(self, arm: str, at: int) -> Marked | None:
        """The metric's own diff of the utterance at this position. None if it counts every word error."""
        return self.metric.mark(self.evidence(arm), at) if self.metric.mark else None

    def source_spans(self, arm: str, utterance: str) -> tuple[list[slice], list[slice]]:
        """Where each token of `alignment` was written: slices of the reference's text, and slices of the output's.

        >>> from asrscore import score
        >>> ref = "Take twenty five."
        >>> in_ref, _ = score(Corpus.of("calls", ["u1"], [ref], {"new": ["take 25"]})).source_spans("new", "u1")
        >>> [ref[span] for span in in_ref]
        ['Take', 'twenty five.']
        """
        at, run = self._position(utterance), self[arm]
        tokenize = self.pipeline.each_word(self.languages[at])
        output = self.corpus.run(arm).transcripts.texts[at] or ""
        return source_spans(self.corpus.refs[at], run.refs[at], tokenize), source_spans(output, run.hyps[at], tokenize)

    def written(self, arm: str, at: int) -> WrittenAlignment:
        """The metric's diff of the utterance at this position, on the words as they were written."""
        return written_alignment(self, arm, at)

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

    def resampled(self, *arms: str) -> Resampled:
        """The bootstrap's draws and standard error: of one arm's rate or, given more, of the first's differences."""
        bootstrap, indexes = self._bootstrap(*arms)

        def identities() -> Indexes:
            firsts = np.flatnonzero(self.scored(*arms))[bootstrap.first_utterances]
            return block_identities(self.corpus, None if bootstrap.by_utterance else self.blocks, firsts)

        identify = partial(self.cache.get, "identities", bootstrap, identities, keep=8)
        return replace(bootstrap.resampled(*indexes), identify_blocks=identify)

    @cached(EVERY_ARM)
    def estimate(self, arm: str) -> Estimate:
        return rate_estimate(self.resampled(arm))

    @property
    @cached()
    def resampled_by(self) -> str:
        blocks_scored = np.count_nonzero(np.bincount(self.blocks.index[self.scored()]))
        return self.blocks.name if blocks_scored >= MIN_BLOCKS else UTTERANCE

    @property
    @cached()
    def other_blockings(self) -> list[str]:
        return other_blockings(self.corpus)

    @property
    def caveat(self) -> str | None:
        if self.scored().sum() < MIN_BLOCKS:
            return f"With fewer than {MIN_BLOCKS} utterances there are no intervals."
        if self.resampled_by != self.blocks.name:
            return (
                f"There are fewer than {MIN_BLOCKS} groups by {self.blocks.name}, so utterances are resampled: "
                "the intervals hold for these speakers only."
            )
        return None

    @cached(EVERY_ARM)
    def timing(self, arm: str) -> Timing:
        return timing_of(self.corpus, self.corpus.run(arm), self.scored(arm))

    @cached(EVERY_ARM)
    def figures(self, arm: str) -> dict[str, Any]:
        return rows.of_set(self, arm)

    def utterances(self) -> pd.DataFrame:
        """A row per arm and scored utterance, with its word errors, and the `errors` and `total` of the metric.

        >>> from asrscore import score
        >>> score(Corpus.of("calls", ["u1", "u2"], ["call me now", "yes"], {"new": ["call me", "no"]})).utterances()
           arm  id  ref_words  S  D  I  errors  total
        0  new  u1          3  0  1  0       1      3
        1  new  u2          1  1  0  0       1      1
        """
        import pandas as pd

        return pd.concat([pd.DataFrame(rows.by_utterance(self, arm)) for arm in self.arms], ignore_index=True)

    def paired(self, x: str, y: str) -> Paired:
        """What this set adds to a comparison of X and Y."""
        among = self.scored(x, y)
        gaps = (self.errors(x) - self.errors(y))[among]
        bootstrap, _ = self._bootstrap(x, y)
        rates = (self.rate(x, among), self.rate(y, among))
        return Paired(
            difference=self.resampled(x, y),
            rates=rates,
            wers=rates if self.metric.is_wer else (self.wer(x, among), self.wer(y, among)),
            better=int((gaps < 0).sum()),
            worse=int((gaps > 0).sum()),
            tied=int((gaps == 0).sum()),
            identical=int((self[x].edits == self[y].edits).all(axis=0)[among].sum()),
            block=UTTERANCE if bootstrap.by_utterance else self.blocks.name,
            blocks=bootstrap.blocks,
        )

    @cached(500)
    def compare(self, x: str, y: str) -> Comparison:
        return Comparison.of(self, x, y, [self.paired(x, y)])

    def for_these_blocks(self, x: str, y: str) -> Comparison | None:
        """X against Y with utterances resampled, which holds only for the set's own speakers.

        None unless `compare` is inconclusive on a few blocks, and this comparison finds X better or worse.
        """
        pair = self.compare(x, y)
        if pair.verdict != "inconclusive" or pair.block == UTTERANCE or pair.n_blocks >= _FEW_BLOCKS:
            return None
        within = self.rescored((x, y), block=UTTERANCE).compare(x, y)
        return within if within.verdict in ("better", "worse") else None

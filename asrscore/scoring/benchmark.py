"""The arms on several sets, ranked by the unweighted average of their rates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean, mode
from typing import TYPE_CHECKING, Any

from asrscore.cache import Cache
from asrscore.corpus.model import no_such_arm
from asrscore.corpus.timing import Timing
from asrscore.errors import quoted
from asrscore.plan.naming import AVERAGE
from asrscore.scoring import rows
from asrscore.scoring.comparison import Comparison, average
from asrscore.scoring.scores import Scores
from asrscore.scoring.standings import EVERY_ARM, Standings, cached
from asrscore.stats import Estimate, rate_estimate
from asrscore.stats.spread import MIN_BLOCKS

if TYPE_CHECKING:
    from asrscore.scoring.scorer import Progress, Scorer


class Benchmark(Standings):
    """The arms on several sets, each with its own language, unit and blocks. `asrscore.score_sets` returns it.

    An arm's rate is the unweighted mean of its rates on the sets, and None if it lacks one. Intervals and verdicts
    resample blocks within each set. `sets[name]` is one set's `Scores`.

    >>> from asrscore import Corpus, score_sets
    >>> clean = Corpus.of("clean", ["u1"], ["call me up now"], {"old": ["call me now"], "new": ["call me up now"]})
    >>> noisy = Corpus.of("noisy", ["u1"], ["thank you"], {"old": ["thanks"], "new": ["thank"]})
    >>> benchmark = score_sets([clean, noisy])
    >>> benchmark.ranked, benchmark.rates("old"), benchmark.rate("old")
    (['new', 'old'], {'clean': 25.0, 'noisy': 100.0}, 62.5)
    >>> [(pair.set, pair.delta_pp) for pair in benchmark.by_set("new", "old")]
    [('clean', -25.0), ('noisy', -50.0)]
    """

    def __init__(self, scorer: Scorer, sets: Sequence[Scores], arms: Sequence[str], cache: Cache) -> None:
        super().__init__(AVERAGE, arms, sets[0].settings, cache)
        self._scorer, self._sets = scorer, {own.name: own for own in sets}

    @property
    def sets(self) -> Mapping[str, Scores]:
        return self._sets

    def by(self, metric: str) -> Benchmark:
        if metric == self.metric.name:
            return self
        return Benchmark(self._scorer, [own.by(metric) for own in self._sets.values()], self.arms, self.cache)

    def rescored(self, arms: Sequence[str] = (), progress: Progress | None = None, **options: Any) -> Benchmark:
        settings = replace(self.settings, **options)
        if not arms or settings.missing == "shared":
            arms = self.arms
        corpora = [own.corpus for own in self._sets.values()]
        return self._scorer.score_sets(corpora, settings, arms, progress)

    def uncorrected(self) -> Benchmark:
        corpora = [own.uncorrected().corpus for own in self._sets.values()]
        return self._scorer.score_sets(corpora, self.settings, self.arms)

    def lacks(self, metric: str) -> str:
        reasons = [own.lacks(metric) for own in self._sets.values()]
        return mode(reasons) if all(reasons) else ""

    @property
    @cached()
    def left_out(self) -> dict[str, str]:
        """The sets in which the metric has nothing to count, each with the reason. No average includes them."""
        reasons = {name: own.lacks(self.metric.name) for name, own in self._sets.items()}
        for name, own in self._sets.items():
            if not reasons[name] and all(own.rate(arm) is None for arm in own.arms):
                reasons[name] = "the references hold nothing to count"
        return {name: reason for name, reason in reasons.items() if reason}

    @property
    def averaged(self) -> list[Scores]:
        """The sets that the average is over."""
        left_out = self.left_out
        return [own for name, own in self._sets.items() if name not in left_out]

    def _check(self, *arms: str) -> None:
        for arm in arms:
            if arm not in self.arms:
                raise no_such_arm(arm, self.arms)

    def rates(self, arm: str) -> dict[str, float | None]:
        """The arm's rate on each averaged set, by the set's name. None for a set that the arm lacks."""
        self._check(arm)
        return {own.name: own.rate(arm) if arm in own.arms else None for own in self.averaged}

    @cached(EVERY_ARM)
    def rate(self, arm: str) -> float | None:
        return average(self.rates(arm).values())

    @cached(EVERY_ARM)
    def estimate(self, arm: str) -> Estimate:
        if self.rate(arm) is None:
            return Estimate(None)
        return rate_estimate(*(own.resampled(arm) for own in self.averaged))

    @property
    @cached()
    def ranked(self) -> list[str]:
        """The arms, best first. Those with no average come last: by how many sets they have, then by their mean."""

        def standing(arm: str) -> tuple[int, float]:
            known = [rate for rate in self.rates(arm).values() if rate is not None]
            return -len(known), fmean(known or [0])

        return sorted(self.arms if self.metric.is_wer else self.by("wer").ranked, key=standing)

    @property
    def contenders(self) -> list[str]:
        return [arm for arm in self.ranked if self.rate(arm) is not None]

    def shared(self, x: str, y: str) -> list[Scores]:
        """The averaged sets on which the two arms can be compared."""
        self._check(x, y)
        return [
            own
            for own in self.averaged
            if x in own.arms and y in own.arms and all(own.rate(arm, own.scored(x, y)) is not None for arm in (x, y))
        ]

    @cached(500)
    def compare(self, x: str, y: str) -> Comparison:
        return Comparison.of(self, x, y, [own.paired(x, y) for own in self.shared(x, y)])

    @cached(30)
    def by_set(self, x: str, y: str) -> list[Comparison]:
        """X against Y on each set that both have, with verdicts corrected for the number of sets."""
        return self.holm_adjusted([own.compare(x, y) for own in self.shared(x, y)])

    def timing(self, arm: str) -> Timing:
        return Timing.joined([own.timing(arm) for own in self.having(arm)])

    @cached(EVERY_ARM)
    def figures(self, arm: str) -> dict[str, Any]:
        return rows.of_average(self, arm)

    @property
    def rate_name(self) -> str:
        """WER, CER or MER, or such as "WER/CER" where the sets have different units."""
        return "/".join(sorted({own.rate_name for own in self._sets.values()}, reverse=True))

    @property
    def language_counts(self) -> Counter[str]:
        return sum((own.language_counts for own in self._sets.values()), Counter())

    @property
    def resampled_by(self) -> str:
        return ",".join(sorted({own.resampled_by for own in self._sets.values()}))

    @property
    def other_blockings(self) -> list[str]:
        first, *others = (own.other_blockings for own in self._sets.values())
        return [name for name in first if all(name in own for own in others)]

    @property
    def missing_policy(self) -> str:
        policies = {own.missing_policy for own in self._sets.values()}
        return policies.pop() if len(policies) == 1 else self.settings.missing

    @property
    def are_uneven(self) -> bool:
        return any(own.are_uneven for own in self.averaged)

    @property
    def caveat(self) -> str | None:
        if small := [own.name for own in self.averaged if own.scored().sum() < MIN_BLOCKS]:
            return f"With fewer than {MIN_BLOCKS} utterances in {quoted(small)}, the average has no interval."
        if few := [own.name for own in self.averaged if own.caveat]:
            return (
                f"With fewer than {MIN_BLOCKS} groups in {quoted(few)}, utterances are resampled there: "
                "the intervals hold for those speakers only."
            )
        return None

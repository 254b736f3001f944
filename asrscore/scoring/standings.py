"""What the scores of one set and those of several have in common: arms that are ranked and compared."""

from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial, wraps
from itertools import batched, combinations
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, cast

import numpy as np

from asrscore.cache import Cache
from asrscore.corpus import Run
from asrscore.corpus.facts import Fact, as_facts, written_facts
from asrscore.corpus.model import arms_of, no_such_arm
from asrscore.corpus.timing import Timing
from asrscore.metrics import METRICS, Metric, metric_named
from asrscore.metrics.terms import GROUP_PREFIX
from asrscore.normalize import normalizers_for
from asrscore.scoring import rows
from asrscore.scoring.comparison import Comparison, Gap
from asrscore.scoring.signature import signature
from asrscore.settings import Settings
from asrscore.stats import Estimate, difference_estimates, holm, verdict

if TYPE_CHECKING:
    import pandas as pd

    from asrscore.scoring.scorer import Progress
    from asrscore.scoring.scores import Scores

EVERY_ARM = 1_000
# A reference of more tokens is a recording, and no longer a sentence.
LONG_WORDS = 150
_PAIRS_AT_ONCE = 32


def cached[Function: Callable[..., Any]](keep: int = 1) -> Callable[[Function], Function]:
    """Keep the latest results of a function of `Standings` in the scorer's cache, for each metric."""

    def decorate(function: Function) -> Function:
        @wraps(function)
        def recall(scores: Standings, /, *args: Hashable, **kwargs: Hashable) -> Any:
            compute = partial(function, scores, *args, **kwargs)
            return scores.cache.get((function, scores.metric.name), (args, *kwargs.items()), compute, keep=keep)

        return cast("Function", recall)

    return decorate


class Standings(ABC):
    """Rates, intervals and verdicts are those of `metric`. `name` is the set's, or "average"."""

    def __init__(self, name: str, arms: Sequence[str], settings: Settings, cache: Cache) -> None:
        self.name, self.arms, self.settings, self.cache = name, tuple(arms), settings, cache
        self.metric: Metric = metric_named(settings.metric)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {', '.join(self.arms)}: {self.signature}>"

    @property
    @abstractmethod
    def sets(self) -> Mapping[str, Scores]:
        """The scores of each set, by its name."""

    @abstractmethod
    def by(self, metric: str) -> Standings:
        """The same alignments, counted by another of `metrics`.

        >>> from asrscore import Corpus, score
        >>> scores = score(Corpus.of("calls", ["u1"], ["do not call me"], {"new": ["do call me"]}))
        >>> scores.rate("new"), scores.by("negation").rate("new")
        (25.0, 100.0)
        """

    @abstractmethod
    def rescored(self, arms: Sequence[str] = (), progress: Progress | None = None, **options: Any) -> Standings:
        """The same data under other settings. Whatever those do not change is reused.

        Args:
            arms: The arms that are needed. By default, all that are scored here.
            progress: As for `asrscore.score`.
            options: The fields of `Settings` to change.
        """

    @abstractmethod
    def uncorrected(self) -> Standings:
        """The same arms against the references as they were loaded. Excluded utterances stay excluded."""

    @abstractmethod
    def lacks(self, metric: str) -> str:
        """Why the data cannot be scored by that metric, or "" if it can."""

    @abstractmethod
    def rate(self, arm: str) -> float | None:
        """The arm's errors per 100 of what the metric counts, or None with nothing to count."""

    @abstractmethod
    def estimate(self, arm: str) -> Estimate:
        """The arm's rate as `value`, with its 95% `interval`, which is None with too few utterances."""

    @abstractmethod
    def compare(self, x: str, y: str) -> Comparison:
        """The paired difference X minus Y, with its interval and a verdict on X. `Comparison` has an example.

        The verdict is for this pair alone. Those of `all_pairs` allow for the number of pairs.
        """

    @abstractmethod
    def timing(self, arm: str) -> Timing:
        """How long the arm's outputs took."""

    @abstractmethod
    def figures(self, arm: str) -> dict[str, Any]:
        """The arm's row of `summary`, not rounded."""

    @property
    @abstractmethod
    def ranked(self) -> list[str]:
        """The arms, best first."""

    @property
    @abstractmethod
    def contenders(self) -> list[str]:
        """The ranked arms that are set against each other."""

    @property
    @abstractmethod
    def rate_name(self) -> str:
        """WER, CER or MER, as the tokens are words, characters or both."""

    @property
    @abstractmethod
    def language_counts(self) -> Counter[str]:
        """How many utterances are in each language."""

    @property
    @abstractmethod
    def resampled_by(self) -> str:
        """What the bootstrap draws whole, such as "speaker" or "utterance"."""

    @property
    @abstractmethod
    def other_blockings(self) -> list[str]:
        """The choices of `block` that are worth trying."""

    @property
    @abstractmethod
    def missing_policy(self) -> str:
        """The setting `missing` as it is in effect: `auto` is `empty` where it leaves nothing out."""

    @property
    @abstractmethod
    def are_uneven(self) -> bool:
        """Whether the arms are scored on different utterances, so that their rates cannot be compared."""

    @property
    @abstractmethod
    def caveat(self) -> str | None:
        """What the intervals do not cover, if anything."""

    @property
    def averaged(self) -> list[Scores]:
        """The sets that an arm's rate comes from."""
        return list(self.sets.values())

    @property
    def label(self) -> str:
        """The metric as a heading names it, such as "WER" or "Term CER"."""
        return self.metric.label.format(self.rate_name)

    @property
    def normalizers(self) -> list[str]:
        """The names of the normalizers in use: `auto` may stand for one for English and one for the rest."""
        return normalizers_for(self.settings.normalizer, self.language_counts)

    @property
    @cached()
    def signature(self) -> str:
        """One line that names the version, every setting, and the corrections and exclusions."""
        listed = dict.fromkeys(term for own in self.sets.values() for term in own.corpus.listed_terms)
        settings = replace(self.settings, terms=(*self.settings.terms, *listed))
        corpora = [own.corpus for own in self.sets.values()]
        return signature(settings, self.language_counts, self.resampled_by, self.missing_policy, corpora)

    @property
    def is_corrected(self) -> bool:
        """Whether the user has corrected any reference."""
        return any(own.corpus.corrections for own in self.sets.values())

    @property
    def has_long_recordings(self) -> bool:
        """Whether any set is of whole recordings. Nearly each has an error, so the share that do says nothing."""
        return any(np.median(own.refs.lengths) > LONG_WORDS for own in self.sets.values())

    @property
    def term_groups(self) -> list[str]:
        """The names of the groups of key terms."""
        return list(dict.fromkeys(group for own in self.sets.values() for group in own.terms.groups))

    @property
    def metrics(self) -> dict[str, str]:
        """Every metric's name, with why the data cannot be scored by it, or "" if it can."""
        names = []
        for name in METRICS:
            names.append(name)
            if name == "terms" and len(self.term_groups) > 1:
                names += [GROUP_PREFIX + group for group in self.term_groups]
        return {name: self.lacks(name) for name in dict.fromkeys([*names, self.metric.name])}

    def wer(self, arm: str) -> float | None:
        """As `rate`, but the word error rate whatever the metric."""
        return self.by("wer").rate(arm)

    def having(self, *arms: str) -> list[Scores]:
        """The sets on which all these arms were run."""
        return [own for own in self.sets.values() if all(arm in own.arms for arm in arms)]

    def run(self, arm: str) -> Run:
        """The arm's outputs on the first set that has it. Their `id` is the arm's."""
        for own in self.having(arm):
            return own.corpus.run(arm)
        raise no_such_arm(arm, self.arms)

    @property
    def all_arms(self) -> tuple[str, ...]:
        """The names of the arms that were loaded, in any set, scored or not."""
        corpora = [own.corpus for own in self.sets.values()]
        return corpora[0].all_arms or tuple(arms_of(corpora))

    @cached(EVERY_ARM)
    def written_facts(self, arm: str) -> dict[str, str]:
        """The facts about the arm, such as its price, as the files write them."""
        return dict(written_facts(self.having(arm)[0].corpus, self.run(arm)))

    @property
    @cached()
    def facts(self) -> dict[str, Mapping[str, Fact]]:
        """Each fact about the arms by its name, with its value for each arm."""
        written = list(map(self.written_facts, self.arms))
        names = dict.fromkeys(name for own in written for name in own)
        return {
            name: dict(zip(self.arms, as_facts([own.get(name, "") for own in written]), strict=True)) for name in names
        }

    def summary_row(self, arm: str) -> dict[str, Any]:
        """The arm's row of `summary`: its `figures`, rounded, and its facts."""
        return rows.with_facts(self, self.figures(arm))

    def summary_rows(self, arms: Sequence[str] = ()) -> list[dict[str, Any]]:
        """The rows of `summary` as dicts with the same keys, for these arms or else for all."""
        found = (
            own.summary_row(arm) for arm in arms or self.ranked for own in dict.fromkeys([*self.having(arm), self])
        )
        return rows.with_same_keys(list(found))

    def summary(self) -> pd.DataFrame:
        """A row per arm, best first. With several sets, one per arm and set, and one for each arm's average.

        `rate` is the metric's, with its interval `ci95`, its `errors` and their `total`. `wer`, `S`, `D`, `I` and
        `ref_words` are always of word errors. `ser` is the share of utterances with any, and `missing` counts those
        that the arm did not answer.
        """
        import pandas as pd

        return pd.DataFrame(self.summary_rows())

    def holm_adjusted[Pair: (Comparison, Gap)](self, pairs: Sequence[Pair]) -> list[Pair]:
        """The pairs with p-values and verdicts that allow for their number, by Holm's method."""
        adjusted = holm([np.nan if pair.p is None else pair.p for pair in pairs]).tolist()
        return [
            pair if pair.p is None else replace(pair, p=p, verdict=verdict(pair.ci95, p, self.settings.margin))
            for pair, p in zip(pairs, adjusted, strict=True)
        ]

    @cached()
    def all_pairs(self) -> list[Comparison]:
        """Every pair, the better-ranked arm as X, with p-values and verdicts corrected by Holm's method."""
        return self.holm_adjusted([self.compare(x, y) for x, y in combinations(self.contenders, 2)])

    def _differences(self, x: str, ys: Sequence[str]) -> Iterator[Estimate]:
        if self.are_uneven:
            # Each pair has utterances of its own, and so shares no resamples with the others.
            yield from (self.compare(x, y).estimate for y in ys)
        else:
            for batch in batched(ys, _PAIRS_AT_ONCE, strict=False):
                yield from difference_estimates(*(own.resampled(x, *batch) for own in self.averaged))

    @property
    @cached()
    def gaps(self) -> Mapping[tuple[str, str], Gap]:
        """The differences and verdicts of `all_pairs`, by X and Y, in a fraction of its time and memory."""
        arms = self.contenders
        found = [
            Gap.of(x, y, estimate, self.settings.margin)
            for rank, x in enumerate(arms, start=1)
            for y, estimate in zip(arms[rank:], self._differences(x, arms[rank:]), strict=True)
        ]
        return MappingProxyType({(gap.x, gap.y): gap for gap in self.holm_adjusted(found)})

    def gap(self, x: str, y: str) -> Gap | None:
        """The entry of `gaps` for two arms, whichever is ranked first. None unless both are contenders."""
        return self.gaps.get((x, y)) or self.gaps.get((y, x))

    @property
    def leads(self) -> list[Gap]:
        """The entries of `gaps` from the best arm to each other that it can be compared with."""
        gaps, arms = self.gaps, self.contenders
        return [gaps[arms[0], arm] for arm in arms[1:] if gaps[arms[0], arm].delta_pp is not None]

    @property
    @cached()
    def level_with_leader(self) -> list[str]:
        """The arms that the data cannot tell from the best one."""
        return [lead.y for lead in self.leads if lead.verdict != "better"]

    @property
    @cached()
    def could_be_best(self) -> list[str]:
        """Of the arms level with the leader, those that it does not beat even when the two are compared alone."""
        return [arm for arm in self.level_with_leader if self.compare(self.contenders[0], arm).verdict != "better"]

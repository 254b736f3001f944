"""Scored arms, with their intervals and comparisons."""

import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import combinations
from typing import TYPE_CHECKING, Any

import numpy as np

from asrscore.align import Alignment
from asrscore.corpus import Corpus
from asrscore.errors import InputError
from asrscore.normalize import NORMALIZERS, annotations_for, normalizer_for
from asrscore.normalize.units import metric_name
from asrscore.scoring.arm import ArmScore, Mask
from asrscore.scoring.blocks import UTTERANCE, Blocks
from asrscore.scoring.comparison import Comparison, rounded
from asrscore.scoring.memo import remembered
from asrscore.scoring.terms import Terms, TermTally, tally_terms
from asrscore.settings import Settings
from asrscore.stats import Bootstrap, Estimate, holm, verdict
from asrscore.stats.spread import MIN_BLOCKS, Indexes

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    corpus: Corpus
    settings: Settings
    languages: Sequence[str]
    # The references' tokens, joined by spaces.
    refs: Sequence[str]
    by_arm: Mapping[str, ArmScore]
    blocks: Blocks
    terms: Terms
    # All these arms under other settings, once `rescored` has needed them.
    variants: dict[Settings, "Scores"] = field(default_factory=dict, init=False)

    @property
    def arms(self) -> tuple[str, ...]:
        return tuple(self.by_arm)

    def __repr__(self) -> str:
        return f"<Scores of {', '.join(self.arms)}: {self.signature}>"

    def __getitem__(self, arm: str) -> ArmScore:
        if arm not in self.by_arm:
            replace(self.corpus, outputs=dict.fromkeys(self.arms, ())).check_arms([arm])
        return self.by_arm[arm]

    @cached_property
    def metric(self) -> str:
        return metric_name(self.settings.unit, self.refs)

    @cached_property
    def language_counts(self) -> Counter[str]:
        return Counter(self.languages)

    @cached_property
    def normalizers(self) -> list[str]:
        return sorted({normalizer_for(self.settings.normalizer, language) for language in self.language_counts})

    @cached_property
    def positions(self) -> dict[str, int]:
        return {utterance: at for at, utterance in enumerate(self.corpus.ids)}

    def scored(self, *arms: str) -> Mask:
        """The utterances on which all these arms are scored, under the missing policy."""
        needed = {"empty": (), "shared": self.arms, "skip": arms}[self.settings.missing]
        return np.asarray(
            np.logical_and.reduce([np.ones(len(self.refs), dtype=bool), *(self[arm].answered for arm in needed)])
        )

    @remembered(100)
    def errors(self, arm: str) -> Indexes:
        return np.asarray(self[arm].edits.sum(axis=0))

    def wer(self, arm: str, among: Mask | None = None) -> float | None:
        among = self.scored(arm) if among is None else among
        words = self[arm].words[among].sum()
        return float(100 * self.errors(arm)[among].sum() / words) if words else None

    @cached_property
    def ranked(self) -> list[str]:
        return sorted(self.arms, key=lambda arm: (self.wer(arm) is None, self.wer(arm)))

    def alignment(self, arm: str, utterance: str) -> Alignment:
        if str(utterance) not in self.positions:
            raise InputError(f"there is no utterance {utterance!r}")
        return self[arm].alignment(self.positions[str(utterance)])

    @remembered(8)
    def _bootstrap_of(self, arms: tuple[str, ...]) -> Bootstrap:
        among = self.scored(*arms)
        errors, words = (
            np.array([self.errors(arm)[among] for arm in arms]),
            np.array([self[arm].words[among] for arm in arms]),
        )
        return Bootstrap(errors, words, self.blocks.index[among], self.settings.resamples, self.settings.seed)

    def _bootstrap(self, *arms: str) -> tuple[Bootstrap, list[int]]:
        """One bootstrap serves all arms that are scored on the same utterances."""
        together = self.arms if np.array_equal(self.scored(*arms), self.scored(*self.arms)) else arms
        return self._bootstrap_of(together), [together.index(arm) for arm in arms]

    @remembered(100)
    def estimate(self, arm: str) -> Estimate:
        bootstrap, (index,) = self._bootstrap(arm)
        return bootstrap.rate(index)

    @remembered(100)
    def term_tally(self, arm: str) -> TermTally:
        return tally_terms(self.terms, self[arm], self.scored(arm))

    @cached_property
    def resampled_by(self) -> str:
        return UTTERANCE if self._bootstrap(*self.arms)[0].by_utterance else self.blocks.name

    @cached_property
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

    @cached_property
    def signature(self) -> str:
        settings = self.settings
        parts = {
            "normalizer": ",".join(f"{name}@{NORMALIZERS[name].version}" for name in self.normalizers),
            "annotations": ",".join(sorted({annotations_for(settings.annotations, name) for name in self.normalizers})),
            "language": ",".join(sorted(self.language_counts)),
            "unit": settings.unit,
            "missing": settings.missing,
            "block": self.resampled_by,
            "resamples": settings.resamples,
            "seed": settings.seed,
            "compounds": "merged" if settings.merge_compounds else None,
            "equivalents": f"{zlib.crc32(ascii(settings.equivalents).encode()):08x}" if settings.equivalents else None,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value is not None)

    def summary_row(self, arm: str) -> dict[str, Any]:
        return rounded(self.figures(arm))

    @remembered(100)
    def figures(self, arm: str) -> dict[str, Any]:
        own, among = self[arm], self.scored(arm)
        return {
            "arm": arm,
            "set": self.corpus.name,
            "utts": int(among.sum()),
            "missing": int((~own.answered).sum()),
            "ref_words": int(own.words[among].sum()),
            **dict(zip("SDI", own.edits[:, among].sum(axis=1).tolist(), strict=True)),
            "wer": self.wer(arm),
            "ci95": self.estimate(arm).interval,
            "ser": float(100 * (self.errors(arm)[among] > 0).mean()) if among.any() else None,
            "empty_outputs": int((own.empty & among).sum()),
            **({"term_wer": self.term_tally(arm).term_wer} if self.terms else {}),
            "metric": self.metric,
            "signature": self.signature,
        }

    def summary(self) -> "pd.DataFrame":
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

    def utterances(self) -> "pd.DataFrame":
        """One row per arm and utterance."""
        import pandas as pd

        return pd.concat([pd.DataFrame(self.utterance_columns(arm)) for arm in self.arms], ignore_index=True)

    @remembered(500)
    def compare(self, x: str, y: str) -> Comparison:
        among = self.scored(x, y)
        gaps = (self.errors(x) - self.errors(y))[among]
        bootstrap, indexes = self._bootstrap(x, y)
        estimate = bootstrap.difference(*indexes)
        x_wer, y_wer = self.wer(x, among), self.wer(y, among)
        return Comparison(
            set=self.corpus.name,
            x=x,
            y=y,
            n_utts=len(gaps),
            x_wer=x_wer,
            y_wer=y_wer,
            delta_pp=estimate.value,
            relative_pct=100 * estimate.value / y_wer if y_wer and estimate.value is not None else None,
            ci95=estimate.interval,
            p=estimate.p,
            p_improvement=float((estimate.draws < 0).mean()) if estimate.interval else None,
            verdict=verdict(estimate.interval, estimate.p, self.settings.margin),
            utts_better=int((gaps < 0).sum()),
            utts_worse=int((gaps > 0).sum()),
            utts_tied=int((gaps == 0).sum()),
            utts_with_identical_edit_counts=int((self[x].edits == self[y].edits).all(axis=0)[among].sum()),
            block=UTTERANCE if bootstrap.by_utterance else self.blocks.name,
            n_blocks=bootstrap.blocks,
            metric=self.metric,
            signature=self.signature,
            estimate=estimate,
        )

    @remembered(1)
    def all_pairs(self) -> list[Comparison]:
        """Every pair, the better-ranked arm as X, with p-values and verdicts corrected by Holm's method."""
        pairs = [self.compare(x, y) for x, y in combinations(self.ranked, 2)]
        adjusted = holm([np.nan if pair.p is None else pair.p for pair in pairs]).tolist()
        return [
            pair if pair.p is None else replace(pair, p=p, verdict=verdict(pair.ci95, p, self.settings.margin))
            for pair, p in zip(pairs, adjusted, strict=True)
        ]

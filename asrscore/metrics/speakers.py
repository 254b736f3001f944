"""Each speaker's words joined, and the best one-to-one matching of an output's speakers to the reference's."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

import numpy as np

from asrscore.align import AlignedRun
from asrscore.align.levenshtein import distances
from asrscore.metrics.metric import Evidence
from asrscore.normalize.tokens import Indexes
from asrscore.read.transcript import Transcript, Turn

UNNAMED = "unnamed"


def turns_of(transcript: Transcript | None) -> list[Turn]:
    """A transcript that names no speaker is one turn."""
    if transcript is None or not transcript.text.strip():
        return []
    return [
        turn._replace(speaker=turn.speaker or UNNAMED) for turn in transcript.turns or [Turn(None, transcript.text)]
    ]


def by_speaker(transcript: Transcript | None) -> dict[str, str]:
    texts = defaultdict(list)
    for turn in turns_of(transcript):
        texts[str(turn.speaker)].append(turn.text)
    return {speaker: " ".join(own) for speaker, own in texts.items()}


def token_rows(run: Evidence, texts: Sequence[Sequence[str]]) -> Iterator[list[list[str]]]:
    """For each utterance, the tokens of each of its texts."""
    languages = [run.languages[at] for at, own in enumerate(texts) for _ in own]
    tokens = iter(run.pipeline.tokens([text for own in texts for text in own], languages))
    return (list(islice(tokens, len(own))) for own in texts)


def _matching(refs: Sequence[Sequence[str]], hyps: Sequence[Sequence[str]]) -> list[tuple[int, int]]:
    """The pairs with the fewest errors in all. The side with fewer speakers is filled up with silent ones."""
    size = max(len(refs), len(hyps))
    if size < 2:
        return [(0, 0)] * size
    from scipy.optimize import linear_sum_assignment

    refs, hyps = ([*side, *[()] * (size - len(side))] for side in (refs, hyps))
    rows, columns = linear_sum_assignment([list(distances(ref, hyps)) for ref in refs])
    return list(zip(rows.tolist(), columns.tolist(), strict=True))


class Pair(NamedTuple):
    """A missed speaker has no `heard`, and an extra one no `said`."""

    said: str | None
    heard: str | None


@dataclass(frozen=True, eq=False)
class MatchedSpeakers:
    """`aligned` has a row for each of `pairs`. Those of utterance `at` are from `starts[at]` to `starts[at + 1]`."""

    pairs: Sequence[Pair]
    starts: Indexes
    aligned: AlignedRun

    @classmethod
    def of(cls, run: Evidence) -> MatchedSpeakers:
        positions = range(len(run.languages))
        said, heard = ([by_speaker(side[at]) for at in positions] for side in (run.references, run.outputs))
        tokens = (token_rows(run, [list(own.values()) for own in side]) for side in (said, heard))
        by_utterance = []
        for at, (refs, hyps) in enumerate(zip(*tokens, strict=True)):
            ref_names, hyp_names = dict(enumerate(said[at])), dict(enumerate(heard[at]))
            by_utterance.append([Pair(ref_names.get(ref), hyp_names.get(hyp)) for ref, hyp in _matching(refs, hyps)])
        placed = [(at, pair) for at, pairs in enumerate(by_utterance) for pair in pairs]
        aligned = run.pipeline.aligned(
            [said[at].get(pair.said or "", "") for at, pair in placed],
            [heard[at].get(pair.heard or "", "") for at, pair in placed],
            [run.languages[at] for at, _ in placed],
        )
        return cls([pair for _, pair in placed], np.cumsum([0, *map(len, by_utterance)]), aligned)

    def rows(self, at: int) -> range:
        return range(self.starts[at], self.starts[at + 1])

    def by_utterance(self, by_pair: Indexes) -> Indexes:
        return np.diff(np.cumulative_sum(by_pair, dtype=np.intp, include_initial=True).take(self.starts))

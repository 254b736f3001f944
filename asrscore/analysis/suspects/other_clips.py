"""References that belong to another clip: every arm is far from the reference, and they are close to each other."""

from collections import Counter
from collections.abc import Sequence
from statistics import median

import numpy as np
import pandas as pd

from asrscore.align.levenshtein import distances
from asrscore.analysis.suspects.votes import AGREEMENT
from asrscore.normalize.tokens import Indexes
from asrscore.scoring import Scores, cached

# Shares of the longer text's tokens. Unrelated texts still match in a few common words.
_FAR, _CLOSE = 0.7, 0.4
_FEWEST_TOKENS = 3
_ARMS_COMPARED = 6
_RAREST_TOKENS, _MOST_HOLDERS, _CANDIDATES = 20, 200, 3


def _relative_distances(tokens: Sequence[str], others: Sequence[Sequence[str]]) -> list[float]:
    """The edit distance to each of the others, as a share of the longer of the two."""
    found = zip(distances(tokens, others), others, strict=True)
    return [errors / max(len(tokens), len(other), 1) for errors, other in found]


def other_clips(scores: Scores, positions: Sequence[int]) -> pd.DataFrame:
    """A row for each such utterance among these, with the `arm` whose output is most like the others'."""
    runs = [scores[arm] for arm in scores.arms]
    is_far = np.array(
        [
            (run.edits.sum(axis=0) >= _FAR * np.maximum(run.words, run.hyps.lengths))
            & (run.hyps.lengths >= _FEWEST_TOKENS)
            for run in runs
        ]
    )
    far, answering = is_far.sum(axis=0), np.sum([run.answered for run in runs], axis=0)
    is_candidate = (far >= 2) & (far >= AGREEMENT * answering) & (scores.refs.lengths >= _FEWEST_TOKENS)
    rows = []
    for at in np.asarray(positions, dtype=np.intp)[is_candidate[positions]].tolist():
        arms = [arm for arm, own in zip(scores.arms, is_far[:, at], strict=True) if own][:_ARMS_COMPARED]
        outputs = [scores[arm].hyps[at] for arm in arms]
        apart = [
            median(_relative_distances(own, outputs[:nth] + outputs[nth + 1 :])) for nth, own in enumerate(outputs)
        ]
        if min(apart) <= _CLOSE:
            rows.append((at, arms[apart.index(min(apart))], far[at], answering[at]))
    return pd.DataFrame(rows, columns=["utterance", "arm", "agree", "arms"]).astype({"utterance": int})


@cached()
def _index(scores: Scores) -> tuple[Indexes, Indexes]:
    """The utterances that hold each token id: those of id `n` are `holders[starts[n]:starts[n + 1]]`."""
    refs = scores.refs
    holders = np.repeat(np.arange(len(refs)), refs.lengths)[np.argsort(refs.ids, kind="stable")]
    return holders, np.cumulative_sum(np.bincount(refs.ids), include_initial=True)


def owner(scores: Scores, at: int, arm: str) -> int | None:
    """The utterance whose loaded reference is what this arm heard here, if there is one."""
    heard, loaded = scores[arm].hyps[at], scores.uncorrected()
    holders, starts = _index(loaded)
    ids = (loaded.refs.vocabulary.get(token, len(starts)) for token in dict.fromkeys(heard))
    holding = sorted((holders[starts[each] : starts[each + 1]] for each in ids if each + 1 < len(starts)), key=len)
    votes = Counter(other for own in holding[:_RAREST_TOKENS] for other in set(own[:_MOST_HOLDERS].tolist()) - {at})
    candidates = [other for other, _ in votes.most_common(_CANDIDATES)]
    shares = _relative_distances(heard, [loaded.refs[other] for other in candidates])
    return candidates[shares.index(min(shares))] if min(shares, default=1) <= _CLOSE else None

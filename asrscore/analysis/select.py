"""Finding utterances, and within them the errors that a row or a bar stands for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from asrscore.analysis.confidence import rated_words
from asrscore.analysis.errors import error_table
from asrscore.analysis.fields import fields
from asrscore.analysis.words import with_confusions
from asrscore.errors import InputError
from asrscore.scoring import Scores
from asrscore.scoring.arm import Mask
from asrscore.scoring.memo import remembered
from asrscore.scoring.text import Tokenizers
from asrscore.stats.spread import Indexes

SHOW = (
    "All utterances",
    "With errors",
    "Substitutions",
    "Deletions",
    "Insertions",
    "Arms disagree",
    "First arm worse",
    "First arm better",
    "No errors",
)
ORDERS = ("Most errors", "Highest error rate", "Largest difference", "First arm worst", "First arm best", "File order")
# cause: that cause · said, heard: a confusion · word: a missed reference word · only: one that the other arms got right
# term: errors on a key term, or on any · band: wrong words in a band of confidence
# counts: each arm's errors, as "2,0"
FOCUS_KEYS = ("cause", "said", "heard", "word", "only", "term", "band", "counts")

Marks = Mapping[tuple[str, int], set[int]]


@dataclass(frozen=True)
class Query:
    arms: tuple[str, ...]
    search: str = ""
    show: str = SHOW[0]
    order: str = ORDERS[0]
    field: str | None = None
    values: tuple[str, ...] = ()
    focus: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True, eq=False)
class Selection:
    """Utterances in order, and by arm the errors in focus."""

    utterances: Indexes
    focused: Mapping[str, pd.DataFrame] = field(default_factory=dict)

    def marks(self, utterances: Sequence[int]) -> Marks | None:
        """The steps in focus by arm and utterance; None with no focus."""
        marks = defaultdict(set)
        for arm, errors in self.focused.items():
            for at, step in errors.loc[errors["utterance"].isin(utterances), ["utterance", "step"]].to_numpy().tolist():
                marks[arm, at].add(step)
        return marks if self.focused else None


def _on_term(scores: Scores, arm: str, errors: pd.DataFrame, term: str) -> pd.DataFrame:
    own_score = scores[arm]
    with_terms = filter(scores.terms.apply_to, set(errors["utterance"].tolist()))
    candidates = [at for at in with_terms if term in own_score.refs[at] or term in own_score.hyps[at]]
    steps = set()
    for at in candidates:
        alignment = scores[arm].alignment(at)
        for gap, tokens in (("I", alignment.ref), ("D", alignment.hyp)):
            own = [step for step, op in enumerate(alignment.script) if op != gap]
            found = (span for name, span in scores.terms.occurrences(at, tokens) if term in (name, ""))
            steps |= {(at, step) for span in found for step in range(own[span[0]], own[span[-1]] + 1)}
    return errors[pd.MultiIndex.from_frame(errors[["utterance", "step"]]).isin(steps)] if steps else errors[:0]


def _focused(scores: Scores, arm: str, others: Sequence[str], focus: Mapping[str, str]) -> pd.DataFrame:
    if "band" in focus:
        rated = rated_words(scores, arm)
        return rated[rated["wrong"] & (rated["band"].astype(str) == focus["band"])]
    errors = error_table(scores, arm)
    if "said" in focus or "heard" in focus:
        errors = with_confusions(errors)
        errors = errors[(errors["said"] == focus.get("said", "")) & (errors["heard"] == focus.get("heard", ""))]
    for key, column in (("cause", "cause"), ("word", "ref")):
        if key in focus:
            errors = errors[errors[column] == focus[key]]
    if "only" in focus:
        errors = errors if arm == focus["only"] else errors[:0]
        for other in others:
            theirs = error_table(scores, other)
            missed = pd.MultiIndex.from_frame(theirs.loc[theirs["ref"] == focus.get("word"), ["utterance", "ref_at"]])
            errors = errors[~pd.MultiIndex.from_frame(errors[["utterance", "ref_at"]]).isin(missed)]
    return _on_term(scores, arm, errors, focus["term"]) if "term" in focus else errors


def _holding(texts: Sequence[str], phrase: str) -> Mask:
    padded = f" {phrase} "
    return np.array([phrase in text and padded in f" {text} " for text in texts], dtype=bool)


@remembered(4)
def _searched(scores: Scores, arms: tuple[str, ...], search: str) -> Mask:
    """Part of an id, or whole words as they are scored."""
    folded = search.lower()
    found = np.array([folded in utterance.lower() for utterance in scores.corpus.ids], dtype=bool)
    tokenizers = Tokenizers(scores.settings)
    try:
        phrases = {tokenizers[language]([search])[0] for language in scores.language_counts}
    except InputError:
        phrases = set()
    for phrase in phrases - {""}:
        found |= _holding(scores.refs, phrase)
        for arm in arms:
            unsettled = (~found & (scores.errors(arm) > 0)).nonzero()[0]
            found[unsettled] = _holding(list(map(scores[arm].hyps.__getitem__, unsettled.tolist())), phrase)
    return found


def _shown(scores: Scores, query: Query, errors: Indexes) -> Mask:
    if query.show == "Arms disagree":
        first, *rest = (np.array(scores[arm].hyps, dtype=object) for arm in query.arms)
        return np.asarray(np.any([first != first, *(first != other for other in rest)], axis=0))
    if query.show in ("Substitutions", "Deletions", "Insertions"):
        return np.asarray(
            np.any([scores[arm].edits["SDI".index(query.show[0])] * scores.scored(arm) for arm in query.arms], axis=0)
        )
    wrong = np.asarray(errors.any(axis=0))
    shared = scores.scored(*query.arms) & (len(errors) > 1)
    masks: dict[str, Mask] = {
        "With errors": wrong,
        "No errors": ~wrong,
        "First arm worse": shared & (errors[0] > errors[1:]).all(axis=0),
        "First arm better": shared & (errors[0] < errors[1:]).all(axis=0),
    }
    return masks.get(query.show, np.ones_like(wrong))


@remembered(8)
def select(scores: Scores, query: Query) -> Selection:
    errors = np.array([scores.errors(arm) * scores.scored(arm) for arm in query.arms])
    kept = _shown(scores, query, errors) & np.any([scores.scored(arm) for arm in query.arms], axis=0)
    if query.search.strip():
        kept &= _searched(scores, query.arms, query.search.strip())
    if query.field in fields(scores) and query.values:
        own = fields(scores)[query.field]
        kept &= np.isin(own.index, [at for at, value in enumerate(own.values) if value in query.values])
    total, focused = errors.sum(axis=0), {}
    focus = dict(query.focus)
    if counts := focus.pop("counts", None):
        for own, count in zip(errors, counts.split(","), strict=False):
            kept &= own == (int(count[:9]) if count.isdecimal() else -1)
    if focus:
        focused = {
            arm: _focused(scores, arm, [other for other in query.arms if other != arm], focus) for arm in query.arms
        }
        total = np.bincount(
            np.concatenate([table["utterance"] for table in focused.values()]).astype(int), minlength=len(kept)
        )
        kept &= total > 0
    lead = errors[0] - errors[1:].mean(axis=0) if len(errors) > 1 else errors[0]
    keys = {
        "Most errors": total,
        "Highest error rate": total / np.maximum(scores[query.arms[0]].words, 1),
        "Largest difference": np.ptp(errors, axis=0),
        "First arm worst": lead,
        "First arm best": -lead,
    }
    found = kept.nonzero()[0]
    return Selection(
        found[np.argsort(-keys[query.order][found], kind="stable")] if query.order in keys else found, focused
    )

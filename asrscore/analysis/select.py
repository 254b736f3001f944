"""Finding utterances, and within them the errors that a row or a bar stands for."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from asrscore.align.run import Mask
from asrscore.analysis.confidence import rated_words
from asrscore.analysis.errors import error_table
from asrscore.analysis.fields import fields
from asrscore.analysis.search import Search, search
from asrscore.analysis.words import with_confusions
from asrscore.scoring import Scores, cached
from asrscore.stats.spread import Indexes

SHOW = (
    "all",
    "errors",
    "substitutions",
    "deletions",
    "insertions",
    "disagree",
    "worse",
    "better",
    "correct",
    "forgiven",
    "corrected",
    "noted",
    "excluded",
)
ORDERS = ("errors", "rate", "difference", "worst", "best", "file")
EDITS = ("substitutions", "deletions", "insertions")

Marks = Mapping[tuple[str, int], set[int]]


@dataclass(frozen=True)
class Focus:
    """The errors that a row or a bar stands for. None asks for nothing."""

    cause: str | None = None
    # A confusion.
    said: str | None = None
    heard: str | None = None
    # A missed reference word, and the one arm that missed it where the others did not.
    word: str | None = None
    only: str | None = None
    # Errors on a key term; "" stands for any, or for any of the group.
    term: str | None = None
    group: str | None = None
    # Wrong words in a band of confidence.
    band: str | None = None
    # Each arm's errors on the utterance, as "2,0".
    counts: str | None = None
    # What was forgiven for this reason.
    forgiven: str | None = None
    # Only the utterances that all the arms are scored on, which is what a comparison covers.
    shared: str | None = None

    def __bool__(self) -> bool:
        return self != Focus()


@dataclass(frozen=True)
class Query:
    """In `show` and `order`, worse, better, worst and best speak of the first arm."""

    arms: tuple[str, ...]
    search: str = ""
    show: str = SHOW[0]
    order: str = ORDERS[0]
    field: str = ""
    values: tuple[str, ...] = ()
    focus: Focus = Focus()

    def searched(self, scores: Scores) -> Search | None:
        return search(scores, self.arms, self.search.strip()) if self.search.strip() else None


@dataclass(frozen=True, eq=False)
class Selection:
    """Utterances in order, and by arm the errors in focus."""

    utterances: Indexes
    focused: Mapping[str, pd.DataFrame] = field(default_factory=dict)
    # How many of those these utterances hold. A phrase that is heard as another counts once, as in `confusions`.
    times: int | None = None

    def marks(self, utterances: Sequence[int]) -> Marks | None:
        """The steps in focus by arm and utterance; None with no focus."""
        marks = defaultdict(set)
        for arm, errors in self.focused.items():
            for at, step in errors.loc[errors["utterance"].isin(utterances), ["utterance", "step"]].to_numpy().tolist():
                marks[arm, at].add(step)
        return marks if self.focused else None


def in_own_metric(scores: Scores, query: Query) -> Scores:
    """The scores that a query is answered from. Key terms, confidences and forgiving go by WER under any metric."""
    focus = query.focus
    is_about_words = query.show == "forgiven" or (focus.term, focus.band, focus.forgiven) != (None, None, None)
    return scores.by("wer") if is_about_words else scores


def _on_term(scores: Scores, arm: str, errors: pd.DataFrame, focus: Focus) -> pd.DataFrame:
    run = scores[arm]
    candidates = set(scores.terms.candidates(run)).intersection(errors["utterance"].tolist())
    steps = set()
    for at in candidates:
        alignment = run.alignment(at)
        for tokens, own in ((alignment.ref, alignment.ref_steps), (alignment.hyp, alignment.hyp_steps)):
            occurrences = scores.terms.occurrences(at, tokens)
            found = (
                span
                for term, span in occurrences
                if focus.term in (term.text, "") and focus.group in (term.group, None)
            )
            steps |= {(at, step) for span in found for step in range(own[span[0]], own[span[-1]] + 1)}
    return errors[pd.MultiIndex.from_frame(errors[["utterance", "step"]]).isin(steps)] if steps else errors[:0]


def _focused(scores: Scores, arm: str, others: Sequence[str], focus: Focus) -> pd.DataFrame:
    """The arm's errors that are in focus. `others` are the arms beside it."""
    if focus.band is not None:
        rated = rated_words(scores, arm)
        return rated[rated["wrong"] & (rated["band"].astype(str) == focus.band)]
    errors = error_table(scores, arm)
    if focus.said or focus.heard:
        errors = with_confusions(errors)
        errors = errors[(errors["said"] == (focus.said or "")) & (errors["heard"] == (focus.heard or ""))]
    cause = focus.cause
    if cause is not None and (split := scores.metric.split):
        # Such a cause is known of whole utterances only.
        counts = split(scores.evidence(arm)).get(cause, np.zeros(len(scores.refs)))
        errors, cause = errors[counts[errors["utterance"]] > 0], None
    for column, wanted in (("cause", cause), ("ref", focus.word)):
        if wanted is not None:
            errors = errors[errors[column] == wanted]
    if focus.only is not None:
        errors = errors if arm == focus.only else errors[:0]
        for other in others:
            theirs = error_table(scores, other)
            missed = pd.MultiIndex.from_frame(theirs.loc[theirs["ref"] == focus.word, ["utterance", "ref_at"]])
            errors = errors[~pd.MultiIndex.from_frame(errors[["utterance", "ref_at"]]).isin(missed)]
    return errors if focus.term is None else _on_term(scores, arm, errors, focus)


def _with_forgiven(scores: Scores, arms: Sequence[str], reason: str | None) -> Mask:
    found = np.zeros(len(scores.refs), dtype=bool)
    for arm in arms:
        forgiven = scores[arm].forgiven
        found[[at for at, own in forgiven.items() if any(reason in (None, each.reason) for each in own)]] = True
    return found


def _reviewed(scores: Scores, show: str) -> Mask | None:
    """The corrected, noted or excluded utterances, or None if `show` is none of these. They need not be scored."""
    corpus = scores.corpus
    noted = [at for at, review in corpus.reviews.items() if review.note or review.tags]
    positions = {"corrected": list(corpus.corrections), "noted": noted, "excluded": list(corpus.exclusions)}
    return np.isin(np.arange(len(corpus.ids)), positions[show]) if show in positions else None


def _times(scores: Scores, query: Query, focused: Mapping[str, pd.DataFrame], kept: Mask) -> int | None:
    """What `Selection.times` holds."""
    if query.focus.forgiven:
        stretches = (each for arm in query.arms for at, own in scores[arm].forgiven.items() if kept[at] for each in own)
        return sum(each.errors for each in stretches if each.reason == query.focus.forgiven)
    if query.focus.cause and (split := scores.metric.split):
        by_arm = (split(scores.evidence(arm)).get(query.focus.cause) for arm in query.arms)
        return int(sum(errors[kept].sum() for errors in by_arm if errors is not None))
    tables = [table[kept[table["utterance"]]] for table in focused.values()]
    if not tables:
        return None
    return sum(int(table["first"].sum()) if "first" in table else len(table) for table in tables)


def _shown(scores: Scores, query: Query, errors: Indexes) -> Mask:
    """The utterances that `query.show` asks for. `errors` has a row per arm."""
    if query.show == "disagree":
        first = scores[query.arms[0]].hyps
        differing = [first.differing_from(scores[arm].hyps) for arm in query.arms[1:]]
        return np.asarray(np.any([np.zeros(len(first), dtype=bool), *differing], axis=0))
    if query.show == "forgiven":
        return _with_forgiven(scores, query.arms, None)
    if query.show in EDITS:
        kind = EDITS.index(query.show)
        if scores.metric.is_wer:
            return np.asarray(np.any([scores[arm].edits[kind] * scores.scored(arm) for arm in query.arms], axis=0))
        tables = (error_table(scores, arm) for arm in query.arms)
        found = [at for table in tables for at in table.loc[table["op"] == "SDI"[kind], "utterance"]]
        return np.isin(np.arange(len(scores.refs)), found)
    wrong = np.asarray(errors.any(axis=0))
    shared = scores.scored(*query.arms) & (len(errors) > 1)
    masks: dict[str, Mask] = {
        "errors": wrong,
        "correct": ~wrong,
        "worse": shared & (errors[0] > errors[1:]).all(axis=0),
        "better": shared & (errors[0] < errors[1:]).all(axis=0),
    }
    return masks.get(query.show, np.ones_like(wrong))


@cached(8)
def select(scores: Scores, query: Query) -> Selection:
    """The utterances that pass all the query's filters, in its order."""
    scores = in_own_metric(scores, query)
    errors = np.array([scores.errors(arm) * scores.scored(arm) for arm in query.arms])
    if (kept := _reviewed(scores, query.show)) is None:
        kept = _shown(scores, query, errors) & np.any([scores.scored(arm) for arm in query.arms], axis=0)
    if searched := query.searched(scores):
        kept &= searched.utterances
    if query.field in fields(scores) and query.values:
        own = fields(scores)[query.field]
        kept &= np.isin(own.index, [at for at, value in enumerate(own.values) if value in query.values])
    total, focused = errors.sum(axis=0), {}
    focus = replace(query.focus, counts=None, forgiven=None, shared=None)
    if query.focus.shared:
        kept &= scores.scored(*query.arms)
    if query.focus.forgiven:
        kept &= _with_forgiven(scores, query.arms, query.focus.forgiven)
    if query.focus.counts:
        for own, count in zip(errors, query.focus.counts.split(","), strict=False):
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
        "errors": total,
        "rate": total / np.maximum(scores.totals(query.arms[0]), 1),
        "difference": np.ptp(errors, axis=0),
        "worst": lead,
        "best": -lead,
    }
    found = kept.nonzero()[0]
    if query.order in keys:
        found = found[np.argsort(-keys[query.order][found], kind="stable")]
    return Selection(found, focused, _times(scores, query, focused, kept))

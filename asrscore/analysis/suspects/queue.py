"""The suspects that the user has yet to decide, those that matter most first."""

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from functools import partial
from itertools import compress
from statistics import multimode
from typing import Any

import numpy as np
import pandas as pd

from asrscore.analysis.revised import revised_table
from asrscore.analysis.suspects.other_clips import other_clips, owner
from asrscore.analysis.suspects.votes import agreed_places
from asrscore.analysis.suspects.wording import Suggestion, in_style_of, suggestion, unlike_in_style
from asrscore.analysis.timeline import speaker_heard
from asrscore.normalize.units import is_unspaced
from asrscore.review.edits import edited_spans, place_when_loaded
from asrscore.scoring import Scores, cached
from asrscore.scoring.written import learn_words

OTHER_CLIP, SPELLING = "other-clip", "spelling"
KINDS = {
    OTHER_CLIP: "The arms agree on other speech altogether, so the reference may be another clip's.",
    "key-term": "A key term, in the reference or in its place.",
    "name": "A name.",
    SPELLING: "The arms hardly ever write the reference's word, and agree on one spelled like it.",
    "negation": "A negation is added or removed.",
    "number": "A number.",
    "wording": "Any other words.",
    "function-word": "Only small words such as the, of or is.",
    "disfluency": "Only repeats, false starts and backchannels, which arms often leave out on purpose.",
}

# A word that the arms write less often than this, for each time that it is in the references, is unknown to them.
_HARDLY_EVER = 0.15
_UTTERANCES_KEPT = 10_000

Row = Mapping[Hashable, Any]


def _kind(causes: frozenset[str], is_misspelling: bool) -> str:
    kinds = {cause if cause in KINDS else "wording" for cause in causes}
    return next(kind for kind in KINDS if kind in kinds or (kind == SPELLING and is_misspelling))


def _unknown_words(scores: Scores) -> set[str]:
    """The words of the references that the arms hardly ever write."""
    written = sum((Counter(scores[arm].hyps.frequencies()) for arm in scores.arms), Counter[str]())
    said = scores.refs.frequencies()
    return {word for word, times in said.items() if written[word] <= _HARDLY_EVER * times * len(scores.arms)}


def _in_order(scores: Scores) -> pd.DataFrame:
    """Every suspect, decided or not, those that matter most first."""
    key = tuple((arm, scores.lasting_cache(arm)) for arm in scores.arms)
    clips, places = (
        revised_table(scores, scores.lasting_cache(), rows_of, key, partial(rows_of, scores))
        for rows_of in (other_clips, agreed_places)
    )
    places = places[~places["utterance"].isin(clips["utterance"])]
    is_misspelling = places["is_alike"] & places["said"].isin(_unknown_words(scores))
    kinds = list(map(_kind, places["causes"], is_misspelling, strict=True))
    places = places.drop(columns=["causes", "is_alike"]).assign(is_misspelling=is_misspelling, kind=kinds)
    steps = pd.Series([{arm: 0} for arm in clips["arm"]], clips.index, dtype=object)
    clips = clips.drop(columns="arm").assign(
        kind=OTHER_CLIP, ref_at=0, said="", heard="", is_misspelling=False, length=0
    )
    table = pd.concat([clips.assign(steps=steps), places], ignore_index=True)
    table = table[~scores.left_out[table["utterance"]]]
    # A misspelling is surer, the more often the arms agree on it.
    times = table.groupby(["said", "heard"])["kind"].transform("size").where(table["is_misspelling"], 0)
    rank = table["kind"].map({kind: at for at, kind in enumerate(KINDS)})
    is_removal = table["heard"] == ""
    return table.iloc[np.lexsort((-table["agree"] / table["arms"], is_removal, -times, rank))]


def owner_of(scores: Scores, row: Row) -> int | None:
    """For a reference of another clip, the utterance that has this clip's reference, if any does."""
    return owner(scores.by("wer"), row["utterance"], *row["steps"]) if row["kind"] == OTHER_CLIP else None


def speaker_of(scores: Scores, row: Row) -> str:
    """The reference's speaker to whom most of the arms that name speakers give these words, or ""."""
    said = (speaker_heard(scores.by("wer"), arm, row["utterance"], step) for arm, step in row["steps"].items())
    return next(iter(multimode(filter(None, said))), "")


def suggested(scores: Scores, row: Row) -> Suggestion:
    """The correction for a row of `open_suspects`, in the words of an arm that writes mixed case if one agrees."""
    at, corpus = row["utterance"], scores.corpus
    texts = {arm: corpus.run(arm).transcripts.texts[at] or "" for arm in row["steps"]}
    unspaced = is_unspaced(row["heard"])
    arm = min(texts, key=lambda arm: unlike_in_style(corpus.refs[at], texts[arm], in_unspaced_script=unspaced))
    if row["kind"] != OTHER_CLIP:
        steps = range(row["steps"][arm], row["steps"][arm] + row["length"])
        return suggestion(scores.by("wer").written(arm, at), steps)
    other = owner_of(scores, row)
    new = in_style_of(corpus.refs[at], texts[arm]) if other is None else corpus.as_loaded.refs[other]
    return Suggestion(0, "", corpus.refs[at], new, "", new)


def _places(scores: Scores, rows: pd.DataFrame) -> dict[Hashable, tuple[int, int]]:
    """The characters of the reference that each of one utterance's suspects would change."""
    found = ((_identity(row), suggested(scores, row)) for row in rows.to_dict("records"))
    return {identity: (own.place, own.place + len(own.old)) for identity, own in found}


def _identity(row: Row) -> Hashable:
    return row["ref_at"], row["said"], row["heard"]


def _decided(scores: Scores, at: int, rows: pd.DataFrame) -> Iterator[bool]:
    """For each of one utterance's suspects, whether the user confirmed the reference there or wrote it."""
    review = scores.corpus.review(at)
    key = (at, scores.corpus.references[at], scores.terms, *map(scores.lasting_cache, scores.arms))
    places = scores.lasting_cache().get(_places, key, partial(_places, scores, rows), keep=_UTTERANCES_KEPT)
    written = edited_spans(review.edits)
    for row in rows.to_dict("records"):
        start, stop = places[_identity(row)]
        # Words that the user removed leave an empty span, with a space on one side.
        is_restored = start == stop and any(own.start == own.stop and abs(own.start - start) <= 1 for own in written)
        is_rewritten = is_restored or any(own.start < stop and start < own.stop for own in written)
        is_confirmed = place_when_loaded(review.edits, start) in review.confirmed
        yield is_confirmed or (is_rewritten and row["kind"] != OTHER_CLIP)


@cached()
def _open(scores: Scores) -> pd.DataFrame:
    table, corpus, decided = _in_order(scores), scores.corpus, []
    reviewed = [at for at, review in corpus.reviews.items() if review.edits or review.confirmed]
    for _, rows in table[table["utterance"].isin(reviewed)].groupby("utterance"):
        decided += list(compress(rows.index, _decided(scores, int(rows["utterance"].iloc[0]), rows)))
    return table.drop(index=decided).reset_index(drop=True)


def open_suspects(scores: Scores) -> pd.DataFrame:
    """A row per place, in tokens. `is_misspelling` says that it is also of the kind "spelling"."""
    return _open(scores.by("wer"))


def suspect_references(scores: Scores) -> pd.DataFrame:
    """The places where the arms agree with each other against the reference, and the user has yet to decide.

    Returns:
        A row per place, in the order of `KINDS`. `before`, `reference` and `after` follow each other in the reference's
        text, from its character `start`, and `suggested` is what `agree` of the `arms` have for `reference`.

    >>> from asrscore import Corpus, score
    >>> outputs = {"a": ["take ten tablets"], "b": ["take ten tablets"], "c": ["take ten tablets"]}
    >>> table = suspect_references(score(Corpus.of("pills", ["u1"], ["Take two tablets."], outputs)))
    >>> table[["id", "reference", "suggested", "agree", "arms", "kind"]]
       id reference suggested  agree  arms    kind
    0  u1       two       ten      3     3  number
    """
    table, rows = open_suspects(scores), {}
    learn_words(scores, table["utterance"].unique().tolist())
    # An utterance's written words are worked out once for all its places.
    for number, row in table.sort_values("utterance", kind="stable").to_dict("index").items():
        own = suggested(scores, row)
        place = (scores.corpus.ids[row["utterance"]], row["ref_at"], own.before, own.old, own.new.strip(), own.after)
        rows[number] = (*place, row["agree"], row["arms"], row["kind"], own.start)
    columns = ["id", "ref_at", "before", "reference", "suggested", "after", "agree", "arms", "kind", "start"]
    return pd.DataFrame([rows[number] for number in table.index], columns=columns)

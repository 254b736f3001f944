"""A corpus with the user's reviews in effect."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from asrscore.align.origins import WRITTEN_WORD, parts_of_words
from asrscore.cache import Cache
from asrscore.corpus import Corpus
from asrscore.corpus.review import TAG_PREFIX, Edit, Review
from asrscore.errors import counted, quoted
from asrscore.read.sclite.markup import from_text
from asrscore.read.transcript import Transcript, Transcripts, Turn
from asrscore.review.edits import edited, rebased
from asrscore.review.speakers import split_by_owner

_KEPT = 2_000


def _in_segments(loaded: str, edits: Sequence[Edit], segments: Sequence[Turn]) -> tuple[Turn, ...]:
    """The segments with the edits made. New words join a segment of their speaker's beside them, or make their own."""
    words, text = list(WRITTEN_WORD.finditer(loaded)), edited(loaded, edits)
    starts = [word.start() for word in words]
    parts = parts_of_words([word[0] for word in words], [segment.text for segment in segments])

    def segment_at(place: int) -> Turn:
        """The segment of the word at this character, or before it."""
        return segments[parts[max(bisect_right(starts, place) - 1, 0)] if parts else 0]

    def segment_for(edit: Edit, speaker: str) -> Turn:
        beside = map(segment_at, (edit.start, edit.start - 1, edit.stop - 1, edit.stop + 1))
        return next((each for each in beside if not speaker or each.speaker == speaker), Turn(speaker, ""))

    owners: list[Turn] = []
    done = 0
    for edit in edits:
        owners += map(segment_at, starts[bisect_left(starts, done) : bisect_left(starts, edit.start)])
        owners += (segment_for(edit, each) for each in edit.speakers or [""] * len(WRITTEN_WORD.findall(edit.new)))
        done = edit.stop
    owners += map(segment_at, starts[bisect_left(starts, done) :])
    return tuple(segment._replace(text=own) for segment, own in split_by_owner(text, owners, strict=False))


def _corrected(loaded: Transcript, edits: tuple[Edit, ...]) -> Transcript:
    """The transcript with the edits made. Speakers and times stay with their words."""
    segments: Sequence[Turn] = loaded.segments
    if not any(segment.speaker for segment in segments):
        # Its words may name their speakers.
        segments = loaded.turns or segments
    text = edited(loaded.text, edits)
    corrected = replace(loaded, text=text, segments=_in_segments(loaded.text, edits, segments) if segments else ())
    if not loaded.alternatives:
        return corrected
    parsed = from_text(text)
    return replace(corrected, alternatives=parsed.alternatives if isinstance(parsed, Transcript) else ((parsed,),))


def _references(loaded: Transcripts, edits: Mapping[int, tuple[Edit, ...]], cache: Cache) -> Transcripts:
    if not edits:
        return loaded
    texts, detailed = list(loaded.texts), dict(loaded.detailed)
    for at, own in edits.items():
        texts[at] = edited(loaded.texts[at] or "", own)
        if at in detailed:
            detailed[at] = cache.get(
                _corrected, (detailed[at], own), partial(_corrected, detailed[at], own), keep=_KEPT
            )
    return Transcripts(tuple(texts), detailed)


def _tag_fields(reviews: Mapping[int, Review], utterances: int) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = defaultdict(lambda: ["no"] * utterances)
    for at, review in reviews.items():
        for tag in review.tags:
            fields[TAG_PREFIX + tag][at] = "yes"
    return dict(sorted(fields.items()))


def with_reviews(corpus: Corpus, reviews: Mapping[int, Review], *notices: str, cache: Cache | None = None) -> Corpus:
    """With these reviews, by position, in place of any that it has. A `cache` spares redoing earlier corrections."""
    loaded = corpus.as_loaded
    reviews = {at: own for at in sorted(reviews) if (own := rebased(reviews[at], loaded.refs[at]))}
    if not reviews and not notices:
        return loaded
    edits = {at: review.edits for at, review in reviews.items() if review.edits}
    references = _references(loaded.references, edits, cache or Cache())
    if outdated := {loaded.ids[at]: len(review.outdated) for at, review in reviews.items() if review.outdated}:
        lost = counted(sum(outdated.values()), "correction")
        notices = (*notices, f"left out {lost} at places whose text has changed since ({quoted(outdated)})")
    return replace(
        loaded,
        references=references,
        meta={**loaded.meta, **_tag_fields(reviews, len(loaded.ids))},
        notices=(*loaded.notices, *notices),
        reviews=reviews,
        corrections={at: references.texts[at] or "" for at in edits},
        unreviewed=loaded,
    )

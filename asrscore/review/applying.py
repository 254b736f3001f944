"""A corpus with the user's reviews in effect."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

from asrscore.align.origins import WRITTEN_WORD, parts_of_words
from asrscore.cache import Cache
from asrscore.corpus import Corpus
from asrscore.corpus.review import TAG_PREFIX, Review
from asrscore.errors import counted, quoted
from asrscore.read.sclite.markup import from_text
from asrscore.read.transcript import Transcript, Transcripts, Turn
from asrscore.review.edits import crc, edited

_KEPT = 2_000


def is_current(review: Review, loaded: str) -> bool:
    """Whether its edits and confirmations are about this text. A file that was replaced may have another."""
    return review.loaded_crc == crc(loaded)


def is_outdated(review: Review, loaded: str) -> bool:
    """Whether it has edits that fit the text no longer, and are not in it already."""
    return bool(review.edits) and crc(loaded) not in (review.loaded_crc, review.corrected_crc)


def _in_segments(text: str, segments: Sequence[Turn]) -> tuple[Turn, ...]:
    """The segments, each with its share of the corrected text."""
    words = list(WRITTEN_WORD.finditer(text))
    parts = parts_of_words([word[0] for word in words], [segment.text for segment in segments])
    own = defaultdict(list)
    for word, part in zip(words, parts, strict=True):
        own[part].append(word)
    return tuple(segments[part]._replace(text=text[each[0].start() : each[-1].end()]) for part, each in own.items())


def with_text(loaded: Transcript, text: str) -> Transcript:
    """Speakers and times stay with their words. Raises `ValueError` if sclite's alternatives are malformed."""
    has_speakers = any(segment.speaker for segment in loaded.segments)
    segments = loaded.segments if has_speakers else loaded.turns or loaded.segments
    corrected = replace(loaded, text=text, segments=_in_segments(text, segments) if segments else ())
    if not loaded.alternatives:
        return corrected
    parsed = from_text(text)
    return replace(corrected, alternatives=parsed.alternatives if isinstance(parsed, Transcript) else ((parsed,),))


def _references(loaded: Transcripts, corrections: Mapping[int, str], cache: Cache) -> Transcripts:
    if not corrections:
        return loaded
    texts = list(loaded.texts)
    for at, text in corrections.items():
        texts[at] = text
    detailed = {
        at: cache.get(with_text, (loaded.detailed[at], text), partial(with_text, loaded.detailed[at], text), keep=_KEPT)
        for at, text in corrections.items()
        if at in loaded.detailed
    }
    return Transcripts(tuple(texts), {**loaded.detailed, **detailed})


def _tag_fields(reviews: Mapping[int, Review], utterances: int) -> dict[str, list[str]]:
    fields: dict[str, list[str]] = defaultdict(lambda: ["no"] * utterances)
    for at, review in reviews.items():
        for tag in review.tags:
            fields[TAG_PREFIX + tag][at] = "yes"
    return dict(sorted(fields.items()))


def with_reviews(corpus: Corpus, reviews: Mapping[int, Review], *notices: str, cache: Cache | None = None) -> Corpus:
    """With these reviews, by position, in place of any that it has. A `cache` spares redoing earlier corrections."""
    loaded = corpus.as_loaded
    reviews = {at: reviews[at] for at in sorted(reviews) if reviews[at]}
    if not reviews and not notices:
        return loaded
    corrections = {
        at: edited(loaded.refs[at], review.edits)
        for at, review in reviews.items()
        if review.edits and is_current(review, loaded.refs[at])
    }
    if outdated := [loaded.ids[at] for at, review in reviews.items() if is_outdated(review, loaded.refs[at])]:
        changed = f"{counted(len(outdated), 'reference')} whose text has changed since ({quoted(outdated)})"
        notices = (*notices, f"left out the corrections of {changed}")
    return replace(
        loaded,
        references=_references(loaded.references, corrections, cache or Cache()),
        meta={**loaded.meta, **_tag_fields(reviews, len(loaded.ids))},
        notices=(*loaded.notices, *notices),
        reviews=reviews,
        corrections=corrections,
        unreviewed=loaded,
    )

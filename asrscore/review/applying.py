"""A corpus with the user's reviews in effect."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import regex

from asrscore.align.origins import WRITTEN_WORD, parts_of_words
from asrscore.cache import Cache
from asrscore.corpus import Corpus
from asrscore.corpus.review import TAG_PREFIX, Edit, Review
from asrscore.errors import counted, quoted
from asrscore.read.sclite.markup import from_text
from asrscore.read.transcript import Transcript, Transcripts, Turn
from asrscore.review.edits import crc, edited

_KEPT = 2_000
_WORD_AND_SPACE = regex.compile(rf"\s*(?:{WRITTEN_WORD.pattern})\s*|\s+")


def is_current(review: Review, loaded: str) -> bool:
    """Whether its edits and confirmations are about this text. A file that was replaced may have another."""
    return review.loaded_crc == crc(loaded)


def is_outdated(review: Review, loaded: str) -> bool:
    """Whether it has edits that fit the text no longer, and are not in it already."""
    return bool(review.edits) and crc(loaded) not in (review.loaded_crc, review.corrected_crc)


def _in_segments(loaded: str, edits: Sequence[Edit], segments: Sequence[Turn]) -> tuple[Turn, ...]:
    """The segments with the edits made, each in the segment where it stands. A space is of the word before it."""
    words = list(WRITTEN_WORD.finditer(loaded))
    starts, parts = (
        [word.start() for word in words],
        parts_of_words([word[0] for word in words], [each.text for each in segments]),
    )
    texts: defaultdict[int, str] = defaultdict(str)

    def by_segment(start: int, stop: int) -> dict[int, str]:
        first = max(bisect_right(starts, start) - 1, 0)
        cuts = [at for at in range(first + 1, bisect_left(starts, stop)) if parts[at] != parts[at - 1]]
        edges = pairwise([start, *(starts[at] for at in cuts), stop])
        return {parts[at]: loaded[left:right] for at, (left, right) in zip([first, *cuts], edges, strict=True)}

    done = 0
    for edit in (*edits, Edit(len(loaded), "", "")) if words else ():
        for part, text in by_segment(done, edit.start).items():
            texts[part] += text
        old, new = by_segment(edit.start, edit.stop), _WORD_AND_SPACE.findall(edit.new)
        for piece, number in zip(new, parts_of_words(list(map(str.strip, new)), list(old.values())), strict=True):
            texts[list(old)[number]] += piece
        done = edit.stop
    return tuple(segments[part]._replace(text=text.strip()) for part, text in texts.items() if text.strip())


def _corrected(loaded: Transcript, edits: tuple[Edit, ...]) -> Transcript:
    """Speakers and times stay with their words."""
    has_speakers = any(segment.speaker for segment in loaded.segments)
    segments = loaded.segments if has_speakers else loaded.turns or loaded.segments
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
    reviews = {at: reviews[at] for at in sorted(reviews) if reviews[at]}
    if not reviews and not notices:
        return loaded
    edits = {at: review.edits for at, review in reviews.items() if review.edits and is_current(review, loaded.refs[at])}
    references = _references(loaded.references, edits, cache or Cache())
    if outdated := [loaded.ids[at] for at, review in reviews.items() if is_outdated(review, loaded.refs[at])]:
        changed = f"{counted(len(outdated), 'reference')} whose text has changed since ({quoted(outdated)})"
        notices = (*notices, f"left out the corrections of {changed}")
    return replace(
        loaded,
        references=references,
        meta={**loaded.meta, **_tag_fields(reviews, len(loaded.ids))},
        notices=(*loaded.notices, *notices),
        reviews=reviews,
        corrections={at: references.texts[at] or "" for at in edits},
        unreviewed=loaded,
    )

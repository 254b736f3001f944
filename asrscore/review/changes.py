"""The ways to change the reviews of a corpus. Each gives the new reviews of the utterances that it touches."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

import regex

from asrscore import limits
from asrscore.align.origins import WRITTEN_WORD
from asrscore.corpus import Corpus
from asrscore.corpus.review import Edit, Review
from asrscore.errors import InputError, no_such_utterance
from asrscore.normalize.finding import occurrences, whole_words
from asrscore.normalize.spelling import capitalized
from asrscore.read.sclite.markup import from_text
from asrscore.read.transcript import Transcripts
from asrscore.review.edits import edits_between, place_when_loaded, places_now, with_edits
from asrscore.review.speakers import Spoken, as_typed

Reviews = dict[int, Review]


class Passage(NamedTuple):
    """A stretch of a reference as the user saw it.

    `start` is a character of the loaded reference, so that corrections elsewhere, as from another tab, do not move it.
    """

    start: int
    text: str
    # If it starts within an edit, how far within.
    offset: int = 0

    @classmethod
    def of(cls, corpus: Corpus, at: int, characters: slice) -> Passage:
        """These characters of the reference as it is now."""
        edits = corpus.review(at).edits
        start = place_when_loaded(edits, characters.start)
        return cls(start, corpus.refs[at][characters], characters.start - places_now(edits, start).start)


def position_of(corpus: Corpus, utterance: str) -> int:
    if utterance not in corpus.ids:
        raise no_such_utterance(utterance)
    return corpus.ids.index(utterance)


def _start_of(corpus: Corpus, at: int, passage: Passage) -> int:
    """Where the passage starts in the reference as it is now. Raises `InputError` if it is no longer there."""
    text, starts = corpus.refs[at], places_now(corpus.review(at).edits, passage.start)
    start = starts.start + passage.offset
    if not text.startswith(passage.text, start):
        start = text.find(passage.text, starts.start, starts[-1] + len(passage.text))
    if start < 0 or (text and not passage.text):
        changed = f"the reference of {corpus.ids[at]!r} has changed at that place since it was shown"
        raise InputError(f"{changed}; copy anything that you typed, and reload")
    return start


def _spoken(references: Transcripts, at: int) -> Spoken:
    return Spoken.of(references.texts[at] or "", references.detailed[at].turns if at in references.detailed else ())


def _with_passage(corpus: Corpus, at: int, start: int, stop: int, typed: str, added_by: str = "") -> Review:
    """With what was typed for these characters of the reference as it is now."""
    references = corpus.as_loaded.references
    loaded = _spoken(references, at)
    now = _spoken(corpus.references, at) if at in corpus.corrections else loaded
    before, old, after = now.part(0, start), now.part(start, stop), now.part(stop, len(now.text))
    new = as_typed(typed.strip(), old, sorted(set(loaded.speakers) - {""}), added_by)
    # Other spaces alone, such as a table leaves, are no correction.
    same = (own for own in (old, loaded) if own.text.split() == new.text.split())
    text = before.text + next(same, new).text + after.text
    if not new.text:
        text = before.text + after.text.lstrip() if after.text.strip() else before.text.rstrip()
    try:
        if at in references.detailed and references.detailed[at].alternatives:
            from_text(text)
    except ValueError as error:
        raise InputError(f"the reference of {corpus.ids[at]!r}: {error}") from error
    speakers = [*before.speakers, *new.speakers, *after.speakers][: len(WRITTEN_WORD.findall(text))]
    return with_edits(corpus.review(at), loaded.text, edits_between(loaded, Spoken(text, speakers)))


def corrected(corpus: Corpus, texts: Mapping[int, str]) -> Reviews:
    """With these whole references, which may have their speakers' labels."""
    return {at: _with_passage(corpus, at, 0, len(corpus.refs[at]), text) for at, text in texts.items()}


def rewritten(corpus: Corpus, at: int, passage: Passage, new: str, added_by: str = "") -> Reviews:
    """With `new` for a passage. Words that it adds are the speaker `added_by`'s, if one is given."""
    start = _start_of(corpus, at, passage)
    return {at: _with_passage(corpus, at, start, start + len(passage.text), new, added_by)}


def reverted(corpus: Corpus, at: int, start: int, new: str) -> Reviews:
    """Without the edit that puts `new` at this character of the loaded reference."""

    def others(edits: Iterable[Edit]) -> tuple[Edit, ...]:
        return tuple(edit for edit in edits if (edit.start, edit.new) != (start, new))

    review = replace(corpus.review(at), outdated=others(corpus.review(at).outdated))
    return {at: with_edits(review, corpus.as_loaded.refs[at], others(review.edits))}


def in_case_of(model: str, word: str) -> str:
    """The word with the capitals of the one whose place it takes. Capitals of its own stay.

    >>> in_case_of("Paracetemol", "paracetamol"), in_case_of("TEH", "the"), in_case_of("iphone", "iPhone")
    ('Paracetamol', 'THE', 'iPhone')
    """
    if len(model) > 1 and model.isupper():
        return word.upper()
    return capitalized(word) if model[:1].isupper() and model != "I" and word.islower() else word


def respelled(corpus: Corpus, old: str, new: str) -> tuple[Reviews, int]:
    """With `new` wherever a reference has the word or phrase `old`; and how many places that changes."""
    if not old.strip() or not new.strip():
        raise InputError("give both the spelling to replace and the right one")
    pattern, new, texts, places = whole_words(old), new.strip(), {}, 0

    def in_place_of(word: regex.Match[str]) -> str:
        """Where only the case is to change, it is as it was typed."""
        return new if new.lower() == old.strip().lower() else in_case_of(word[0], new)

    for at, found in occurrences(corpus.refs, old).items():
        if changed := sum(word[0] != in_place_of(word) for word in found):
            texts[at] = pattern.sub(in_place_of, corpus.refs[at])
            places += changed
    if not places:
        raise InputError(f"no reference of this set has {old.strip()[:80]!r} to replace")
    return corrected(corpus, texts), places


def _confirmed(corpus: Corpus, at: int, places: Iterable[int]) -> Review:
    review = with_edits(corpus.review(at), corpus.as_loaded.refs[at], corpus.review(at).edits)
    loaded = (place_when_loaded(review.edits, place) for place in places)
    return replace(review, confirmed=tuple(sorted({*review.confirmed, *loaded})))


def confirmed(corpus: Corpus, at: int, passage: Passage, within: int) -> Reviews:
    """With the reference marked as right at this character of the passage."""
    return {at: _confirmed(corpus, at, [_start_of(corpus, at, passage) + within])}


def spelling_confirmed(corpus: Corpus, word: str) -> Reviews:
    """With the word marked as right wherever a reference has it."""
    found = occurrences(corpus.refs, word)
    return {at: _confirmed(corpus, at, (each.start() for each in own)) for at, own in found.items()}


def unconfirmed(corpus: Corpus) -> Reviews:
    """With every rejected suggestion open again."""
    return {at: replace(review, confirmed=()) for at, review in corpus.reviews.items() if review.confirmed}


def annotated(corpus: Corpus, at: int, note: str, tags: Iterable[str], excluded: str) -> Reviews:
    """With this note, tags and reason for exclusion. A tag that the set has in another case is written as there."""
    known = {tag.lower(): tag for other, review in corpus.reviews.items() if other != at for tag in review.tags}
    own = [known.setdefault(tag.lower(), tag) for typed in tags if (tag := " ".join(typed.split()))]
    if len(known) > limits.TAGS or any(len(tag) > limits.TAG_LETTERS for tag in own):
        raise InputError(f"a set has at most {limits.TAGS} tags, of at most {limits.TAG_LETTERS} characters each")
    if max(len(note), len(excluded)) > limits.NOTE_LETTERS:
        raise InputError(f"a note or a reason has at most {limits.NOTE_LETTERS:,} characters")
    review = replace(corpus.review(at), note=note.strip(), tags=tuple(dict.fromkeys(own)), excluded=excluded.strip())
    return {at: review}

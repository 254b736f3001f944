"""The ways to change the reviews of a corpus. Each gives the new reviews of the utterances that it touches."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial, reduce
from itertools import accumulate
from typing import NamedTuple

from asrscore import limits
from asrscore.corpus import Corpus
from asrscore.corpus.review import Edit, Review
from asrscore.errors import InputError
from asrscore.normalize.finding import occurrences, whole_words
from asrscore.read.sclite.markup import from_text
from asrscore.read.transcript import Transcript
from asrscore.review.applying import is_current
from asrscore.review.edits import crc, edited, edits_between, followed_by, place_when_loaded, places_now

Reviews = dict[int, Review]


class Passage(NamedTuple):
    """A stretch of a reference as the user saw it.

    `start` is a character of the loaded reference, so that corrections elsewhere, as from another tab, do not move it.
    """

    start: int
    text: str

    @classmethod
    def of(cls, corpus: Corpus, at: int, characters: slice) -> Passage:
        """These characters of the reference as it is now."""
        start = place_when_loaded(_about_loaded_text(corpus, at).edits, characters.start)
        return cls(start, corpus.refs[at][characters])


def position_of(corpus: Corpus, utterance: str) -> int:
    if utterance not in corpus.ids:
        raise InputError(f"there is no utterance {utterance[:80]!r}")
    return corpus.ids.index(utterance)


def _start_of(corpus: Corpus, at: int, passage: Passage) -> int:
    text, starts = corpus.refs[at], places_now(_about_loaded_text(corpus, at).edits, passage.start)
    start = text.find(passage.text, starts.start, starts[-1] + len(passage.text))
    if start < 0 or (text and not passage.text):
        changed = f"the reference of {corpus.ids[at]!r} has changed at that place since it was shown"
        raise InputError(f"{changed}; copy anything that you typed, and reload")
    return start


def _about_loaded_text(corpus: Corpus, at: int) -> Review:
    """The utterance's review, without edits and confirmations that were about an earlier text."""
    review, loaded = corpus.review(at), corpus.as_loaded.refs[at]
    if is_current(review, loaded):
        return review
    return replace(review, edits=(), confirmed=(), loaded_crc=crc(loaded), corrected_crc=crc(loaded))


def _with_edits(corpus: Corpus, at: int, later: Sequence[Edit]) -> Review:
    """`later` are edits of the reference as it is now."""
    review, loaded = _about_loaded_text(corpus, at), corpus.as_loaded.references[at] or Transcript("")
    edits = reduce(partial(followed_by, loaded.text), later[::-1], review.edits) if review.edits else tuple(later)
    text = edited(loaded.text, edits)
    try:
        if loaded.alternatives:
            from_text(text)
    except ValueError as error:
        raise InputError(f"the reference of {corpus.ids[at]!r}: {error}") from error
    return replace(review, edits=edits if text != loaded.text else (), corrected_crc=crc(text))


def _edits_to(old: Transcript, new: str | Transcript) -> Sequence[Edit]:
    """Turn by turn where both have the same turns, since that tells whose the words added between two are."""
    said, now = (old.turns, new.turns) if isinstance(new, Transcript) and new.segments else ([], [])
    if len(said) != len(now) or " ".join(turn.text for turn in said) != old.text or not said:
        return edits_between(old.text, str(new))
    starts = accumulate((len(turn.text) + 1 for turn in said), initial=0)
    return [
        edit
        for start, before, after in zip(starts, said, now, strict=False)
        for edit in edits_between(before.text, after.text, start)
    ]


def corrected(corpus: Corpus, texts: Mapping[int, str | Transcript]) -> Reviews:
    """With these whole references."""
    return {
        at: _with_edits(corpus, at, _edits_to(corpus.references[at] or Transcript(""), text))
        for at, text in texts.items()
    }


def rewritten(corpus: Corpus, at: int, passage: Passage, new: str) -> Reviews:
    """With `new` for a passage. The space around the passage stays, so that its words cannot join their neighbours."""
    text, start = corpus.refs[at], _start_of(corpus, at, passage)
    if new.split() == passage.text.split():
        return {}
    if new.strip():
        return {at: _with_edits(corpus, at, edits_between(passage.text, new.strip(), start))}
    # A passage that goes takes the space on one side with it.
    after = text[start + len(passage.text) :].lstrip()
    start = start if after else len(text[:start].rstrip())
    return {at: _with_edits(corpus, at, [Edit(start, text[start : len(text) - len(after)], "")])}


def reverted(corpus: Corpus, at: int, start: int) -> Reviews:
    """Without the edit that starts at this character of the loaded reference."""
    review, loaded = corpus.review(at), corpus.as_loaded.refs[at]
    edits = tuple(edit for edit in review.edits if edit.start != start)
    if is_current(review, loaded):
        return {at: replace(review, edits=edits, corrected_crc=crc(edited(loaded, edits)))}
    return {at: replace(review, edits=edits)}


def in_case_of(model: str, word: str) -> str:
    """The word with the capitals of the one whose place it takes. Capitals of its own stay.

    >>> in_case_of("Paracetemol", "paracetamol"), in_case_of("TEH", "the"), in_case_of("iphone", "iPhone")
    ('Paracetamol', 'THE', 'iPhone')
    """
    if len(model) > 1 and model.isupper():
        return word.upper()
    return word[:1].upper() + word[1:] if model[:1].isupper() and model != "I" and word.islower() else word


def respelled(corpus: Corpus, old: str, new: str) -> tuple[Reviews, int]:
    """With `new` wherever a reference has the word or phrase `old`; and how many places that changes."""
    if not old.strip() or not new.strip():
        raise InputError("give both the spelling to replace and the right one")
    pattern, new, texts, places = whole_words(old), new.strip(), {}, 0
    for at, found in occurrences(corpus.refs, old).items():
        if changed := sum(word[0] != in_case_of(word[0], new) for word in found):
            texts[at] = pattern.sub(lambda word: in_case_of(word[0], new), corpus.refs[at])
            places += changed
    if not places:
        raise InputError(f"no reference of this set has {old.strip()[:80]!r} to replace")
    return corrected(corpus, texts), places


def _confirmed(corpus: Corpus, at: int, places: Iterable[int]) -> Review:
    review = _about_loaded_text(corpus, at)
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
    """A tag that the set has in another case is written as it is there."""
    known = {tag.lower(): tag for other, review in corpus.reviews.items() if other != at for tag in review.tags}
    own = [known.setdefault(tag.lower(), tag) for typed in tags if (tag := " ".join(typed.split()))]
    if len(known) > limits.TAGS or any(len(tag) > limits.TAG_LETTERS for tag in own):
        raise InputError(f"a set has at most {limits.TAGS} tags, of at most {limits.TAG_LETTERS} characters each")
    if max(len(note), len(excluded)) > limits.NOTE_LETTERS:
        raise InputError(f"a note or a reason has at most {limits.NOTE_LETTERS:,} characters")
    review = replace(corpus.review(at), note=note.strip(), tags=tuple(dict.fromkeys(own)), excluded=excluded.strip())
    return {at: review}

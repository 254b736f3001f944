"""Doing what a button or a form of the app asks for, and saying what was done."""

from functools import partial

import msgspec

from asrscore.corpus import Corpus
from asrscore.errors import InputError, counted
from asrscore.project import Project
from asrscore.project.state import ReviewStep
from asrscore.read.lists import split_terms
from asrscore.review import actions, changes
from asrscore.review.changes import Passage, Reviews, position_of
from asrscore.review.edits import edits_between
from asrscore.review.speakers import Spoken

_QUOTED_LETTERS = 40


def action_in(body: bytes) -> actions.Action:
    try:
        return msgspec.json.decode(body, type=actions.Action)
    except msgspec.DecodeError as error:
        raise InputError(f"the request cannot be read ({error})") from error


def _quoted(text: str) -> str:
    words = " ".join(text.split())
    return f"“{words}”" if len(words) <= _QUOTED_LETTERS else f"“{words[:_QUOTED_LETTERS]}…”"


def _correction(old: str, new: str) -> str:
    edits = edits_between(Spoken.of(old), Spoken.of(new.strip()))
    if len(edits) != 1:
        return "Corrected the reference"
    if not edits[0].old.strip():
        return f"Added {_quoted(edits[0].new)}"
    if not edits[0].new.strip():
        return f"Removed {_quoted(edits[0].old)}"
    return f"Corrected {_quoted(edits[0].old)} to {_quoted(edits[0].new)}"


def _annotation(corpus: Corpus, at: int, excluded: str) -> str:
    if bool(excluded.strip()) == bool(corpus.review(at).excluded):
        return f"Saved the note and tags of {corpus.ids[at]}"
    return f"Excluded {corpus.ids[at]}" if excluded.strip() else f"Included {corpus.ids[at]} again"


def _step(action: actions.OnUtterances, corpus: Corpus) -> tuple[str, Reviews]:
    match action:
        case actions.Correct(utt, start, old, new, offset, speaker):
            reviews = changes.rewritten(corpus, position_of(corpus, utt), Passage(start, old, offset), new, speaker)
            return f"{_correction(old, new)} in {utt}", reviews
        case actions.Respell(old, new):
            reviews, places = changes.respelled(corpus, old, new)
            shown = new if new.lower() == old.lower() else changes.in_case_of(old, new)
            return f"Corrected {_quoted(old)} to {_quoted(shown)} in {counted(places, 'place')}", reviews
        case actions.Revert(utt, start, new):
            return f"Took back a correction in {utt}", changes.reverted(corpus, position_of(corpus, utt), start, new)
        case actions.Reject(word=word) if word:
            return f"Kept {_quoted(word)} everywhere", changes.spelling_confirmed(corpus, word)
        case actions.Reject(utt, start, old, offset, within):
            reviews = changes.confirmed(corpus, position_of(corpus, utt), Passage(start, old, offset), within)
            return f"Rejected a suggestion in {utt}", reviews
        case actions.Reopen():
            return "Reopened the rejected suggestions", changes.unconfirmed(corpus)
        case actions.Annotate(utt, note, tags, excluded):
            at = position_of(corpus, utt)
            return _annotation(corpus, at, excluded), changes.annotated(corpus, at, note, split_terms(tags), excluded)


def perform(action: actions.Action, project: Project, set_name: str) -> None:
    """Any but an undoing becomes the latest step of the project's history, unless it changes nothing."""
    match action:
        case actions.Undo(step):
            project.reviewer.undo(step)
        case actions.AddTerm(term):
            project.reviewer.add_to_lists(ReviewStep(f"Made {_quoted(term)} a key term", terms=(term,)))
        case actions.AddEquivalent(said, heard):
            label = f"Made {_quoted(said)} and {_quoted(heard)} equivalent"
            project.reviewer.add_to_lists(ReviewStep(label, equivalents=((said, heard),)))
        case _:
            project.reviewer.review(set_name, partial(_step, action))

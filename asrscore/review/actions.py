"""What a button or a form of the app asks for. A page holds one as JSON, and a form's fields fill in the rest."""

import msgspec


class _Action(msgspec.Struct, frozen=True, tag_field="do", tag=str.lower):
    pass


class Correct(_Action, frozen=True):
    """`start`, `old` and `offset` are a `Passage` of the reference. Words that `new` adds are `speaker`'s, if given."""

    utt: str
    start: int
    old: str
    new: str = ""
    offset: int = 0
    speaker: str = ""


class Respell(_Action, frozen=True):
    """Replace the word or phrase `old` with `new` in every reference of the set."""

    old: str = ""
    new: str = ""


class Revert(_Action, frozen=True):
    """Take back the edit that puts `new` at this character of the loaded reference."""

    utt: str
    start: int
    new: str


class Reject(_Action, frozen=True):
    """Reject a suggestion: the one at the character `within` of a passage or, given a `word`, each one for that."""

    utt: str
    start: int
    old: str
    offset: int
    within: int
    word: str = ""


class Reopen(_Action, frozen=True):
    """Open every rejected suggestion of the set again."""


class Annotate(_Action, frozen=True):
    """Set an utterance's note, its tags, with commas between them, and the reason for excluding it."""

    utt: str
    note: str = ""
    tags: str = ""
    excluded: str = ""


class AddEquivalent(_Action, frozen=True):
    said: str
    heard: str


class AddTerm(_Action, frozen=True):
    term: str


class Undo(_Action, frozen=True):
    step: str


OnUtterances = Correct | Respell | Revert | Reject | Reopen | Annotate
Action = OnUtterances | AddEquivalent | AddTerm | Undo

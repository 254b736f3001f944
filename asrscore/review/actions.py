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
    """In every reference of the set."""

    old: str = ""
    new: str = ""


class Revert(_Action, frozen=True):
    """The edit that puts `new` at this character of the loaded reference."""

    utt: str
    start: int
    new: str


class Reject(_Action, frozen=True):
    """The reference is right in a passage, at its character `within`. `word` is right wherever it stands."""

    utt: str
    start: int
    old: str
    offset: int
    within: int
    word: str = ""


class Reopen(_Action, frozen=True):
    """Every rejected suggestion of the set."""


class Annotate(_Action, frozen=True):
    """`tags` has commas between them."""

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
    label: str


OnUtterances = Correct | Respell | Revert | Reject | Reopen | Annotate
Action = OnUtterances | AddEquivalent | AddTerm | Undo

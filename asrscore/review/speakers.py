"""Who says each word of a reference, and references as text with their speakers' labels."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from asrscore.align.origins import WRITTEN_WORD, parts_of_words, script_of_words
from asrscore.plan import unspoken
from asrscore.read.transcript import Transcript, Turn


class Spoken(NamedTuple):
    """A text, and a speaker for each of its written words. That is "" where none is known."""

    text: str
    speakers: Sequence[str]

    @classmethod
    def of(cls, text: str, turns: Sequence[Turn] = ()) -> Spoken:
        """With the speakers of `turns`, whose words are those of the text, or nearly so."""
        words = WRITTEN_WORD.findall(text)
        if not turns:
            return cls(text, [""] * len(words))
        return cls(text, [turns[part].speaker or "" for part in parts_of_words(words, [turn.text for turn in turns])])

    def part(self, start: int, stop: int) -> Spoken:
        """The stretch between two character offsets, neither of which may be inside a word."""
        first, text = len(WRITTEN_WORD.findall(self.text[:start])), self.text[start:stop]
        return Spoken(text, self.speakers[first : first + len(WRITTEN_WORD.findall(text))])

    def turns(self) -> list[Turn]:
        return [Turn(speaker, text) for speaker, text in split_by_owner(self.text, self.speakers)]


def split_by_owner[Owner](text: str, owners: Iterable[Owner], *, strict: bool = True) -> Iterator[tuple[Owner, str]]:
    """Each run of written words that have one owner, as it stands in the text. `owners` has an entry per word.

    >>> list(split_by_owner("Hello there. Hi!", ["Ann", "Ann", "Bob"]))
    [('Ann', 'Hello there.'), ('Bob', 'Hi!')]
    """
    for owner, run in groupby(zip(owners, WRITTEN_WORD.finditer(text), strict=strict), lambda pair: pair[0]):
        words = [word for _, word in run]
        yield owner, text[words[0].start() : words[-1].end()]


def label_of(speaker: str) -> str:
    """A speaker's name before a colon. "1" becomes "Speaker 1", since a bare number would be read as speech."""
    return f"Speaker {speaker}" if speaker.isdigit() else speaker


def with_labels(transcript: Transcript | None) -> str:
    """The text, with each turn on a line such as "Ann: Hello" if it has several speakers."""
    if transcript is None:
        return ""
    turns = transcript.turns
    if len(turns) > 1 and all(turn.speaker for turn in turns):
        return "\n".join(f"{label_of(str(turn.speaker))}: {turn.text}" for turn in turns)
    return transcript.text


def as_typed(text: str, old: Spoken, known: Collection[str], added_by: str = "") -> Spoken:
    """What was typed in place of `old`. The label of one of the `known` speakers starts a turn, and is no speech.

    With no label, each word goes to the speaker of the words that it stands among, or a new one to `added_by`.
    """
    by_label = {label_of(speaker).lower(): speaker for speaker in known}
    (parsed,) = unspoken.spoken([text], list(map(label_of, known)), timestamps=False)
    if isinstance(parsed, Transcript):
        first = next(iter(old.speakers), "")
        turns = [each._replace(speaker=by_label.get(str(each.speaker).lower(), first)) for each in parsed.segments]
        return Spoken.of(parsed.text, turns)
    new = Spoken.of(text, old.turns() if known else ())
    if not added_by:
        return new
    script = script_of_words(WRITTEN_WORD.findall(old.text), WRITTEN_WORD.findall(text)).replace("D", "")
    return Spoken(text, [added_by if op == "I" else own for op, own in zip(script, new.speakers, strict=True)])

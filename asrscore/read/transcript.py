"""What was said or written for one utterance, with whatever detail its file holds."""

import math
import re
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Any, NamedTuple

# Each stretch of a text, with the readings that it may have.
Alternatives = tuple[tuple[str, ...], ...]

_TAG_KEYS = ("tags", "tag", "entity", "entities", "entity_type", "entity_group", "ent_type", "ner")
# The kinds of entity in OntoNotes and CoNLL that are names, unlike dates and amounts. "B-PER" and "3:PERSON" match.
_NAME_KINDS = (
    "PER PERSON NAME ORG ORGANIZATION GPE LOC LOCATION FAC NORP PRODUCT EVENT WORK_OF_ART LAW LANGUAGE".split()
)
_NAME_TAG = re.compile(rf"(?<![A-Z])(?:{'|'.join(_NAME_KINDS)})(?![A-Z])")


class LazyWords(Sequence[dict[str, Any]]):
    """A word list whose entries are parsed when they are asked for."""

    @abstractmethod
    def tagged(self, kinds: Sequence[str]) -> Iterable[dict[str, Any]]:
        """At least the entries with one of these tags, found without parsing all the others."""


class Word(NamedTuple):
    """Times are in seconds. What the file does not say is None."""

    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None
    speaker: str | None = None


class Turn(NamedTuple):
    """A stretch of one speaker's speech. Times are in seconds."""

    speaker: str | None
    text: str
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True, slots=True)
class Transcript:
    """`word_list` is the file's own list of words, so that a `Word` is built only when one is asked for.

    `segments` are the cues, phrases or lines that the text is made of, where the file gives them times or speakers.
    """

    text: str
    word_list: Sequence[Any] = field(default=(), hash=False)
    alternatives: Alternatives = ()
    segments: tuple[Turn, ...] = ()

    @classmethod
    def of_segments(cls, segments: Iterable[Turn], word_list: Sequence[Any] = ()) -> Transcript:
        """The segments' texts in the order given, with single spaces. Those with no text are left out."""
        spoken = tuple(each._replace(text=text) for each in segments if (text := " ".join(each.text.split())))
        return cls(" ".join(each.text for each in spoken), word_list, segments=spoken)

    def __str__(self) -> str:
        return self.text

    @property
    def words(self) -> list[Word]:
        return [_word(entry) for entry in self.word_list if isinstance(entry, dict)]

    @property
    def tagged_names(self) -> list[str]:
        """The words that the file tags as part of the name of a person, a place, an organization or the like."""
        entries = self.word_list.tagged(_NAME_KINDS) if isinstance(self.word_list, LazyWords) else self.word_list
        return [_word(entry).text for entry in entries if isinstance(entry, dict) and _is_name(entry)]

    @property
    def turns(self) -> list[Turn]:
        """Each run of one speaker's segments, or else words. Empty unless the file names speakers."""
        parts: Sequence[Turn | Word] = self.segments
        if all(part.speaker is None for part in parts):
            parts = self.words
        if all(part.speaker is None for part in parts):
            return []
        runs = (list(run) for _, run in groupby(parts, lambda part: part.speaker))
        return [Turn(run[0].speaker, " ".join(part.text for part in run), run[0].start, run[-1].end) for run in runs]


def _is_name(entry: Mapping[str, Any]) -> bool:
    return any(_NAME_TAG.search(str(entry[key]).upper()) for key in _TAG_KEYS if key in entry)


def _number(entry: Mapping[str, Any], *keys: str) -> float | None:
    for key in keys:
        if (value := entry.get(key)) is not None:
            try:
                number = float(value)
            except TypeError, ValueError, OverflowError:
                return None
            return number if math.isfinite(number) else None
    return None


def _word(entry: Mapping[str, Any]) -> Word:
    speaker = entry.get("speaker")
    confidence = _number(entry, "prob", "confidence", "probability", "conf", "score")
    if confidence is None and (logprob := _number(entry, "logprob")) is not None:
        confidence = math.exp(min(logprob, 0))
    return Word(
        text=str(entry.get("word", entry.get("text", ""))).strip(),
        start=_number(entry, "start", "start_time"),
        end=_number(entry, "end", "end_time"),
        confidence=confidence,
        speaker=None if speaker is None else str(speaker),
    )


@dataclass(frozen=True)
class Transcripts:
    """A transcript per utterance, or None for a missing one. Only those with more than text have an object.

    Equal columns hash alike, which is how the cache knows that a run has not changed.
    """

    texts: tuple[str | None, ...]
    detailed: Mapping[int, Transcript] = field(default_factory=dict, hash=False)

    @classmethod
    def of(cls, cells: Iterable[str | Transcript | None]) -> Transcripts:
        column: tuple[Any, ...] = tuple(cells)
        if Transcript not in set(map(type, column)):
            return cls(column)
        detailed = {at: cell for at, cell in enumerate(column) if isinstance(cell, Transcript)}
        return cls(tuple(cell.text if at in detailed else cell for at, cell in enumerate(column)), detailed)

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, at: int) -> Transcript | None:
        text = self.texts[at]
        return None if text is None else self.detailed.get(at) or Transcript(text)

    def taking(self, positions: Iterable[int]) -> Transcripts:
        return Transcripts.of(self.detailed.get(at, self.texts[at]) for at in positions)

    def cells(self) -> list[str | Transcript | None]:
        """What `of` takes."""
        return [self.detailed.get(at, text) for at, text in enumerate(self.texts)]


# A transcript as a table holds it: plain text where the file has no more. "" is silence, and None a failed request.
Cell = str | Transcript | None

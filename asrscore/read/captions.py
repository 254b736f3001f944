"""Cues to speech: their voices, word times, ruby and moving highlights."""

import html
import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

from asrscore.read.rolling import Line, Screen, unrolled
from asrscore.read.transcript import Transcript, Turn

# 01:02.500 · 00:01:02,500 · 0:1:2.5, and what subtitle editors make of them: 00:01:02:500 · 00.01.02.500
CLOCK = r"(?:\d{1,9}[:：.]\d{1,2}[:：.]\d{1,2}[,.:，．。：]\d{0,9}|(?:\d{1,9}[:：]){1,2}\d{1,2}(?:[.,]\d{1,9})?)(?!\d)"
_SEPARATOR = re.compile(r"\D")

# <i> · </c> · <font color="red"> · {\an8}
_STYLE = re.compile(r"</?(?:[bius]|font|span|c|lang|ruby|r[btp])(?:[ .][^<>]*+)?>|\{\\[^{}]*+\}", re.IGNORECASE)
# <rt>かん, up to the next ruby tag: its own closing tag may be left out
_RUBY_TEXT = re.compile(r"<r[tp](?:[ .][^<>]*+)?>(?:[^<]|<(?!/?r(?:[btp]|uby)\b))*+", re.IGNORECASE)
# <v Ann Lee> · <v.loud Ann> · </v>
_VOICE = re.compile(r"</?v(?:\.[^\s<>]*+)?(?:\s([^<>]*+))?>", re.IGNORECASE)
# <00:00:00.400>
_WORD_TIME = re.compile(rf"<({CLOCK})>")
_LINE_BREAK = re.compile(r"\n|<br ?/?>", re.IGNORECASE)
# &amp; · &#39;
_ENTITY = re.compile(r"&#?\w{1,32};?")

# A file is highlighted if the highlight moves in one cue of so many. Pauses and first words make up the others.
_CUES_PER_MOVE = 5

WordList = list[dict[str, Any]]


class Cue(NamedTuple):
    start: float
    end: float
    markup: str


class _Styled(NamedTuple):
    """`letters` is the text without spaces, which WhisperX varies. `marks` are the offsets of the tags in `text`."""

    cue: Cue
    text: str
    letters: str
    marks: tuple[int, ...]


def seconds(clock: str) -> float:
    """62.5 for "01:02.500", "0:1:2,5" or "62.5"."""
    fields = _SEPARATOR.split(clock)
    fraction = fields.pop() if len(fields) == 4 or "." in clock or "," in clock else "0"
    whole = 0
    for field in fields:
        whole = whole * 60 + int(field)
    return float(f"{whole}.{fraction}")


def _unescaped(text: str) -> str:
    return " ".join(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text).split())


def _plain(markup: str) -> str:
    return _unescaped(_WORD_TIME.sub("", _STYLE.sub("", markup)))


def _styled(cue: Cue) -> _Styled:
    parts = _STYLE.split(cue.markup)
    text = "".join(parts)
    return _Styled(cue, text, "".join(text.split()), tuple(accumulate(map(len, parts[:-1]))))


def _showings(cues: Sequence[_Styled]) -> list[list[_Styled]]:
    """Runs of cues with one text, through which a highlight moves forward.

    "<u>go</u> on", "go on", "go <u>on</u>" is one run, with a pause. A further "<u>go</u> on" is said anew.
    """
    runs: list[list[_Styled]] = []
    reached: tuple[int, ...] = ()
    for cue in cues:
        same_text = runs and runs[-1][-1].letters == cue.letters
        if same_text and (cue.marks > reached if cue.marks else runs[-1][-1].marks):
            runs[-1].append(cue)
            reached = cue.marks or reached
        else:
            runs.append([cue])
            reached = cue.marks
    return runs


def _highlighted_words(run: Sequence[_Styled]) -> Iterator[dict[str, Any]]:
    done = 0
    for cue, text, _, marks in run:
        if len(marks) > 1:
            # In karaoke the highlight also covers the words before.
            word = _plain(_VOICE.sub("", text[max(done, marks[-2]) : marks[-1]]))
            done = marks[-1]
            if word:
                yield {"word": word, "start": cue.start, "end": cue.end}


def _without_highlights(cues: list[Cue]) -> tuple[list[Cue], WordList]:
    """A cue per text rather than per word, and the words' times, if the file as a whole is highlighted."""
    runs = _showings([_styled(cue) for cue in cues])
    moves = sum(max(sum(1 for each in run if each.marks) - 1, 0) for run in runs)
    if moves * _CUES_PER_MOVE < len(cues):
        return cues, []
    merged = [Cue(run[0].cue.start, run[-1].cue.end, min((each.text for each in run), key=len)) for run in runs]
    return merged, [word for run in runs for word in _highlighted_words(run)]


def _screen(number: int, cue: Cue) -> Screen:
    parts = [None, *_VOICE.split(cue.markup)]
    lines = [
        Line(_unescaped(voice or "") or None, text, markup, number, cue.start, cue.end)
        for voice, said in zip(parts[::2], parts[1::2], strict=True)
        for markup in _LINE_BREAK.split(said or "")
        if (text := _plain(markup))
    ]
    return Screen(lines, cue.end - cue.start, cue.markup.rpartition("\n")[2].isspace())


def _timed_words(lines: Sequence[Line]) -> Iterator[dict[str, Any]]:
    parts = _WORD_TIME.split(" ".join(line.markup for line in lines))
    times = [lines[0].start, *map(seconds, parts[1::2]), lines[-1].end]
    for markup, (start, end) in zip(parts[::2], pairwise(times), strict=True):
        for word in _plain(markup).split():
            yield {"word": word, "start": start, "end": end}


def transcript_of(cues: Sequence[Cue]) -> Transcript:
    """What was said, once: a segment for each voice of each cue that brings new words."""
    shown, words = _without_highlights([cue._replace(markup=_RUBY_TEXT.sub("", cue.markup)) for cue in cues])
    lines = unrolled([_screen(number, cue) for number, cue in enumerate(shown)])
    runs = [list(run) for _, run in groupby(lines, lambda line: (line.cue, line.speaker))]
    if not words and any(_WORD_TIME.search(line.markup) for line in lines):
        words = [word for run in runs for word in _timed_words(run)]
    turns = (Turn(run[0].speaker, " ".join(line.text for line in run), run[0].start, run[-1].end) for run in runs)
    return Transcript.of_segments(turns, words or ())

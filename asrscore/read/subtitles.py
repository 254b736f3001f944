"""SRT and WebVTT, as one transcript whose segments are the cues."""

import re

from asrscore.read.captions import CLOCK, Cue, seconds, transcript_of
from asrscore.read.source import Source
from asrscore.read.table import Format, Table
from asrscore.read.transcript import Transcript

# 00:00:01,000 --> 00:00:02,000 align:start
TIMING = re.compile(rf"\s*+({CLOCK})\s*+-[ -] *+>\s*+({CLOCK})")
# 00:00:0x --> 3
_BROKEN_TIMING = re.compile(r"\s*+-?\d++:.*-->")
# 12
_CUE_NUMBER = re.compile(r"\s*+-?\d++(?:\.\d*+)?\s*+")
# NOTE checked by Ann
_ASIDE = re.compile(r"[\s\ufeff]*+(WEBVTT|NOTE|STYLE|REGION)(?!\S)")

_NOT_SRT = "not a subtitle: expected a number, then a line such as 00:00:01,000 --> 00:00:02,000"
_NOT_VTT = "not a cue: expected a line such as 00:01.000 --> 00:02.000"


class CaptionError(ValueError):
    """A line that belongs to no cue."""

    def __init__(self, line: int) -> None:
        self.line = line


def _without_asides(lines: list[str]) -> list[str]:
    """WebVTT's header, comments and styles become empty lines, so that the others keep their numbers."""
    kept = []
    aside = None
    for before, line in zip(["", *lines], lines, strict=False):
        if not before.strip():
            aside = _ASIDE.match(line)
        elif aside and aside[1] != "NOTE" and TIMING.match(line):
            aside = None
        kept.append("" if aside else line)
    return kept


def _text_end(lines: list[str], timing: int, *, numbered: bool, named: bool) -> int:
    """The index at which the previous cue's text ends: this cue's number or name, or else its `timing` line."""
    above = timing - 1
    if named and above >= 0 and lines[above].strip() and (above == 0 or not lines[above - 1].strip()):
        return timing if "-->" in lines[above] else above
    while above > 0 and not named and not lines[above].strip():
        above -= 1
    return above if numbered and above >= 0 and _CUE_NUMBER.fullmatch(lines[above]) else timing


def _cue_text(lines: list[str], start: int, stop: int, *, vtt: bool) -> str:
    """An empty line after some text ends a WebVTT cue. A line of spaces, as YouTube writes, does not."""
    has_text = ended = False
    for at in range(start, stop):
        if not lines[at]:
            ended = vtt and has_text
        elif not lines[at].isspace():
            if ended or _BROKEN_TIMING.match(lines[at]):
                raise CaptionError(at + 1)
            has_text = True
    return "\n".join(lines[start:stop]).rstrip("\n")


def _cues(lines: list[str], *, vtt: bool) -> list[Cue]:
    timings = {at: found for at, line in enumerate(lines) if ">" in line and (found := TIMING.match(line))}
    first = next(iter(timings), 0)
    numbered = not vtt or (first > 0 and lines[first - 1].strip().isdigit())
    stops = [*(_text_end(lines, at, numbered=numbered, named=vtt) for at in timings), len(lines)]
    for at in range(stops[0]):
        if lines[at].strip():
            raise CaptionError(at + 1)
    return [
        Cue(seconds(timing[1]), seconds(timing[2]), _cue_text(lines, at + 1, stop, vtt=vtt))
        for (at, timing), stop in zip(timings.items(), stops[1:], strict=True)
    ]


def parse(text: str, *, vtt: bool) -> Transcript:
    """The speech in the contents of a WebVTT or SRT file. Raises `CaptionError`."""
    lines = text.split("\n")
    return transcript_of(_cues(_without_asides(lines) if vtt else lines, vtt=vtt))


def _read(source: Source, format: Format, problem: str, *, vtt: bool) -> Table:
    try:
        transcript = parse(source.text(), vtt=vtt)
    except CaptionError as error:
        raise source.error(error.line, problem) from error
    return Table.of_transcript(source, format, transcript if transcript.text else "")


def read_srt(source: Source) -> Table:
    return _read(source, Format.SRT, _NOT_SRT, vtt=False)


def read_vtt(source: Source) -> Table:
    return _read(source, Format.VTT, _NOT_VTT, vtt=True)

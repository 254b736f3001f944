"""Timestamps in the text of a transcript, as opposed to times that somebody said."""

import math
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from asrscore.plan.unspoken.cells import Cell, holding, text_of
from asrscore.plan.unspoken.labels import NAME
from asrscore.read import subtitles
from asrscore.read.captions import seconds
from asrscore.read.transcript import Transcript, Turn

# Every timestamp holds one of these characters.
MARKS = ":>["
# The ends of "(00:01)", "0:00:03" and "0:03  ", one of which a lone line needs if it has no bracket or arrow
_UNLIKE_SPEECH = re.compile(r":\d\d(?:[.,]\d{1,6})?(?:\)|:\d| {2}|\t)")
# The middle of "0:03"
_MINUTES = re.compile(r":\d")
# [0 · --> · |>
_BRACKET_OR_ARROW = re.compile(r"\[ ?\d|[-|]>")

# 0:03 · 10:02:33 · 00:02.500
_CLOCK = r"\d{1,3}(?::[0-5]\d){1,2}(?:[.,]\d{1,6})?(?!\d)"
_LONG_CLOCK = r"\d{1,3}(?::[0-5]\d){2}(?:[.,]\d{1,6})?(?!\d)"
# 0:0:2.5 · 2.00
_EDGE = r"(?:\d{1,3}(?::\d{1,2}){1,2}(?:[.,]\d{1,6})?|\d{1,6}\.\d{1,18})"
_TEAMS_CLOCK = r"\d:\d{1,2}:\d{1,2}\.\d{1,3}"
# Whatever a meeting's participant may be called, in up to six words: "Lee, Ann (she/her)" · "ann's phone"
_ANYONE = r"(?=[^\W\d])(?:[^\s:：\0\[\]?!]{1,30}+ ){0,5}[^\s:：\0\[\]?!]{1,30}+"
_GAP = r"(?: {2}|\t)[ \t]*+"
_LINE = r"^[ \t]*+"
_END = r"[ \t]*+$"
# 0:03 · 00:01:02: counted from the start of a recording, which few spoken times are
_FROM_ZERO = re.compile(r"00?:")

# WEBVTT · a cue's number and times · its times alone
_CAPTIONS = re.compile(rf"\s*+(?:(?P<vtt>WEBVTT)|(?:\d++\s*+)?{_EDGE} --> {_EDGE}[^\n]*+\n)")
# Detected language: English
_WHISPER_NOTICE = re.compile(
    r"Detecting language using up to the first \d+ seconds\.*(?: Use [^\n]{1,40} to specify the language)?"
    r"|Detected language(?:: [A-Z]\w+(?: Creole)?| '\w+' with probability [\d.]+)"
)
# Otter's footer, Whisper's <|en|> and a header. Beside no timestamp they are what a recognizer made up.
_TRIMMINGS = re.compile(r"^Transcribed by https://otter\.ai\s*+\Z|<\|[a-z]++\|>|\AWEBVTT\b", re.MULTILINE)


class _Form(NamedTuple):
    """A way to write timestamps, and how many show that a transcript uses it.

    It takes `from_zero` if one of them is counted from zero, and otherwise `in_order` whose times do not go back.
    """

    pattern: re.Pattern[str]
    from_zero: int
    in_order: float


def _form(pattern: str, from_zero: int = 1, in_order: float = 1) -> _Form:
    return _Form(re.compile(pattern, re.MULTILINE), from_zero, in_order)


# 0:0:0.0 --> 0:0:2.5 ⏎ Ann Lee ⏎ text
_TEAMS = _form(
    rf"^(?P<start>{_TEAMS_CLOCK}) --> (?P<end>{_TEAMS_CLOCK}){_END}\n(?P<name>{_ANYONE})(?<![.,>]){_END}"
    rf"(?=\n(?!{_TEAMS_CLOCK} -)[ \t]*+\S)"
)
# Those that leave no doubt, even with no text after them.
_CERTAIN = (
    _TEAMS,
    # Ann Lee [00:03]:
    _form(rf"{_LINE}(?:\*\*)?(?P<name>{NAME})(?:\*\*)? \[(?P<start>{_CLOCK})\](?:\*\*)?:(?:\*\*)?"),
    # [00:00.000 --> 00:02.000] · [0.00s -> 2.00s] · [0:00 - 0:02]
    _form(rf"\[ ?(?P<start>{_EDGE})s? {{0,3}}(?:--?>|[-–]) {{0,3}}(?P<end>{_EDGE})s? ?\]:?"),
    # 00:00:01,000 --> 00:00:02,000 align:start, under its cue's number
    _form(rf"(?:^\d++\n)?(?<![\d:.])(?P<start>{_EDGE}) --> (?P<end>{_EDGE})(?: [a-z]++:[\w%,.-]++)*+"),
    # <|0.00|>
    _form(r"<\|(?P<start>\d{1,6}\.\d{1,6})\|>"),
    # [00:01:02]
    _form(rf"\[(?P<start>{_CLOCK})\]:?"),
)
# Those that could be speech. What an earlier form takes is no evidence for a later one.
_DOUBTFUL = (
    # [Ann Lee] 10:02:33
    _form(rf"{_LINE}\[(?P<name>[^\[\]\n]{{1,80}})\] (?P<start>{_LONG_CLOCK}){_END}"),
    # Ann Lee  0:03 · Speaker 1    00:00:03    text
    _form(rf"{_LINE}(?P<name>{_ANYONE})(?<![.,]):?{_GAP}(?P<start>{_CLOCK})(?:{_END}|{_GAP})"),
    # Ann Lee (00:03):
    _form(rf"{_LINE}(?:\*\*)?(?P<name>{NAME})(?:\*\*)? \((?P<start>{_CLOCK})\)(?:\*\*)?:(?:\*\*)?", in_order=2),
    # Ann Lee 0:03, but not John 3:16, nor "At 7:45" as the text of such a heading
    _form(rf"{_LINE}(?P<name>{NAME}) (?P<start>{_CLOCK}){_END}(?P<said>\n{NAME} {_CLOCK}{_END})?", in_order=math.inf),
    # (00:01), but not the train (7:45)
    _form(rf"\((?P<start>{_CLOCK})\):?", in_order=3),
    # (12:01) text
    _form(rf"{_LINE}\((?P<start>{_CLOCK})\):?"),
    # 0:03 on a line of its own, unless it is the text of such a line
    _form(rf"{_LINE}(?P<start>{_CLOCK}){_END}(?P<said>\n{_CLOCK}{_END})?", in_order=3),
    # 0:03 text, but not 10:30 is fine
    _form(rf"{_LINE}(?P<start>{_CLOCK})[ \t]++(?:[-–] )?(?=\S)", from_zero=2, in_order=math.inf),
    # 00:00:03 text, but not 2:03:59 is the record
    _form(rf"{_LINE}(?P<start>{_LONG_CLOCK})[ \t]++(?:[-–] )?(?=\S)", in_order=2),
    # 10:02:33 Ann Lee: text
    _form(rf"{_LINE}(?P<start>{_LONG_CLOCK})[ \t]++(?P<name>{NAME}): "),
)


class Timed(NamedTuple):
    """`names` stood beside a timestamp, as in "Ann Lee  0:03". In the turns they are labels: "Ann Lee: text"."""

    turns: Sequence[Turn]
    names: Sequence[str] = ()


def _is_used(form: _Form, matches: Sequence[re.Match[str]], length: int) -> bool:
    clocks = [match["start"] for match in matches if form in _CERTAIN or match.end() < length]
    if len(clocks) >= form.from_zero and any(map(_FROM_ZERO.match, clocks)):
        return True
    times = [seconds(clock) for clock in clocks]
    return len(times) >= form.in_order and (form.in_order == 1 or times == sorted(times))


def _stamps(text: str) -> list[re.Match[str]]:
    stamps = []
    length = len(text.rstrip())
    for form in (*_CERTAIN, *_DOUBTFUL):
        matches = list(form.pattern.finditer(text))
        if matches and _is_used(form, matches, length):
            stamps += matches
            text = form.pattern.sub(lambda match: "\0" * len(match[0]), text)
    return sorted(stamps, key=re.Match.start)


def _turns(text: str, stamps: Sequence[re.Match[str]]) -> Iterator[Turn]:
    """A turn runs to its stamp's end time, or else to the next stamp."""
    yield Turn(None, text[: stamps[0].start()])
    for stamp, following in zip(stamps, [*stamps[1:], None], strict=True):
        parts = stamp.groupdict("")
        said = parts.get("said", "") + text[stamp.end() : following.start() if following else None]
        start, end = seconds(parts["start"]), None
        if "end" in parts:
            end = seconds(parts["end"])
        elif following and seconds(following["start"]) >= start:
            end = seconds(following["start"])
        yield Turn(None, f"{parts['name']}: {said.lstrip()}" if "name" in parts else said, start, end)


def may_have_timestamps(text: str) -> bool:
    """A quick test that prose fails, even with "at 7:45" in it."""
    if (">" in text or "[" in text) and _BRACKET_OR_ARROW.search(text):
        return True
    return (_MINUTES if "\n" in text else _UNLIKE_SPEECH).search(text) is not None


def _of_text(text: str) -> Timed | None:
    if not (may_have_timestamps(text) or text.startswith("WEBVTT")):
        return None
    text = text.replace("\r\n", "\n")
    if (start := _CAPTIONS.match(text)) and not _TEAMS.pattern.search(text):
        with suppress(subtitles.CaptionError):
            return Timed(subtitles.parse(text, vtt=bool(start["vtt"])).segments)
    text = _TRIMMINGS.sub("", _WHISPER_NOTICE.sub("", text))
    if stamps := _stamps(text):
        return Timed(list(_turns(text, stamps)), [stamp["name"] for stamp in stamps if "name" in stamp.re.groupindex])
    return None


def as_turns(cell: Cell) -> Sequence[Turn]:
    if isinstance(cell, Transcript) and cell.segments:
        return cell.segments
    return [Turn(None, text_of(cell))]


def timed(cell: Cell) -> Timed | None:
    """The cell split at its timestamps, or None if it has none."""
    if isinstance(cell, str):
        return _of_text(cell)
    parts = [(turn, _of_text(turn.text)) for turn in as_turns(cell)]
    if not any(part for _, part in parts):
        return None
    turns: list[Turn] = []
    for turn, part in parts:
        for each in part.turns if part else [turn]:
            outer = turn if each.start is None else each
            turns.append(Turn(each.speaker or turn.speaker, each.text, outer.start, outer.end))
    return Timed(turns, [name for _, part in parts if part for name in part.names])


def without_timestamps(cell: Cell) -> Sequence[Turn] | None:
    """As `timed`, for a column that is known to have timestamps: Whisper prints its notices for silence too."""
    if found := timed(cell):
        return found.turns
    if isinstance(cell, str) and _WHISPER_NOTICE.match(cell) and not _WHISPER_NOTICE.sub("", cell).strip():
        return []
    return None


def has_timestamps(cells: Sequence[Cell]) -> bool:
    """Whether any cell has timestamps in its text. "At 7:45 we left" has none."""
    return any(timed(cells[at]) for at in holding(cells, MARKS))

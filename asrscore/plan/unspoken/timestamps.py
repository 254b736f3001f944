"""Timestamps in the text of a transcript, as opposed to times that somebody said."""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from asrscore.plan.unspoken.cells import MOST, holding, text_of, written_lines
from asrscore.plan.unspoken.labels import NAME, is_usual
from asrscore.plan.unspoken.patterns import Lazy, lazy
from asrscore.read import subtitles
from asrscore.read.captions import seconds
from asrscore.read.transcript import Cell, Transcript, Turn

# Every text with timestamps holds one of these characters.
MARKS = ":>[\n\t"
# The ends of "(00:01)", "0:00:03" and "0:03  ", one of which a lone line needs if it has no bracket or arrow
_UNLIKE_SPEECH = lazy(r":\d\d(?:[.,]\d{1,6})?(?:\)|:\d| {2}|\t)")
# The middle of "0:03"
_MINUTES = lazy(r":\d")
# [0:0 · [0.0 · --> · |>
_BRACKET_OR_ARROW = lazy(r"\[ ?\d++[:.]\d|[-|]>")
# "0.00 3.00" or "2. " at the start of a line
_LEADING_NUMBERS = lazy(r"^[ \t]*+(?:\d++\.\d++[ \t]++\d++\.\d|2\. )", re.MULTILINE)
# TIMIT's "0 46797 text": a recording's first and last sample
_SAMPLE_RANGE = lazy(r"0[ \t][1-9]\d{4,7}[ \t]++(?P<said>[^\d\s].*+)\s*+")

# 0:03 · 10:02:33 · 00:02.500
_CLOCK = r"\d{1,3}(?::[0-5]\d){1,2}(?:[.,]\d{1,6})?(?!\d)"
_LONG_CLOCK = r"\d{1,3}(?::[0-5]\d){2}(?:[.,]\d{1,6})?(?!\d)"
# 0:0:2.5 · 2.00
_EDGE = r"(?:\d{1,3}(?::\d{1,2}){1,2}(?:[.,]\d{1,6})?|\d{1,6}\.\d{1,18})"
# 0.00 3.00
_SECONDS = r"(?P<start>\d{1,5}\.\d{1,18})[ \t]++(?P<end>\d{1,5}\.\d{1,18})(?!\S)"
# SPEAKER_00 · spk1, which need no colon
_DIARIZED = r"(?i:speaker|spk)_?\d{1,3}(?!\S)"
_TEAMS_CLOCK = r"\d:\d{1,2}:\d{1,2}\.\d{1,3}"
# Whatever a meeting's participant may be called, in up to six words: "Lee, Ann (she/her)" · "ann's phone"
_ANYONE = r"(?=[^\W\d])(?:[^\s:：\0\[\]?!]{1,30}+ ){0,5}[^\s:：\0\[\]?!]{1,30}+"
_GAP = r"(?: {2}|\t)[ \t]*+"
_LINE = r"^[ \t]*+"
_END = r"[ \t]*+$"
# 0:03 · 00:01:02 · 0.00: counted from the start of a recording, which few spoken times are
_FROM_ZERO = lazy(r"00?:|0\.0++$")

# WEBVTT · a cue's number and times · its times alone
_CAPTIONS = lazy(rf"\s*+(?:(?P<vtt>WEBVTT)|(?:\d++\s*+)?{_EDGE} --> {_EDGE}[^\n]*+\n)")
# Detected language: English
_WHISPER_NOTICE = lazy(
    r"Detecting language using up to the first \d+ seconds\.*(?: Use [^\n]{1,40} to specify the language)?"
    r"|Detected language(?:: [A-Z]\w+(?: Creole)?| '\w+' with probability [\d.]+)"
)
# Otter's footer, Whisper's <|en|> and a header. Beside no timestamp they are what a recognizer made up.
_TRIMMINGS = lazy(r"^Transcribed by https://otter\.ai\s*+\Z|<\|[a-z]++\|>|\AWEBVTT\b", re.MULTILINE)

_LayoutTest = Callable[[Sequence[re.Match[str]]], bool]


class _Form(NamedTuple):
    """A way to write timestamps, and how many show that a transcript uses it.

    `from_zero` timestamps are enough if one of them is counted from zero, as 0:03 is. Otherwise it takes `in_order`
    of them, whose times do not go back.
    A form with a `layout` must be on most lines, and its matches must pass that test.
    """

    pattern: Lazy
    from_zero: int
    in_order: float
    layout: _LayoutTest | None


def _form(pattern: str, from_zero: int = 1, in_order: float = 1, layout: _LayoutTest | None = None) -> _Form:
    return _Form(lazy(pattern, re.MULTILINE), from_zero, in_order, layout)


def _run_forward(matches: Sequence[re.Match[str]]) -> bool:
    return all(float(match["start"]) <= float(match["end"]) for match in matches)


def _count_from_one(matches: Sequence[re.Match[str]]) -> bool:
    return all(int(match["number"]) == number for number, match in enumerate(matches, 1))


def _name_speakers(matches: Sequence[re.Match[str]]) -> bool:
    names = {match["name"] for match in matches}
    return len(names) < len(matches) or all(map(is_usual, names))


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
    # text #00:00:04-3#, where f4 ends one turn and starts the next
    _form(r"#(?P<start>\d\d:[0-5]\d:[0-5]\d[-.,]\d{1,3})#"),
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
    # 00:00:04 - Ann Lee - text
    _form(rf"{_LINE}(?P<start>{_CLOCK}) [-–—] (?P<name>{NAME}) [-–—] ", in_order=2, layout=_name_speakers),
    # 0:03 text, but not 10:30 is fine
    _form(rf"{_LINE}(?P<start>{_CLOCK})[ \t]++(?:[-–] )?(?=\S)", from_zero=2, in_order=math.inf),
    # 00:00:03 text, but not 2:03:59 is the record
    _form(rf"{_LINE}(?P<start>{_LONG_CLOCK})[ \t]++(?:[-–] )?(?=\S)", in_order=2),
    # 10:02:33 Ann Lee: text
    _form(rf"{_LINE}(?P<start>{_LONG_CLOCK})[ \t]++(?P<name>{NAME}): "),
    # 0.00 3.00 text · 0.00 3.00 SPEAKER_00 text, but not 1.5 2.5 and 3.5 are the doses
    _form(rf"{_LINE}{_SECONDS}(?:[ \t]++(?P<name>{_DIARIZED}))?", from_zero=2, in_order=3, layout=_run_forward),
    # The same on however few lines, if a label or a tab follows
    _form(rf"{_LINE}{_SECONDS}(?:[ \t]++(?P<name>{_DIARIZED})|(?=\t| [A-Z]\d?: ))", layout=_run_forward),
    # 1. text, whose number gives its place but no time
    _form(rf"{_LINE}(?P<number>\d{{1,6}})\. ", in_order=3, layout=_count_from_one),
)


class Timed(NamedTuple):
    """`names` stood beside a timestamp, as in "Ann Lee  0:03". In the turns they are labels: "Ann Lee: text"."""

    turns: Sequence[Turn]
    names: Sequence[str] = ()


def _is_used(form: _Form, matches: Sequence[re.Match[str]], length: int, lines: int) -> bool:
    if form.layout and not (len(matches) >= lines * MOST and form.layout(matches)):
        return False
    if "start" not in form.pattern().groupindex:
        return len(matches) >= form.in_order
    clocks = [match["start"] for match in matches if form in _CERTAIN or match.end() < length]
    if len(clocks) >= form.from_zero and any(map(_FROM_ZERO().match, clocks)):
        return True
    times = [seconds(clock) for clock in clocks]
    return len(times) >= form.in_order and (form.in_order == 1 or times == sorted(times))


def _stamps(text: str) -> list[re.Match[str]]:
    stamps = []
    length, lines = len(text.rstrip()), len(written_lines(text))
    for form in (*_CERTAIN, *_DOUBTFUL):
        matches = list(form.pattern().finditer(text))
        if matches and _is_used(form, matches, length, lines):
            stamps += matches
            text = form.pattern().sub(lambda match: "\0" * len(match[0]), text)
    return sorted(stamps, key=re.Match.start)


def _time(stamp: re.Match[str] | None, group: str) -> float | None:
    return seconds(stamp[group]) if stamp and group in stamp.re.groupindex else None


def _turns(text: str, stamps: Sequence[re.Match[str]]) -> Iterator[Turn]:
    """A turn runs to its stamp's end time, or else to the next stamp."""
    yield Turn(None, text[: stamps[0].start()])
    for stamp, following in zip(stamps, [*stamps[1:], None], strict=True):
        parts = stamp.groupdict("")
        said = parts.get("said", "") + text[stamp.end() : following.start() if following else None]
        start, end, next_start = _time(stamp, "start"), _time(stamp, "end"), _time(following, "start")
        if end is None and start is not None and next_start is not None and next_start >= start:
            end = next_start
        yield Turn(None, f"{parts['name']}: {said.lstrip()}" if parts.get("name") else said, start, end)


def may_have_timestamps(text: str) -> bool:
    """A quick test that prose fails, even with "at 7:45" in it."""
    if (">" in text or "[" in text) and _BRACKET_OR_ARROW().search(text):
        return True
    if ("\n" in text or "\t" in text or ":" in text) and _LEADING_NUMBERS().search(text):
        return True
    return ":" in text and (_MINUTES() if "\n" in text else _UNLIKE_SPEECH()).search(text) is not None


def _of_text(text: str) -> Timed | None:
    if not (may_have_timestamps(text) or text.startswith("WEBVTT")):
        return None
    text = text.replace("\r\n", "\n")
    if (start := _CAPTIONS().match(text)) and not _TEAMS.pattern().search(text):
        with suppress(subtitles.CaptionError):
            return Timed(subtitles.parse(text, vtt=bool(start["vtt"])).segments)
    text = _TRIMMINGS().sub("", _WHISPER_NOTICE().sub("", text))
    if stamps := _stamps(text):
        return Timed(list(_turns(text, stamps)), [name for stamp in stamps if (name := stamp.groupdict().get("name"))])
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
        if not part:
            turns.append(turn)
            continue
        for each in part.turns:
            outer = turn if each.start is None else each
            turns.append(Turn(each.speaker or turn.speaker, each.text, outer.start, outer.end))
    return Timed(turns, [name for _, part in parts if part for name in part.names])


def without_timestamps(cell: Cell) -> Sequence[Turn] | None:
    """As `timed`, for a column that is known to have timestamps: Whisper prints its notices for silence too."""
    if found := timed(cell):
        return found.turns
    if isinstance(cell, str) and _WHISPER_NOTICE().match(cell) and not _WHISPER_NOTICE().sub("", cell).strip():
        return []
    return None


def without_sample_ranges(cells: Sequence[Cell]) -> list[Cell] | None:
    """The column without TIMIT's ranges, or None unless several cells have text and all of those have a range.

    No times are kept, since the text does not give the sample rate.
    """
    result: list[Cell] = []
    for cell in cells:
        if isinstance(cell, str) and cell.startswith("0") and (match := _SAMPLE_RANGE().fullmatch(cell)):
            result.append(match["said"].rstrip())
        elif text_of(cell).strip():
            return None
        else:
            result.append(cell)
    return result if sum(bool(text_of(cell).strip()) for cell in result) > 1 else None


def has_timestamps(cells: Sequence[Cell]) -> bool:
    """Whether any cell has timestamps in its text. "At 7:45 we left" has none."""
    return bool(without_sample_ranges(cells)) or any(timed(cells[at]) for at in holding(cells, MARKS))

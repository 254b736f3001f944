"""sclite's trn, stm and ctm."""

import math
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, product
from typing import Any

from asrscore import limits
from asrscore.errors import counted
from asrscore.read.source import Source, numbered_lines
from asrscore.read.table import Table, to_columns
from asrscore.read.transcript import Transcript

TRN_LINE = re.compile(r"(.*)\(([^()\s]+)(?: +-?[\d.]+)?\)")
_IGNORED_SEGMENT = "ignore_time_segment_in_scoring"
_TOKEN = re.compile(r"[{}]|[^\s{}]+")
_OPTIONAL_WORD = re.compile(r"\(([^()]+)\)")
_WORD_TAGS = re.compile(r"(?<!\\);\S*")
_CTM_MARKS = {"<ALT_BEGIN>": "{", "<ALT>": "/", "<ALT_END>": "}"}

Slots = list[tuple[str, ...]]


def _lines(source: Source) -> list[tuple[int, str]]:
    return [(number, line) for number, line in numbered_lines(source.text()) if not line.startswith(";;")]


def _untagged(text: str) -> str:
    return _WORD_TAGS.sub("", text).replace("\\;", ";")


def _slots(tokens: Iterator[str], depth: int) -> tuple[Slots, str]:
    """The slots up to the end of one alternative, and the token that ended it."""
    slots: Slots = []
    for token in tokens:
        if token == "}" or (token == "/" and depth):
            return slots, token
        if token == "{":
            slots.append(_alternatives(tokens, depth + 1))
        elif optional := _OPTIONAL_WORD.fullmatch(token):
            slots.append((optional[1], ""))
        elif token != "@" or not depth:
            slots.append((token,))
    return slots, ""


def _alternatives(tokens: Iterator[str], depth: int) -> tuple[str, ...]:
    if depth > limits.ALTERNATIVE_DEPTH:
        raise ValueError(f"alternatives are nested more than {limits.ALTERNATIVE_DEPTH} deep")
    readings: list[str] = []
    ending = "/"
    while ending == "/":
        slots, ending = _slots(tokens, depth)
        if len(readings) + math.prod(map(len, slots)) > limits.ALTERNATIVES:
            raise ValueError(f"one place has more than {limits.ALTERNATIVES:,} alternatives")
        readings += map(" ".join, product(*slots))
    if not ending:
        raise ValueError("a { has no closing }")
    return tuple(readings)


def with_alternatives(text: str) -> str | Transcript:
    """The text, as a `Transcript` if it has `{ a / b / @ }` alternatives or `(optional)` words."""
    if not any(mark in text for mark in "{}("):
        return text
    slots, ending = _slots(iter(_TOKEN.findall(text)), 0)
    if ending:
        raise ValueError("a } has no opening {")
    return Transcript(text, alternatives=tuple(slots))


def _seconds(text: str) -> float:
    try:
        if math.isfinite(seconds := float(text)):
            return seconds
    except ValueError:
        pass
    raise ValueError(f"{text[:40]!r} is not a time in seconds")


def read_trn(source: Source) -> Table:
    rows, lines = [], _lines(source)
    for number, line in lines:
        try:
            if not (found := TRN_LINE.fullmatch(line)):
                raise ValueError("the line does not end with an id in parentheses")
            rows.append({"id": found[2], "text": with_alternatives(found[1].strip())})
        except ValueError as error:
            raise source.error(number, str(error)) from error
    numbers = [number for number, _ in lines]
    return Table.of(source.known_as("trn"), "sclite trn", to_columns(rows), numbers, ids_ignore_case=True)


def read_stm(source: Source) -> Table:
    rows, ignored, numbers = [], [], []
    for number, line in _lines(source):
        fields = line.split(maxsplit=5)
        try:
            if len(fields) < 5:
                raise ValueError("expected file, channel, speaker, start, end and words")
            recording, channel, speaker, start, end, text = [*fields, ""][:6]
            label = re.match(r"<([^<>\s]*)>", text)
            text = _untagged(text[label.end() if label else 0 :].strip())
            row = {
                "id": f"{recording}_{channel}_{start}-{end}",
                "ref": with_alternatives(text),
                "recording": recording,
                "channel": channel,
                "speaker": speaker,
                "offset": _seconds(start),
                "duration": round(_seconds(end) - _seconds(start), 6),
                **({"label": label[1]} if label else {}),
            }
        except ValueError as error:
            raise source.error(number, str(error)) from error
        if text.lower() == _IGNORED_SEGMENT:
            ignored.append(row)
        else:
            rows.append(row)
            numbers.append(number)
    table = Table.of(source, "sclite stm", to_columns(rows), numbers, ids_ignore_case=True, ignored=ignored)
    return table.noting(f"it marks {counted(len(ignored), 'segment')} as not to be scored") if ignored else table


def read_ctm(source: Source) -> Table:
    """A row per recording and channel. Its words keep their times, for `cut_to_segments`."""
    timed: defaultdict[tuple[str, str], list[dict[str, Any]]] = defaultdict(list)
    first_lines: dict[tuple[str, str], int] = {}
    group: list[str] = []
    depth, start, end = 0, 0.0, 0.0
    for number, line in _lines(source):
        fields = line.split()
        try:
            if len(fields) < 5:
                raise ValueError("expected file, channel, start, duration and word")
            key, word = (fields[0], fields[1]), _CTM_MARKS.get(fields[4].upper()) or _untagged(fields[4])
            first_lines.setdefault(key, number)
            if fields[4].upper() not in _CTM_MARKS:
                start = _seconds(fields[2])
                end = round(start + _seconds(fields[3]), 6)
            # An alternation is placed as one word, at the time of its last.
            depth += (word == "{") - (word == "}")
            group.append(word)
            if depth <= 0:
                word, group = " ".join(group), []
                with_alternatives(word)
                timed[key].append(
                    {"word": word, "start": start, "end": end, "prob": fields[5] if len(fields) > 5 else None}
                )
        except ValueError as error:
            raise source.error(number, str(error)) from error
    if group:
        raise source.error(number, "an <ALT_BEGIN> has no <ALT_END>")
    one_channel = len({recording for recording, _ in timed}) == len(timed)
    rows = [
        _ctm_row(key[0] if one_channel else "_".join(key), words) | {"channel": key} for key, words in timed.items()
    ]
    return Table.of(source, "sclite ctm", to_columns(rows), [first_lines[key] for key in timed], ids_ignore_case=True)


def _ctm_row(utterance: str, words: list[dict[str, Any]]) -> dict[str, Any]:
    words = sorted(words, key=lambda word: word["start"])
    return {"id": utterance, "text": with_alternatives(" ".join(word["word"] for word in words)), "words": words}


def cut_to_segments(ctm: Table, stm: Table) -> Table:
    """A row per reference segment. As in sclite, a word goes to the first segment that ends after its midpoint."""
    segments = defaultdict(list)
    scored = [dict(zip(stm.columns, row, strict=True)) for row in zip(*stm.columns.values(), strict=True)]
    for segment in sorted([*scored, *stm.ignored], key=lambda segment: segment["offset"]):
        segments[segment["recording"].lower(), segment["channel"].lower()].append(segment)
    ignored_ids = {segment["id"] for segment in stm.ignored}
    rows, lines, ignored_words = [], [], 0
    for line, utterance, key, words in zip(
        ctm.lines, ctm.columns["id"], ctm.columns["channel"], ctm.columns["words"], strict=True
    ):
        own = segments.get((key[0].lower(), key[1].lower())) or [{"id": utterance, "offset": 0, "duration": 0}]
        ends = list(accumulate((round(segment["offset"] + segment["duration"], 6) for segment in own), max))
        heard: list[list[dict[str, Any]]] = [[] for _ in own]
        for word in words:
            heard[min(bisect_right(ends, round((word["start"] + word["end"]) / 2, 6)), len(own) - 1)].append(word)
        for segment, segment_words in zip(own, heard, strict=True):
            if segment["id"] in ignored_ids:
                ignored_words += len(segment_words)
            else:
                rows.append(_ctm_row(segment["id"], segment_words))
                lines.append(line)
    table = replace(ctm, columns=to_columns(rows), lines=lines, files=())
    return (
        table.noting(f"left out {counted(ignored_words, 'word')} in segments that are not scored")
        if ignored_words
        else table
    )

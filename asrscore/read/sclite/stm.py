"""stm: a segment of a recording a line, with its speaker and times."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from asrscore.errors import counted
from asrscore.read.sclite import markup
from asrscore.read.sclite.lines import TIME_PLACES, seconds, uncommented_lines
from asrscore.read.source import Source
from asrscore.read.table import Format, Table, to_columns, to_rows
from asrscore.read.transcript import Alternatives, Transcript, Turn

_IGNORED_SEGMENT = "ignore_time_segment_in_scoring"
_LABEL = re.compile(r"<([^<>\s]*)>")

Segment = Mapping[str, Any]


def channel_of(segment: Segment) -> tuple[str, str]:
    return segment["recording"].lower(), segment["channel"].lower()


def end_of(segment: Segment) -> float:
    return round(float(segment["offset"] + segment["duration"]), TIME_PLACES)


def _segment(fields: Sequence[str], text: str | Transcript) -> dict[str, Any]:
    recording, channel, speaker, start, end = fields
    return {
        "id": f"{recording}_{channel}_{start}-{end}",
        "text": text,
        "recording": recording,
        "channel": channel,
        "speaker": speaker,
        "offset": seconds(start),
        "duration": round(seconds(end) - seconds(start), TIME_PLACES),
    }


def _parse(line: str) -> dict[str, Any]:
    fields = line.split(maxsplit=5)
    if len(fields) < 5:
        raise ValueError("expected file, channel, speaker, start, end and words")
    text = fields.pop() if len(fields) > 5 else ""
    if label := _LABEL.match(text):
        return _segment(fields, markup.from_text(text[label.end() :].strip())) | {"label": label[1]}
    return _segment(fields, markup.from_text(text))


def _tell_apart(segments: Sequence[dict[str, Any]]) -> None:
    """Adds the speaker to the ids of segments with the same times, and a count where that is not enough."""
    uses = Counter(segment["id"].lower() for segment in segments)
    seen: Counter[str] = Counter()
    for segment in segments:
        if uses[segment["id"].lower()] > 1:
            named = f"{segment['id']}_{segment['speaker']}"
            seen[named.lower()] += 1
            count = seen[named.lower()]
            segment["id"] = named if count == 1 else f"{named}#{count}"


def read_stm(source: Source) -> Table:
    """A row per line that is to be scored."""
    scored, ignored, numbers = [], [], []
    for number, line in uncommented_lines(source):
        try:
            segment = _parse(line)
        except ValueError as error:
            raise source.error(number, str(error)) from error
        if str(segment["text"]).lower() == _IGNORED_SEGMENT:
            ignored.append(segment)
        else:
            scored.append(segment)
            numbers.append(number)
    _tell_apart(scored)
    table = Table.of(source, Format.STM, to_columns(scored), numbers, ignored=ignored)
    return table.noting(f"it marks {counted(len(ignored), 'segment')} as not to be scored") if ignored else table


def _overlapping(segments: Sequence[Segment]) -> list[list[int]]:
    """The segments' positions in groups, each in order of start. Segments that only touch stay apart."""
    places = [(channel_of(segment), segment["offset"]) for segment in segments]
    groups: list[list[int]] = []
    last_place, group_end = None, 0.0
    for at in sorted(range(len(segments)), key=places.__getitem__):
        channel, start = places[at]
        # An equal place also joins a segment of no length.
        if last_place and channel == last_place[0] and (start < group_end or places[at] == last_place):
            groups[-1].append(at)
            group_end = max(group_end, end_of(segments[at]))
        else:
            groups.append([at])
            group_end = end_of(segments[at])
        last_place = places[at]
    return groups


def _slots(text: str | Transcript) -> Alternatives:
    return text.alternatives if isinstance(text, Transcript) and text.alternatives else ((str(text),),)


def _joined_text(group: Sequence[Segment]) -> Transcript:
    joined = Transcript.of_segments(
        Turn(segment["speaker"], str(segment["text"]), segment["offset"], end_of(segment)) for segment in group
    )
    slots = tuple(slot for segment in group for slot in _slots(segment["text"]))
    return replace(joined, alternatives=slots) if any(len(slot) > 1 for slot in slots) else joined


def _joined(group: Sequence[Segment]) -> Segment:
    first = group[0]
    if len(group) == 1:
        return first
    speakers = "+".join(sorted({segment["speaker"] for segment in group}))
    times = [str(time).removesuffix(".0") for time in (first["offset"], max(map(end_of, group)))]
    joined = _segment([first["recording"], first["channel"], speakers, *times], _joined_text(group))
    if "label" in first:
        joined["label"] = first["label"] if all(segment["label"] == first["label"] for segment in group) else None
    return joined


def merge_overlaps(stm: Table) -> Table:
    """A row per group of segments that overlap on one channel, as a word's time cannot say whose it is there.

    A joined row stands where the group's first line stood. It has the texts in order of start, each also one of its
    `Transcript.segments`, and a speaker such as "ann+bob". If nothing overlaps, the same table is returned.
    """
    segments = to_rows(stm.columns)
    groups = sorted(_overlapping(segments), key=min)
    sizes = [len(group) for group in groups if len(group) > 1]
    if not sizes:
        return stm
    columns = to_columns([_joined([segments[at] for at in group]) for group in groups])
    merged = replace(stm.taking(list(map(min, groups))), columns=columns)
    return merged.noting(f"joined {counted(sum(sizes), 'overlapping segment')} into {len(sizes):,}")

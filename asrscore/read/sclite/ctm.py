"""ctm: a word a line, with its time and confidence."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate
from typing import Any

from asrscore.errors import counted
from asrscore.read.sclite import markup
from asrscore.read.sclite.lines import TIME_PLACES, seconds, uncommented_lines
from asrscore.read.sclite.stm import Segment, channel_of, end_of
from asrscore.read.source import Source
from asrscore.read.table import Format, Table, to_columns, to_rows

_MARKS = {"<ALT_BEGIN>": "{", "<ALT>": "/", "<ALT_END>": "}"}

Words = list[dict[str, Any]]


def _token(fields: Sequence[str]) -> tuple[str, tuple[float, float] | None]:
    """A line's mark or word, with its start and end if it has them."""
    if len(fields) < 5:
        raise ValueError("expected file, channel, start, duration and word")
    if mark := _MARKS.get(fields[4].upper()):
        return mark, None
    word = markup.untagged(fields[4])
    if word == markup.NULL_WORD and fields[2] == "*":
        return word, None
    start = seconds(fields[2])
    return word, (start, round(start + seconds(fields[3]), TIME_PLACES))


def _words(source: Source) -> Iterator[tuple[int, tuple[str, str], dict[str, Any]]]:
    """Each word with its line, recording and channel. An alternation is one word, at the time of its last."""
    tokens: list[str] = []
    depth, start, end = 0, 0.0, 0.0
    for number, line in uncommented_lines(source):
        fields = line.split()
        try:
            token, times = _token(fields)
            start, end = times or (start, end)
            tokens.append(token)
            if token == "{":
                depth += 1
            elif token == "}":
                depth -= 1
            if depth < 0:
                raise ValueError("an <ALT_END> has no <ALT_BEGIN>")
            if depth:
                continue
            if len(tokens) > 1:
                markup.from_tokens(tokens)  # refuses too many alternatives while their line is known
        except ValueError as error:
            raise source.error(number, str(error)) from error
        word = {"word": " ".join(tokens), "start": start, "end": end, "prob": fields[5] if len(fields) > 5 else None}
        yield number, (fields[0], fields[1]), word
        tokens = []
    if tokens:
        raise source.error(number, "an <ALT_BEGIN> has no <ALT_END>")


def _row(utterance: str, words: Words) -> dict[str, Any]:
    words = sorted(words, key=lambda word: word["start"])
    tokens = [token for word in words for token in word["word"].split()]
    return {"id": utterance, "text": markup.from_tokens(tokens), "words": words}


def read_ctm(source: Source) -> Table:
    """A row per recording and channel. Its words keep their times, for `cut_to_segments`."""
    timed: dict[tuple[str, str], Words] = {}
    lines = []
    for number, place, word in _words(source):
        if place not in timed:
            timed[place] = []
            lines.append(number)
        if word["word"] != markup.NULL_WORD:
            timed[place].append(word)
    one_channel = len({recording for recording, _ in timed}) == len(timed)
    rows = []
    for (recording, channel), words in timed.items():
        utterance = recording if one_channel else f"{recording}_{channel}"
        rows.append(_row(utterance, words) | {"channel": (recording, channel)})
    return Table.of(source, Format.CTM, to_columns(rows), lines)


def _by_channel(stm: Table) -> dict[tuple[str, str], list[Segment]]:
    """Each channel's segments in order of start. Those not to be scored have no id."""
    ignored = [{**segment, "id": None} for segment in stm.ignored]
    channels: defaultdict[tuple[str, str], list[Segment]] = defaultdict(list)
    for segment in sorted([*to_rows(stm.columns), *ignored], key=lambda segment: segment["offset"]):
        channels[channel_of(segment)].append(segment)
    return channels


def _share_out(words: Words, segments: Sequence[Segment]) -> list[Words]:
    ends = list(accumulate(map(end_of, segments), max))
    shares: list[Words] = [[] for _ in segments]
    for word in words:
        midpoint = round((word["start"] + word["end"]) / 2, TIME_PLACES)
        shares[min(bisect_right(ends, midpoint), len(segments) - 1)].append(word)
    return shares


def cut_to_segments(ctm: Table, stm: Table) -> Table:
    """A row per reference segment. As in sclite, a word goes to the first segment that ends after its midpoint."""
    channels = _by_channel(stm)
    rows, lines, ignored_words = [], [], 0
    for line, utterance, (recording, channel), words in zip(
        ctm.lines, ctm.columns["id"], ctm.columns["channel"], ctm.columns["words"], strict=True
    ):
        segments = channels.get((recording.lower(), channel.lower())) or [{"id": utterance, "offset": 0, "duration": 0}]
        for segment, share in zip(segments, _share_out(words, segments), strict=True):
            if segment["id"] is None:
                ignored_words += len(share)
            else:
                rows.append(_row(segment["id"], share))
                lines.append(line)
    table = replace(ctm, columns=to_columns(rows), lines=lines, files=())
    if ignored_words:
        return table.noting(f"left out {counted(ignored_words, 'word')} in segments that are not scored")
    return table

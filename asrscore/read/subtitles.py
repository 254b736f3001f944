"""SRT and WebVTT, as one transcript."""

import html
import re
from collections.abc import Iterable

from asrscore.read.source import Source
from asrscore.read.table import Table

_STYLING = re.compile(r"</?(?:[biu]|font|c|v|lang|ruby|rt)(?:[ .][^<>]*)?>|<[\d:.]+>|\{\\[^{}]*\}", re.IGNORECASE)
_BLOCK = re.compile(r"^(?:[^\S\n]*+\S.*\n?)+", re.MULTILINE)


def _transcript(source: Source, format: str, cues: Iterable[str]) -> Table:
    return Table.of_transcript(source, format, " ".join(html.unescape(_STYLING.sub("", " ".join(cues))).split()))


def read_srt(source: Source) -> Table:
    import srt

    text = source.text().rstrip()
    try:
        return _transcript(source, "SRT", [cue.content for cue in srt.parse(text)])
    except srt.SRTParseError as error:
        line = text.count("\n", 0, error.expected_start) + 1
        raise source.error(
            line, "not a subtitle: expected a number, then a line such as 00:00:01,000 --> 00:00:02,000"
        ) from error
    except (srt.TimestampParseError, OverflowError, ValueError) as error:
        raise source.error(None, f"a time cannot be read ({error})") from error


def read_vtt(source: Source) -> Table:
    import webvtt
    from webvtt.errors import MalformedCaptionError, MalformedFileError

    text, cues = source.text(), []
    # The library skips a block that it cannot read, so each is handed over alone.
    for block in _BLOCK.finditer(text):
        is_cue = "-->" in block[0] and not block[0].startswith("NOTE")
        if not is_cue and block[0].lstrip().startswith(("WEBVTT", "NOTE", "STYLE", "REGION")):
            continue
        try:
            found = [
                cue.raw_text for cue in webvtt.from_string("WEBVTT\n\n" + block[0].removeprefix("WEBVTT\n")).captions
            ]
        except (MalformedCaptionError, MalformedFileError, ValueError):
            found = []
        if not is_cue or len(found) != block[0].count("-->"):
            line = text.count("\n", 0, block.start()) + 1
            raise source.error(line, "not a cue: expected a line such as 00:01.000 --> 00:02.000")
        cues += found
    return _transcript(source, "WebVTT", cues)

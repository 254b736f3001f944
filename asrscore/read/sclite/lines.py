"""The comments and times of sclite's files."""

import math

from asrscore.read.source import Source, numbered_lines

# Sums of times are rounded to this many places, so that 0.1 + 0.2 does not end after 0.3.
TIME_PLACES = 6


def uncommented_lines(source: Source) -> list[tuple[int, str]]:
    return [(number, line) for number, line in numbered_lines(source.text()) if not line.startswith(";;")]


def seconds(text: str) -> float:
    try:
        if math.isfinite(time := float(text)):
            return time
    except ValueError:
        pass
    raise ValueError(f"{text[:40]!r} is not a time in seconds")

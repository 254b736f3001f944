"""Captions that roll up or grow, and so show each word in several cues."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

# YouTube shows each finished line again for 10 ms.
_FLASH_SECONDS = 0.015
# Roll-up captions have at most four rows.
_ROWS = 4
# One repeated line of this length shows rolling even in a file of two cues. "No." does not.
_TELLING_LENGTH = 12
# Two letters of one word. The scripts from Thai on are mostly written without spaces.
_INSIDE_WORD = re.compile(r"[^\W\u0e00-\u1dff\u2e80-\U0010ffff]{2}")


class Line(NamedTuple):
    """One voice's part of a line. `cue` is the number of the cue that first showed it."""

    speaker: str | None
    text: str
    markup: str
    cue: int
    start: float
    end: float


class Screen(NamedTuple):
    """What one cue shows. If it is `padded`, its last row is blank: the text has moved up."""

    lines: list[Line]
    seconds: float
    padded: bool

    @property
    def flashes(self) -> bool:
        return 0 < self.seconds < _FLASH_SECONDS


def _text(lines: Sequence[Line]) -> str:
    return " ".join(line.text for line in lines)


def _grows(old: Sequence[Line], new: Sequence[Line]) -> bool:
    start, text = _text(old), _text(new)
    return text.startswith(start) and not _INSIDE_WORD.match(text, len(start) - 1)


def _carried(before: Screen, screen: Screen, *, growing: bool) -> int:
    """How many of the last lines of `before` open `screen`, where they may have grown if `growing`."""
    counts = []
    for count in range(min(len(before.lines), len(screen.lines), _ROWS), 0, -1):
        old, new = before.lines[-count:], screen.lines[:count]
        if old[0].speaker != new[0].speaker:
            continue
        if _text(old) == _text(new) or (growing and _grows(old, screen.lines)):
            counts.append(count)
    # "No. / No." after "No. / No." has rolled by one line, rather than stood still.
    if not growing and len(counts) > 1 and counts[0] == len(screen.lines):
        return counts[1]
    return counts[0] if counts else 0


def _is_said_again(before: Screen, screen: Screen, *, growing: bool) -> bool:
    """One line after the same line is speech, unless the file shows that it is only being kept in view."""
    if len(screen.lines) != 1 or _text(before.lines) != screen.lines[0].text or screen.flashes or screen.padded:
        return False
    # A growing caption would have begun again from its first word.
    return not (growing and " " in screen.lines[0].text)


def _repeats_and_grows(screens: Sequence[Screen]) -> tuple[bool, bool]:
    """Whether most changes of the screen keep text in view, and whether it then often grows.

    A cue that equals the last says nothing either way: it may be a chorus, or a recognizer's loop.
    """
    changes = rolled = grown = 0
    is_telling = False
    for before, screen in pairwise(screens):
        same = _text(before.lines) == _text(screen.lines)
        if not before.lines or not screen.lines or (same and (before.flashes or not screen.flashes)):
            continue
        changes += 1
        if count := _carried(before, screen, growing=False):
            rolled += 1
            is_telling |= screen.flashes or len(_text(screen.lines[:count])) >= _TELLING_LENGTH
        elif _carried(before, screen, growing=True):
            grown += 1
    is_telling |= rolled + grown > 1
    repeats = is_telling and (rolled + grown) * 2 > changes
    grows = grown > 1 and grown * 4 >= changes
    return repeats, grows


def unrolled(screens: Sequence[Screen]) -> list[Line]:
    """Each line once, in its fullest form, if the file as a whole rolls or grows. Otherwise all lines.

    The screens "so", "so we", "so we / went" and "went / home" give the lines "so we", "went" and "home".
    """
    repeats, growing = _repeats_and_grows(screens)
    if not repeats:
        return [line for screen in screens for line in screen.lines]
    said = list(screens[0].lines)
    for before, screen in pairwise(screens):
        count = 0 if _is_said_again(before, screen, growing=growing) else _carried(before, screen, growing=growing)
        for at, line in zip(range(-count, 0), screen.lines, strict=False):
            if said[at].text != line.text:
                said[at] = line._replace(cue=said[at].cue, start=said[at].start)
        said += screen.lines[count:]
    return said

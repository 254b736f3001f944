"""Which kind of plain text a file holds, and what separates its cells, as far as the file alone shows."""

import re
from collections.abc import Iterable
from typing import Any

from asrscore.plan import header, unspoken
from asrscore.plan.model import Decision
from asrscore.read import plain, sclite
from asrscore.read.delimited import SEPARATORS
from asrscore.read.source import Source, numbered_lines

NOT_PLAIN_TEXT = "it is a formatted document and not plain text; save it as plain text (UTF-8)"

_TOP_LETTERS, _TOP_LINES = 200_000, 200
# A letter and a digit, digits in groups, a padded number or an audio file: not "2020", "10:30" or "hello".
_ID = re.compile(
    r"(?=.*\d)(?=.*[A-Za-z])[\w.@/-]*\w|[^\W_]+(?:_[\w.-]+)+|\d+(?:-\d+){2,}|0\d+|\S+\.(?i:wav|flac|mp3|ogg|opus|m4a)",
    re.ASCII,
)
# A sentence may well have a comma and the word "text".
_NAMES_NEEDED = {"\t": 1, "|": 1, ",": 2, ";": 2}
_ORDINAL = re.compile(r"\d+(st|nd|rd|th|s|am|pm|mg|kg|km)", re.IGNORECASE)
_KALDI_NAME = re.compile(r"text([._].*(?<!\.txt))?|.*\.trans\.txt")
_SRT_START = re.compile(r"\d+\n\d\d:\d\d:\d\d,\d+ --> ")


def separator(source: Source, text: str) -> str:
    top = [line for line in text[:_TOP_LETTERS].split("\n")[: header.SEARCHED_ROWS] if line.strip()]

    def fit(mark: str) -> tuple[int, bool]:
        rows = [line.replace('"', "").split(mark) for line in top if mark in line]
        return max(map(header.count_usual_names, rows), default=0), len(rows) == len(top)

    return max(("," if source.suffix == ".csv" else "\t", *SEPARATORS), key=fit)


def has_kaldi_name(source: Source) -> bool:
    return _KALDI_NAME.fullmatch(source.path.name.lower()) is not None


def _mostly(flags: Iterable[Any]) -> bool:
    """True of all but a stray line, which the format's reader then names."""
    listed = list(map(bool, flags))
    return sum(listed) >= len(listed) * 0.8


def _is_trn(source: Source, top: list[str]) -> bool:
    ids = [found and found[2] + found[3] for found in map(sclite.TRN_LINE.fullmatch, top)]
    if source.suffix != ".txt":
        return _mostly(ids)
    # A line of speech may end in "(laughs)" or "(inaudible 00:12)".
    return _mostly(each and re.search(r"[\d_]", each) and ":" not in each for each in ids)


def _is_table(source: Source, top: list[str]) -> bool:
    mark = separator(source, "\n".join(top))
    rows = [line.replace('"', "").split(mark) for line in top[: header.SEARCHED_ROWS]]
    if any(header.count_usual_names(cells) > 1 for cells in rows[:5]):
        return True
    is_even = len(rows[0]) > 1 and all(len(cells) == len(rows[0]) for cells in rows)
    if mark in "\t|":
        return is_even and len({cells[0] for cells in rows}) >= 0.6 * len(rows)
    return is_even and len(rows) > 1 and all(_ID.fullmatch(cells[0][:200]) for cells in rows)


def _starts_with_ids(top: list[str]) -> bool:
    first_words = [first[:200] for first, _ in plain.split_ids(top)]
    if len(set(first_words)) < len(top) * 0.6:
        return False
    if _mostly(_ID.fullmatch(word) and not _ORDINAL.fullmatch(word) for word in first_words):
        return True
    if len(top) < 2 or not all(word.isdecimal() and len(word) < 20 for word in first_words):
        return False
    # Other numbers are left to the files beside this one.
    numbers = list(map(int, first_words))
    count_the_lines = max(numbers) - min(numbers) < 1.5 * len(top)
    are_long_codes = len(set(map(len, first_words))) == 1 and min(numbers) > 9_999
    return count_the_lines or are_long_codes


def own_format(source: Source, start: str) -> Decision | None:
    """The format that a file's first characters announce, whatever its name."""
    start = start.lstrip()
    if start.startswith(("{\\rtf", "%PDF", "<!DOCTYPE", "<html")):
        raise source.error(1, NOT_PLAIN_TEXT)
    if start.startswith(('{"', '[{"')):
        return Decision("json", "it starts as JSON does")
    if start.startswith("WEBVTT") or _SRT_START.match(start):
        return Decision("vtt" if start.startswith("WEBVTT") else "srt", "it starts as subtitles do")
    first_line = start[:2_000].partition("\n")[0]
    if any(
        mark in first_line and header.count_usual_names(first_line.split(mark)) >= least
        for mark, least in _NAMES_NEEDED.items()
    ):
        return Decision("table", "it starts with a header")
    return None


def text_kind(source: Source) -> Decision:
    start = source.text()[:_TOP_LETTERS]
    top = [line for _, line in numbered_lines(start)[:_TOP_LINES] if not line.startswith(";;")]
    if not top:
        return Decision("lines", "it is empty")
    if announced := own_format(source, start):
        return announced
    if plain.ICEFALL_LINE.fullmatch(top[0]):
        return Decision("icefall", "its lines have 'ref=' and 'hyp='")
    if has_kaldi_name(source):
        return Decision.by_name("kaldi")
    if _is_trn(source, top):
        return Decision("trn", "its lines end with ids in parentheses")
    counters = start.split("\n")[:-1:2][:_TOP_LINES]
    if len(counters) > 1 and counters == list(map(str, range(len(counters)))):
        return Decision("numbered", "every other line counts the transcripts")
    has_ids = _starts_with_ids(top) and not _is_dialogue(top)
    if not has_ids and unspoken.has_timestamps([start]):
        return Decision("transcript", "its lines have timestamps")
    if _is_table(source, top):
        return Decision("table", "its lines are cells with one separator")
    if has_ids:
        return Decision("kaldi", "its lines start with ids")
    return Decision("lines", "its lines have no ids")


def _is_dialogue(top: list[str]) -> bool:
    """`Speaker1:` looks like an id, but an id does not recur and has no speaker's name."""
    return top[0].split()[0].endswith(":") and bool(unspoken.find_labels(["\n".join(top)]))

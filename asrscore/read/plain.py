"""Text files: an id and a text on each line, icefall's results, a transcript a line, or one transcript."""

import ast
import re
from typing import Any

from asrscore.read.source import Source, numbered_lines
from asrscore.read.table import Format, Table, to_columns

ICEFALL_LINE = re.compile(r"(\S+):\s+(ref|hyp|timestamp_ref|timestamp_hyp)=(.*)")

_BAR_AFTER_ID = re.compile(r"[^\s|]+ ?\|")


def split_ids(lines: list[str]) -> list[list[str]]:
    """Each line's id and text, as in `u1 some words`, `u1|some words` or `u1: some words`."""
    if all(map(_BAR_AFTER_ID.match, lines)):
        return [[part.strip() for part in line.split("|", 1)] for line in lines]
    pairs = [[*line.split(maxsplit=1), ""][:2] for line in lines]
    if all(utterance.endswith(":") for utterance, _ in pairs):
        return [[utterance[:-1], text] for utterance, text in pairs]
    return pairs


def _keyed(source: Source, format: Format, column: str) -> Table:
    lines = numbered_lines(source.text())
    pairs = split_ids([line for _, line in lines])
    columns = {"id": [pair[0] for pair in pairs], column: [pair[1] for pair in pairs]}
    return Table.of(source, format, columns, [number for number, _ in lines])


def read_kaldi(source: Source) -> Table:
    if source.name.lower().endswith(".trans.txt"):
        return _keyed(source, Format.LIBRISPEECH, "ref")
    return _keyed(source, Format.KALDI, "text")


def read_utt2spk(source: Source) -> Table:
    return _keyed(source, Format.UTT2SPK, "speaker")


def read_icefall(source: Source) -> Table:
    rows: list[dict[str, Any]] = []
    numbers = []
    for number, line in numbered_lines(source.text()):
        if not (found := ICEFALL_LINE.fullmatch(line)):
            raise source.error(number, "expected 'id: ref=…' or 'id: hyp=…'")
        utterance, side, text = found.groups()
        if side == "ref":
            rows.append({"id": utterance, "hyp": None})
            numbers.append(number)
        elif not rows or rows[-1]["id"] != utterance:
            raise source.error(number, f"{utterance!r} has no ref line before this one")
        if side in ("ref", "hyp"):
            try:
                rows[-1][side] = " ".join(ast.literal_eval(text)) if text.startswith(("['", '["', "[]")) else text
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
                raise source.error(number, "the list of words is malformed") from error
    return Table.of(source, Format.ICEFALL, to_columns(rows), numbers)


def read_lines(source: Source) -> Table:
    """A blank line is an empty transcript, since it holds the place of one."""
    lines = source.text().removesuffix("\n").split("\n")
    return Table.of(source, Format.LINES, {"text": lines}, range(1, len(lines) + 1), shape="lines")


def read_numbered(source: Source) -> Table:
    """Hugging Face's evaluation scripts write each transcript's number on a line above it."""
    lines = source.text().removesuffix("\n").split("\n")
    texts = [*lines[1::2], ""][: len(lines[::2])]
    return Table.of(source, Format.NUMBERED_LINES, {"id": lines[::2], "text": texts}, range(1, len(lines) + 1, 2))


def read_transcript(source: Source) -> Table:
    """Its line breaks stay, since speaker labels and timestamps are known by them."""
    return Table.of_transcript(source, Format.TEXT, source.text().strip())

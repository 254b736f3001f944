"""Text files, whose contents tell the format: Kaldi, icefall, trn, a table, lines, or one transcript."""

import ast
import re
from collections.abc import Callable
from typing import Any

from asrscore.read import delimited, grid, json_rows, sclite
from asrscore.read.source import Source, numbered_lines
from asrscore.read.table import Table, to_columns

LIBRISPEECH = "LibriSpeech"

_ICEFALL_LINE = re.compile(r"(\S+):\s+(ref|hyp|timestamp_ref|timestamp_hyp)=(.*)")
# A letter and a digit, digits in groups, or a padded number: not "2020", "10:30" or "hello".
_ID = re.compile(r"(?=.*\d)(?=.*[A-Za-z])[\w.@/-]*\w|[^\W_]+(?:_[\w.-]+)+|\d+(?:-\d+){2,}|0\d+", re.ASCII)
_KALDI_NAME = re.compile(r"text([._].*(?<!\.txt))?|.*\.trans\.txt")


def _keyed(source: Source, format: str, column: str) -> Table:
    lines = numbered_lines(source.text())
    pairs = [[*line.split(maxsplit=1), ""] for _, line in lines]
    columns = {"id": [pair[0] for pair in pairs], column: [pair[1] for pair in pairs]}
    return Table.of(source, format, columns, [number for number, _ in lines])


def read_kaldi(source: Source) -> Table:
    source = source.known_as("kaldi")
    if source.name.lower().endswith(".trans.txt"):
        return _keyed(source, LIBRISPEECH, "ref")
    return _keyed(source, "Kaldi text", "text")


def read_utt2spk(source: Source) -> Table:
    return _keyed(source, "Kaldi utt2spk", "speaker")


def read_icefall(source: Source) -> Table:
    rows: list[dict[str, Any]] = []
    numbers = []
    for number, line in numbered_lines(source.text()):
        if not (found := _ICEFALL_LINE.fullmatch(line)):
            raise source.error(number, "expected 'id: ref=…' or 'id: hyp=…'")
        utterance, side, text = found.groups()
        if side == "ref":
            rows.append({"id": utterance, "hyp": None})
            numbers.append(number)
        elif not rows or rows[-1]["id"] != utterance:
            raise source.error(number, f"{utterance!r} has no ref line before this one")
        if side in ("ref", "hyp"):
            try:
                rows[-1][side] = ast.literal_eval(text) if text.startswith(("['", '["', "[]")) else text
            except (ValueError, TypeError, SyntaxError, RecursionError, MemoryError) as error:
                raise source.error(number, "the list of words is malformed") from error
    return Table.of(source, "icefall recogs", to_columns(rows), numbers)


def read_lines(source: Source) -> Table:
    """A blank line is an empty transcript, since it holds the place of one."""
    lines = source.text().removesuffix("\n").split("\n")
    return Table.of(source.known_as("lines"), "plain lines", {"text": lines}, range(1, len(lines) + 1), shape="lines")


def read_transcript(source: Source) -> Table:
    return Table.of_transcript(source.known_as("transcript"), "text", " ".join(source.text().split()))


READ_AS: dict[str, Callable[[Source], Table]] = {
    "kaldi": read_kaldi,
    "trn": sclite.read_trn,
    "lines": read_lines,
    "transcript": read_transcript,
}


def has_kaldi_name(source: Source) -> bool:
    return _KALDI_NAME.fullmatch(source.path.name.lower()) is not None


def _mostly(flags: list[Any]) -> bool:
    """True of all but a stray line, which the format's reader then names."""
    return sum(map(bool, flags)) >= len(flags) * 0.8


def read(source: Source) -> Table:
    top = [line for _, line in numbered_lines(source.text()[:200_000])[:200] if not line.startswith(";;")]
    if not top:
        return read_lines(source)
    if _ICEFALL_LINE.fullmatch(top[0]):
        return read_icefall(source)
    if top[0].startswith('{"'):
        return json_rows.read(source)
    if has_kaldi_name(source):
        return read_kaldi(source)
    trn_ids = [found and found[2] for found in map(sclite.TRN_LINE.fullmatch, top)]
    if _mostly([utterance and (source.suffix != ".txt" or re.search(r"[\d_]", utterance)) for utterance in trn_ids]):
        return sclite.read_trn(source)
    if "\t" in top[0] and grid.known_names(top[0].split("\t")) > 1:
        return delimited.read(source)
    first_words = [line.split(maxsplit=1)[0] for line in top]
    numbered = len(top) > 1 and all(map(str.isdigit, first_words))
    if len(set(first_words)) >= len(top) * 0.6 and (
        numbered or _mostly([_ID.fullmatch(word[:200]) for word in first_words])
    ):
        return read_kaldi(source)
    return read_lines(source)

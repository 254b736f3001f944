"""JSON and JSON lines: rows, a map of id to text, or a recognizer's response."""

import json
import re
from codecs import BOM_UTF8
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any

import msgspec

from asrscore import limits
from asrscore.read import leaderboard, lhotse, names, nested, segments
from asrscore.read.source import Source
from asrscore.read.table import Columns, Format, Table, check_row_count, stack, to_columns

_BYTES_PER_BATCH, _MOST_STREAMED_LINES = 500_000, 10_000
_VALUES_ON_TWO_LINES = re.compile(rb"\s*[{\[][^\r\n]*[\r\n]\s*[{\[]")
_OBJECTS_ON_TWO_LINES = re.compile(rb"\s*\{[^\r\n]*\}[ \t]*[\r\n]\s*\{")
_LIST_OPENS_ALONE = re.compile(rb"\s*\[\s*[\r\n]")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")


def _parse(source: Source, text: str, first_line: int = 1) -> Any:
    try:
        value = json.loads(text, strict=False)
        if "\\u" in text and _SURROGATE.search(text):
            json.dumps(value, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        raise source.error(
            first_line + error.lineno - 1, f"not valid JSON at column {error.colno}: {error.msg}"
        ) from error
    except RecursionError as error:
        raise source.error(first_line, "the JSON is nested too deeply") from error
    except UnicodeEncodeError as error:
        raise source.error(first_line, "a \\u escape is half of a character") from error
    except ValueError as error:
        raise source.error(first_line, "a number is too long") from error
    return value


def _columns(source: Source, rows: list[Any], lines: Sequence[int]) -> Columns:
    if set(map(type, rows)) - {dict}:
        line = next(line for line, row in zip(lines, rows, strict=True) if not isinstance(row, dict))
        raise source.error(line, 'a row must be an object, such as {"id": "a1", "ref": "some words"}')
    return nested.with_audio_paths(to_columns(rows))


def _rows(source: Source, lines: Sequence[bytes], numbers: Sequence[int]) -> list[Any]:
    try:
        return list(map(msgspec.json.decode, lines))
    except ValueError, RecursionError:
        # Python's own parser is several times slower, but it takes the NaN that Python writes, and explains a fault.
        return [
            _parse(source, source.decoded(line, number), number) for line, number in zip(lines, numbers, strict=True)
        ]


def _batches(source: Source) -> Iterator[tuple[list[int], list[bytes]]]:
    """The lines that are not blank, after their numbers. A few at a time, so that a file is not in memory twice."""
    file, first = BytesIO(source.data.removeprefix(BOM_UTF8)), 1
    while lines := (file.read(_BYTES_PER_BATCH) + file.readline()).splitlines():
        numbers = [
            number
            for number, line in enumerate(lines, start=first)
            if line.startswith(b"{") or source.decoded(line, number).strip()
        ]
        if numbers:
            yield numbers, [lines[number - first] for number in numbers]
        first += len(lines)


def _read_lines(source: Source) -> Table:
    parts, numbers, first_rows, batches = [], list[int](), list[Any](), _batches(source)
    for own_numbers, lines in batches:
        numbers += own_numbers
        if len(numbers) > limits.OUTPUTS:
            check_row_count(source, len(numbers) + sum(len(rest) for rest, _ in batches))
        rows = _rows(source, lines, own_numbers)
        parts.append((_columns(source, rows, own_numbers), len(rows)))
        if len(numbers) <= _MOST_STREAMED_LINES:
            first_rows += rows
    columns = stack(parts)
    # A recognizer that streams writes one recording's results a line each.
    may_be_stream = len(first_rows) == len(numbers) and not names.find(columns, names.ID + names.AUDIO)
    if may_be_stream and (response := _response(source, first_rows)):
        return response
    return _table(source, Format.JSON_LINES, columns, numbers)


def _response(source: Source, document: Any) -> Table | None:
    # The recognizers' parsers take a moment to import, and most runs need none.
    from asrscore.read import responses

    return responses.read(source, document)


def _table(source: Source, format: Format, columns: Columns, lines: Sequence[int]) -> Table:
    table = Table.of(source, format, columns, lines)
    for read_toolkit in (lhotse.read, leaderboard.read, segments.read_seglst):
        if (toolkit_table := read_toolkit(table)) is not None:
            return toolkit_table
    return replace(table, columns=nested.flattened(columns, partial(_response, source)))


def _has_a_value_a_line(source: Source) -> bool:
    """Whether it is JSON lines. The contents decide, since NeMo names such files .json."""
    start = len(BOM_UTF8) if source.data.startswith(BOM_UTF8) else 0
    two_lines = _OBJECTS_ON_TWO_LINES if source.suffix == ".json" else _VALUES_ON_TWO_LINES
    return bool(two_lines.match(source.data, start)) and not _LIST_OPENS_ALONE.match(source.data, start)


def read(source: Source) -> Table:
    if _has_a_value_a_line(source):
        return _read_lines(source)
    text = source.text()
    if not text or text.isspace():
        raise source.error(None, "the file is empty")
    document = _parse(source, text)
    if response := _response(source, document):
        return response
    if not isinstance(document, dict | list):
        raise source.error(1, "expected a list of rows, or an object of id: text")
    rows = document if isinstance(document, list) else nested.rows_of(document)
    lines_of_rows = _row_lines(text, len(rows))
    return _table(source, Format.JSON, _columns(source, rows, lines_of_rows), lines_of_rows)


def _row_lines(text: str, rows: int) -> Sequence[int]:
    """The line on which each row opens, where the layout shows it."""
    opening = [number for number, line in enumerate(text.split("\n"), start=1) if line.lstrip(" \t[").startswith("{")]
    return opening if len(opening) == rows else [0] * rows

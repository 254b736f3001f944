"""JSON and JSON lines: rows, a map of id to text, or a recognizer's response."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from asrscore.read import leaderboard, lhotse, names, nested, segments
from asrscore.read.source import Source
from asrscore.read.table import Columns, Table, check_row_count, stack, to_columns

_LINES_PER_BATCH = 10_000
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


def _read_lines(source: Source, lines: list[str]) -> Table:
    numbers = [number for number, line in enumerate(lines, start=1) if line and not line.isspace()]
    check_row_count(source, len(numbers))
    parts = []
    for start in range(0, len(numbers), _LINES_PER_BATCH):
        batch, rows = numbers[start : start + _LINES_PER_BATCH], []
        # One call for many lines is faster; line by line finds the one at fault.
        with suppress(ValueError):
            rows = _parse(source, f"[{','.join([lines[number - 1] for number in batch])}]")
        if len(rows) != len(batch):
            rows = [_parse(source, lines[number - 1], number) for number in batch]
        parts.append((_columns(source, rows, batch), len(rows)))
        # A recognizer that streams writes one recording's results a line each.
        if len(rows) == len(numbers) and not names.find(parts[0][0], names.ID + names.AUDIO):
            return _response(source, rows) or _table(source, "JSON lines", parts[0][0], numbers)
    return _table(source, "JSON lines", stack(parts), numbers)


def _response(source: Source, document: Any) -> Table | None:
    # The recognizers' parsers take a moment to import, and most runs need none.
    from asrscore.read import responses

    return responses.read(source, document)


def _table(source: Source, format: str, columns: Columns, lines: Sequence[int]) -> Table:
    table = Table.of(source, format, columns, lines)
    for read_toolkit in (lhotse.read, leaderboard.read, segments.read_seglst):
        if (toolkit_table := read_toolkit(table)) is not None:
            return toolkit_table
    return replace(table, columns=nested.flattened(columns, partial(_response, source)))


def read(source: Source) -> Table:
    text = source.text()
    if not text or text.isspace():
        raise source.error(None, "the file is empty")
    # NeMo names its JSON lines .json, so the contents decide.
    if re.match(
        r"\s*[{\[][^\n]*\n\s*[{\[]" if source.suffix != ".json" else r"\s*\{[^\n]*\}[ \t]*\n\s*\{", text
    ) and not re.match(r"\s*\[\s*\n", text):
        lines = text.split("\n")
        del text
        return _read_lines(source, lines)
    document = _parse(source, text)
    if response := _response(source, document):
        return response
    if not isinstance(document, dict | list):
        raise source.error(1, "expected a list of rows, or an object of id: text")
    rows = document if isinstance(document, list) else nested.rows_of(document)
    lines_of_rows = _row_lines(text, len(rows))
    return _table(source, "JSON", _columns(source, rows, lines_of_rows), lines_of_rows)


def _row_lines(text: str, rows: int) -> Sequence[int]:
    """The line on which each row opens, where the layout shows it."""
    opening = [number for number, line in enumerate(text.split("\n"), start=1) if line.lstrip(" \t[").startswith("{")]
    return opening if len(opening) == rows else [0] * rows

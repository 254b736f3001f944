"""JSON and JSON lines: rows, a map of id to text, or a recognizer's response."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from asrscore.read import leaderboard, lhotse, names, segments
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
    return with_audio_paths(to_columns(rows))


def with_audio_paths(columns: Columns) -> Columns:
    """Hugging Face keeps audio as a struct of its bytes and its path, of which the path names the clip."""
    for name in names.find_all(columns, names.AUDIO):
        if isinstance(columns[name][0], dict):
            columns[name] = [cell.get("path") if isinstance(cell, dict) else cell for cell in columns[name]]
    return columns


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
    return table


def _rows_of(document: dict[str, Any]) -> list[Any]:
    values = list(document.values())
    lists = [value for value in values if isinstance(value, list)]
    if (
        len(lists) == 1
        and lists[0]
        and isinstance(lists[0][0], dict)
        and not names.find(document, names.TEXT + names.REF + names.HYP)
    ):
        return lists[0]
    if not any(names.canonical(key) in names.KNOWN for key in document):
        return [
            {"id": key, **value} if isinstance(value, dict) else {"id": key, "text": value}
            for key, value in document.items()
        ]
    if len(lists) == len(values) and len(set(map(len, lists))) == 1:
        return [dict(zip(document, row, strict=True)) for row in zip(*lists, strict=True)]
    if all(isinstance(value, dict) for value in values):
        return [{name: column.get(key) for name, column in document.items()} for key in values[0]]
    return [document]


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
    rows = document if isinstance(document, list) else _rows_of(document)
    lines_of_rows = _row_lines(text, len(rows))
    return _table(source, "JSON", _columns(source, rows, lines_of_rows), lines_of_rows)


def _row_lines(text: str, rows: int) -> Sequence[int]:
    """The line on which each row opens, where the layout shows it."""
    opening = [number for number, line in enumerate(text.split("\n"), start=1) if line.lstrip(" \t[").startswith("{")]
    return opening if len(opening) == rows else [0] * rows

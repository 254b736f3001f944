"""JSON that is not a flat list of rows: a table saved in another orientation, or objects within a row."""

from collections.abc import Callable
from typing import Any

from asrscore.errors import unused_name
from asrscore.read import names
from asrscore.read.table import Columns, Table

_TEXTS = names.TEXT + names.REF + names.HYP
_MOST_KEYS = 200


def rows_of(document: dict[str, Any]) -> list[Any]:
    """The rows of a table that is saved as one object, in any of the orientations that pandas writes and people use.

    >>> rows_of({"u1": "red fox"})
    [{'id': 'u1', 'text': 'red fox'}]
    >>> rows_of({"id": ["u1"], "ref": ["red fox"]}) == rows_of({"columns": ["id", "ref"], "data": [["u1", "red fox"]]})
    True
    """
    values = list(document.values())
    lists = {key: value for key, value in document.items() if isinstance(value, list)}
    if document.keys() - {"index"} == lists.keys() - {"index"} == {"columns", "data"}:
        return [
            dict(zip(map(str, lists["columns"]), row, strict=False)) for row in lists["data"] if isinstance(row, list)
        ]
    if len(lists) == 1 and not names.find(document, _TEXTS):
        (rows,) = lists.values()
        if rows and isinstance(rows[0], dict):
            return rows
    if _are_columns(document, lists):
        return [dict(zip(lists, row, strict=True)) for row in zip(*lists.values(), strict=True)]
    are_objects = bool(values) and all(isinstance(value, dict) for value in values)
    has_names = any(names.canonical(key) in names.KNOWN for key in document)
    # An object for each column, or for each arm, whose keys are the ids. There are more utterances than arms.
    if are_objects and (has_names or (len(values[0]) > len(values) and not names.find(values[0], _TEXTS))):
        ids = dict.fromkeys(key for value in values for key in value)
        with_ids = not names.find(document, names.ID + names.AUDIO)
        return [
            ({"id": key} if with_ids else {}) | {name: own.get(key) for name, own in document.items()} for key in ids
        ]
    if has_names:
        return [document]
    return [{"id": key} | (value if isinstance(value, dict) else {"text": value}) for key, value in document.items()]


def _are_columns(document: dict[str, Any], lists: dict[str, list[Any]]) -> bool:
    """Lists of one length. Beside other fields, they must hold sentences, or they are one utterance's words."""
    if len(set(map(len, lists.values()))) != 1 or not names.find(lists, _TEXTS):
        return False
    texts = [cell for column in names.find_all(lists, _TEXTS) for cell in lists[column][:20]]
    return len(lists) == len(document) or (len(lists) > 1 and any(" " in str(cell).strip() for cell in texts))


def with_audio_paths(columns: Columns) -> Columns:
    """Hugging Face keeps audio as a struct of its bytes and its path, of which the path names the clip."""
    for name in names.find_all(columns, names.AUDIO):
        if isinstance(columns[name][0], dict):
            columns[name] = [cell.get("path") if isinstance(cell, dict) else cell for cell in columns[name]]
    return columns


def _could_be_text(value: Any) -> bool:
    return isinstance(value, str | None) or (isinstance(value, dict) and bool(names.find(value, _TEXTS)))


def flattened(columns: Columns, read_response: Callable[[Any], Table | None]) -> Columns:
    """A column of recognizers' responses becomes their transcripts, and one of flat objects a column for each key."""
    flat: Columns = {}
    for name, cells in columns.items():
        first = next((cell for cell in cells[:100] if cell), None)
        if not isinstance(first, dict) or names.find(first, _TEXTS):
            flat[name] = cells
        elif read_response(first) is not None:
            responses = (read_response(cell) if isinstance(cell, dict) else None for cell in cells)
            flat[name] = [
                each.columns["text"][0] if each else cell for each, cell in zip(responses, cells, strict=True)
            ]
        elif all(map(_could_be_text, first.values())) and len(first) <= _MOST_KEYS:
            for key in first:
                own = [cell.get(key) if isinstance(cell, dict) else None for cell in cells]
                flat[unused_name(key, {**columns, **flat})] = own
        else:
            flat[name] = cells
    return flat

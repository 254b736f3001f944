"""Looking into a document whose shape is not known yet. Nothing here raises."""

from collections.abc import Sequence
from typing import Any

from asrscore.read import names

# A user's row says which utterance it is about. Most responses do not.
ROW_NAMES = names.ID + names.AUDIO + names.REF + names.HYP


def get(value: Any, *path: str | int) -> Any:
    """The value at the end of the path, or None.

    >>> get({"words": [{"text": "fox"}]}, "words", 0, "text"), get({"words": []}, "words", 0, "text")
    ('fox', None)
    """
    try:
        for key in path:
            value = value[key]
    except LookupError, TypeError:
        return None
    return value


def has_any(value: Any, *keys: str) -> bool:
    return isinstance(value, dict) and any(key in value for key in keys)


def has_list(value: Any, *path: str | int) -> bool:
    return isinstance(get(value, *path), list)


def has_text(value: Any, *path: str | int) -> bool:
    return isinstance(get(value, *path), str)


def has_column(value: Any, columns: Sequence[str]) -> bool:
    """Whether an object has a key that a table would give one of these columns."""
    return isinstance(value, dict) and names.find(value, columns) is not None


def as_list(document: Any) -> list[Any]:
    """For recognizers that give a result per phrase, which is saved alone or among the others."""
    return document if isinstance(document, list) else [document]

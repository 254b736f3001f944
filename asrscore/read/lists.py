"""The user's lists of key terms and equivalents, from a file or pasted."""

import re

from asrscore.errors import InputError
from asrscore.read.source import numbered_lines

_BETWEEN_TERMS = re.compile(r"[\t;|]|,(?!\d)")
_BETWEEN_EQUIVALENTS = re.compile(rf"[=-]>|=|{_BETWEEN_TERMS.pattern}")


def _entries(line: str, separator: re.Pattern[str]) -> tuple[str, ...]:
    return tuple(entry for part in separator.split(line) if (entry := part.strip()))


def parse_terms(text: str) -> tuple[str, ...]:
    lines = (line for _, line in numbered_lines(text) if not line.startswith("# "))
    return tuple(dict.fromkeys(term for line in lines for term in _entries(line, _BETWEEN_TERMS)))


def parse_equivalents(text: str, name: str = "equivalents") -> tuple[tuple[str, ...], ...]:
    groups = []
    for number, line in numbered_lines(text):
        if not line.startswith("#"):
            groups.append(_entries(line, _BETWEEN_EQUIVALENTS))
            if len(groups[-1]) < 2:
                raise InputError.at(name, number, "a line needs two or more spellings, such as: gonna = going to")
    return tuple(groups)

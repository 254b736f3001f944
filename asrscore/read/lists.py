"""The user's lists of key terms and equivalents, from a file or pasted."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

from asrscore.errors import InputError
from asrscore.read import delimited, names
from asrscore.read.source import Source, numbered_lines

# A term, or a term and its group.
TermEntry = str | tuple[str, str]

_BETWEEN_TERMS = re.compile(r"[\t;|，、；]|,(?!\d)")
_BETWEEN_EQUIVALENTS = re.compile(rf"[=-]>|=|{_BETWEEN_TERMS.pattern}")
_GROUP_HEADING = re.compile(r"\[([^\[\]]+)\]")


def _entries(line: str, separator: re.Pattern[str]) -> tuple[str, ...]:
    return tuple(entry for part in separator.split(line) if (entry := part.strip()))


def split_terms(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(term for _, line in numbered_lines(text) for term in _entries(line, _BETWEEN_TERMS)))


def in_groups(terms: Iterable[str], groups: Iterable[str]) -> tuple[TermEntry, ...]:
    pairs = ((term, group) for cell, group in zip(terms, groups, strict=True) for term in split_terms(cell))
    return tuple(dict.fromkeys((term, group) if group else term for term, group in pairs))


def _table_of_terms(text: str, name: str, header: str) -> tuple[TermEntry, ...] | None:
    """None unless the header names a column of terms and, in any file but a CSV, one of groups."""
    for separator in delimited.SEPARATORS:
        columns = [cell.strip(' "') for cell in header.split(separator)]
        term, group = names.find(columns, names.TERM), names.find(columns, names.TERM_GROUP) or ""
        if term and (group or (separator == "," and name.lower().endswith(".csv"))):
            source = Source(name, text.encode(errors="replace"))
            rows = delimited.read(source, text, separator).rows[1:]
            for line, cells in rows:
                if any(map(str.strip, cells[len(columns) :])):
                    raise source.error(line, "the row has more cells than the header; quote a term that has a comma")
            records = [dict(zip(columns, map(str.strip, cells), strict=False)) for _, cells in rows]
            return in_groups(
                (row.get(term, "") for row in records), (row.get(group, "") if group else "" for row in records)
            )
    return None


def parse_terms(text: str, name: str = "terms") -> tuple[TermEntry, ...]:
    """A list, in which a line such as `[drugs]` starts a group; or a table with the header `term,group`.

    >>> parse_terms("Acme\\n[drugs]\\naspirin, insulin")
    ('Acme', ('aspirin', 'drugs'), ('insulin', 'drugs'))
    """
    lines = [line for _, line in numbered_lines(text) if not line.startswith("# ")]
    if lines and (table := _table_of_terms(text, name, lines[0])) is not None:
        return table
    group, terms, groups = "", [], []
    for line in lines:
        if heading := _GROUP_HEADING.fullmatch(line):
            group = heading[1].strip()
        else:
            terms.append(line)
            groups.append(group)
    return in_groups(terms, groups)


def terms_as_text(entries: Sequence[TermEntry]) -> str:
    """The text that `parse_terms` reads as these entries."""
    lines, groups = [], defaultdict(list)
    for entry in entries:
        if isinstance(entry, str):
            lines.append(entry)
        else:
            term, group = entry
            groups[group].append(term)
    for group, terms in groups.items():
        lines += [f"[{group}]", *terms]
    return "\n".join(lines)


def parse_equivalents(text: str, name: str = "equivalents") -> tuple[tuple[str, ...], ...]:
    groups = []
    for number, line in numbered_lines(text):
        if not line.startswith("#"):
            groups.append(_entries(line, _BETWEEN_EQUIVALENTS))
            if len(groups[-1]) < 2:
                raise InputError.at(name, number, "a line needs two or more spellings, such as: gonna = going to")
    return tuple(groups)


def equivalents_as_text(groups: Sequence[Sequence[str]]) -> str:
    return "\n".join(map(" = ".join, groups))

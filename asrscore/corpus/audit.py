"""What did not fit when the files were joined, and notices with like ones grouped."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from os.path import commonprefix

from asrscore.errors import counted, quoted
from asrscore.read.table import Notice

_PARTICULARS = re.compile(r"""'[^']*'|"[^"]*"|[\d,…]+|s\b| """)
_LISTED_NAMES = 10
_SPELLED_OUT = 2


@dataclass(frozen=True)
class ArmAudit:
    """The ids behind each of an arm's input problems."""

    failed: tuple[str, ...] = ()
    absent: tuple[str, ...] = ()
    duplicate: tuple[str, ...] = ()
    unmatched: tuple[str, ...] = ()
    empty: tuple[str, ...] = ()


# What is counted, and what is said of it.
_PROBLEMS = {
    "failed": ("failed request", ""),
    "absent": ("reference", " with no row"),
    "duplicate": ("duplicate row", ", of which the last successful one counts"),
    "unmatched": ("row", " left out for matching no reference"),
}


@dataclass(frozen=True)
class Audit:
    """Each arm's input problems by its name, and the notices about how the files were read."""

    arms: Mapping[str, ArmAudit] = field(default_factory=dict)
    notices: tuple[str, ...] = ()

    def messages(self, arms: Sequence[str]) -> list[str]:
        """The notices, then a line for each kind of problem that these arms have."""
        return [*self.notices, *self.problems(arms)]

    def problems(self, arms: Sequence[str]) -> list[str]:
        messages = []
        for kind, (noun, rest) in _PROBLEMS.items():
            found = {arm: ids for arm in arms if arm in self.arms and (ids := getattr(self.arms[arm], kind))}
            examples = quoted(dict.fromkeys(each for ids in found.values() for each in ids[:_LISTED_NAMES]), 5)
            counts = set(map(len, found.values()))
            if len(counts) == 1:
                each = " each" if len(found) > 1 else ""
                messages.append(f"{_listed(list(found))}: {counted(min(counts), noun)}{each}{rest} ({examples})")
            elif counts:
                amounts = _listed([f"{arm} ({len(ids):,})" for arm, ids in found.items()])
                messages.append(f"{amounts}: {noun}s{rest} ({examples})")
        return messages


def _listed(names: Sequence[str]) -> str:
    if len(names) > _LISTED_NAMES + 1:
        return f"{', '.join(names[:_LISTED_NAMES])} and {len(names) - _LISTED_NAMES:,} more"
    return ", ".join(names)


def _listed_files(files: Sequence[str]) -> str:
    """As `runs/{a.csv, b.csv}`."""
    folder = commonprefix(list(files)).rpartition("/")[0]  # noqa: RUF071 (it is cut at a slash)
    if len(files) == 1 or not folder:
        return _listed(files)
    return f"{folder}/{{{_listed([file[len(folder) + 1 :] for file in files])}}}"


def grouped(notices: Iterable[Notice]) -> list[str]:
    """A line for each thing said, naming the files that it is said of.

    Of many that differ only in their numbers and quotations, the first are spelled out and the rest are named.
    """
    by_kind: defaultdict[str, defaultdict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
    for about, text in dict.fromkeys(notices):
        by_kind[_PARTICULARS.sub("", text)][text].append(about)
    lines: list[str] = []
    for by_text in by_kind.values():
        alike = [(_listed_files(files), text) for text, files in by_text.items()]
        if len(alike) > _SPELLED_OUT + 1:
            others = [file for files in list(by_text.values())[_SPELLED_OUT:] for file in files]
            alike[_SPELLED_OUT:] = [(_listed_files(others), "likewise")]
        lines += (f"{files}: {text}" for files, text in alike)
    return lines

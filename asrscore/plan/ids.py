"""Matching one file's ids to another's: as typed, or else by their paths, or without their tags."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

UNMATCHED = -1

_SEPARATOR = re.compile(r"[_.\- /]")
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,3}(?=@|$)")
_LETTERS_BEFORE_A_DIGIT = re.compile(r"\D+(?=\d)")
_MAX_AFFIXES = 5
_MAX_FOLDERS = 3


class Keys(NamedTuple):
    """Both sides' ids, in a form in which those of one utterance are equal. `wanted` are looked up in `known`."""

    known: Sequence[str]
    wanted: Sequence[str]
    # How they were changed, for the user; "" if they are as typed.
    how: str = ""
    # What was cut off may have been all that told two data sets apart.
    is_loose: bool = False

    def shared(self) -> int:
        return len(set(self.known).intersection(self.wanted))


def path_parts(path: str) -> list[str]:
    """In lower case and without the file's extension, as `C:\\Spk1\\001.WAV` gives `c:`, `spk1` and `001`."""
    *folders, name = path.lower().replace("\\", "/").split("/")
    return [*filter(None, folders), _EXTENSION.sub("", name)]


def _beginnings(stem: str) -> set[str]:
    """The stem's prefixes that do not cut into a word or a number."""
    ends = [found.end() for found in _SEPARATOR.finditer(stem)][:_MAX_AFFIXES]
    letters = _LETTERS_BEFORE_A_DIGIT.match(stem)
    return {stem[:end] for end in ends} | ({letters[0]} if letters else set())


def _usual_beginnings(stems: Sequence[str]) -> list[str]:
    """The prefixes of at least half of the stems, so that a stray file hides none. Shortest first."""
    uses = Counter(beginning for stem in stems for beginning in _beginnings(stem))
    half = len(stems) / 2
    # One of two stems is not enough.
    usual = (beginning for beginning, count in uses.items() if count > half or (count == half and count > 1))
    return ["", *sorted(usual, key=len)]


def trimmings(stems: Sequence[str], *, prefixes: bool = True) -> dict[str, list[str]]:
    """The stems without each usual prefix and suffix, by a pattern such as `*_truth`. The least trimmed come first.

    >>> trimmings(["a_truth", "b_truth"])
    {'*': ['a_truth', 'b_truth'], '*_truth': ['a', 'b']}
    """
    suffixes = [suffix[::-1] for suffix in _usual_beginnings([stem[::-1] for stem in stems])]
    affixes = product(_usual_beginnings(stems) if prefixes else [""], suffixes)
    return {
        f"{prefix}*{suffix}": [stem.removeprefix(prefix).removesuffix(suffix) or stem for stem in stems]
        for prefix, suffix in sorted(affixes, key=lambda pair: len("".join(pair)))
    }


def without_tags(known: Sequence[str], wanted: Sequence[str], *, prefixes: bool = True) -> Keys:
    """The trimming of each side under which the most ids are shared."""
    theirs, ours = trimmings(known), trimmings(wanted, prefixes=prefixes)
    their_sets = {pattern: set(keys) for pattern, keys in theirs.items() if len(set(keys)) == len(set(known))}
    pairs = product(their_sets, ours)
    their, our = max(pairs, key=lambda pair: len(their_sets[pair[0]].intersection(ours[pair[1]])))
    return Keys(theirs[their], ours[our], f"names are matched as {our} to the references' {their}", is_loose=True)


def _endings(paths: Sequence[list[str]], kept: int) -> list[str]:
    return ["/".join(parts[-kept:]) for parts in paths]


def _folded(key: str) -> str:
    """In lower case, and a number in its shortest form: a spreadsheet turns 007 into 7, and pandas into 7.0."""
    key = key.lower().removesuffix(".0")
    if key.isdecimal():
        return key.lstrip("0") or "0"
    return key


def _forms(known: Sequence[str], wanted: Sequence[str], *, are_files: bool) -> Iterator[Keys]:
    """Both sides' ids in ever looser forms: by case and number, by the ends of their paths, and without tags."""
    yield Keys(list(map(_folded, known)), list(map(_folded, wanted)))
    known_parts, wanted_parts = list(map(path_parts, known)), list(map(path_parts, wanted))
    depth = min(max(map(len, known_parts)), max(map(len, wanted_parts)), _MAX_FOLDERS + 1)
    for kept in range(depth, 0, -1):
        how = "ids are matched by their file stems" if kept == 1 else "ids are matched by the ends of their paths"
        yield Keys(_endings(known_parts, kept), _endings(wanted_parts, kept), how, is_loose=kept < depth)
    if are_files:
        for kept in range(depth, 0, -1):
            yield without_tags(_endings(known_parts, kept), _endings(wanted_parts, kept))


def comparable(known: Sequence[str], wanted: Sequence[str], *, are_files: bool) -> Keys:
    """The ids in the strictest form under which most are shared. No form makes two known ids one.

    >>> comparable(["c1_truth", "c2_truth"], ["C2.wav", "C1.wav"], are_files=True)[:2]
    (['c1', 'c2'], ['c2', 'c1'])
    """
    known_set, wanted_set = set(known), set(wanted)
    best, most = Keys(known, wanted), len(known_set & wanted_set)
    possible = min(len(known_set), len(wanted_set))
    if most == possible:
        return best
    for keys in _forms(known, wanted, are_files=are_files):
        if len(set(keys.known)) == len(known_set) and (shared := keys.shared()) > most:
            best, most = keys, shared
        # Beyond this, a looser form could only pair what is left over, such as spk1/001 with spk2/001.
        if 2 * most > possible or (2 * most == possible and not are_files):
            break
    return best


def positions(keys: Keys) -> list[int]:
    """Each wanted id's position among the known: the last, if it is there twice."""
    index = dict(zip(keys.known, range(len(keys.known)), strict=True))
    return [index.get(key, UNMATCHED) for key in keys.wanted]


def most_are_among(own: Sequence[str], theirs: Sequence[str], *, are_files: bool = False) -> bool:
    if not own or not theirs:
        return False
    return 2 * comparable(theirs, own, are_files=are_files).shared() > len(set(own))

"""Matching one file's ids to the references'."""

import re
from collections.abc import Callable, Sequence
from itertools import product
from os.path import commonprefix

_SEPARATOR = re.compile(r"[_.\- ]")
_EXTENSION = re.compile(r"\.[A-Za-z][A-Za-z0-9]{1,3}(?=@|$)")
_MAX_AFFIXES = 5

UNMATCHED = -1


def path_stem(utterance: str) -> str:
    return _EXTENSION.sub("", utterance.replace("\\", "/").rpartition("/")[2])


def _affixes(stems: Sequence[str]) -> list[str]:
    """The beginnings that all stems share and that do not cut into a number, shortest first."""
    common = commonprefix(list(stems))  # noqa: RUF071 (these are names, not paths)
    ends = [found.end() for found in _SEPARATOR.finditer(common)][:_MAX_AFFIXES]
    return ["", *(common[:end] for end in ends), *[common] * (common[-1:].isalpha() and len(stems) > 1)]


def _trimmings(stems: Sequence[str]) -> dict[str, list[str]]:
    """The stems without each constant prefix and suffix, by a pattern such as `*_truth`."""
    suffixes = [suffix[::-1] for suffix in _affixes([stem[::-1] for stem in stems])]
    trimmed = {
        f"{prefix}*{suffix}": [stem[len(prefix) : len(stem) - len(suffix)] for stem in stems]
        for prefix, suffix in sorted(product(_affixes(stems), suffixes), key=lambda pair: len("".join(pair)))
    }
    return {pattern: keys for pattern, keys in trimmed.items() if all(keys)}


def _positions(known: Sequence[str], wanted: Sequence[str]) -> list[int]:
    index = dict(zip(known, range(len(known)), strict=True))
    return [index.get(key, UNMATCHED) for key in wanted] if len(index) == len(known) else [UNMATCHED] * len(wanted)


def _found(positions: list[int]) -> int:
    return len(set(positions) - {UNMATCHED})


def match_ids(
    known: Sequence[str], wanted: Sequence[str], *, ignore_case: bool, file_stems: bool
) -> tuple[list[int], str]:
    """Each wanted id's position among the known, and how they were matched if not as typed."""

    def by(key: Callable[[str], str]) -> list[int]:
        return _positions(list(map(key, known)), list(map(key, wanted)))

    exact = _positions(known, wanted)
    if ignore_case and UNMATCHED in exact and _found(folded := by(str.lower)) >= _found(exact):
        exact = folded
    if _found(exact):
        return exact, ""
    if _found(numbers := by(lambda key: key.removesuffix(".0"))):
        return numbers, "ids such as 7 and 7.0 are matched"
    if _found(stems := by(path_stem)):
        return stems, "ids are matched by their file stems"
    if not file_stems:
        return exact, ""
    pairs = list(product(_trimmings(list(map(path_stem, known))).items(), _trimmings(wanted).items()))
    if not pairs:
        return exact, ""
    (theirs, their_keys), (ours, our_keys) = max(pairs, key=lambda pair: len(set(pair[0][1]).intersection(pair[1][1])))
    return _positions(their_keys, our_keys), f"names are matched as {ours} to the references' {theirs}"

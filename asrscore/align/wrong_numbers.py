"""A wrong number costs one error, however the output wrote the amount that it is a part of.

Against `$25.99`, "twenty-five dollars and nineteen cents" has the digits of `$25.19`. If the two also read alike, the
output is scored as that.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from asrscore.align.alike import Leniency, Match, matches
from asrscore.aloud import Reader
from asrscore.aloud.digits import has_digits
from asrscore.aloud.reading import JOINER

_DIGIT_GROUP = re.compile(r"\d+")
# More than any amount or telephone number has with its neighbours. It keeps the time linear.
_MOST_GROUPS = 12


class _Group(NamedTuple):
    """A run of digits in the value of the token `at`."""

    at: int
    found: re.Match[str]

    @property
    def digits(self) -> str:
        """Minutes and cents are said without their zeros."""
        return self.found[0].lstrip("0") if len(self.found[0]) == 2 else self.found[0]


def _groups(tokens: Sequence[str], within: range, reader: Reader) -> list[_Group]:
    values = ((at, reader.value(tokens[at]) or tokens[at]) for at in within)
    return [_Group(at, found) for at, value in values for found in _DIGIT_GROUP.finditer(value)]


def _differing(said: Sequence[_Group], heard: str) -> Iterator[tuple[_Group, str]]:
    """Each group that may be the only one to differ, with the output's digits in its place."""
    for place, group in enumerate(said):
        before, after = ("".join(each.digits for each in part) for part in (said[:place], said[place + 1 :]))
        own, width = heard[len(before) : len(heard) - len(after)], len(group.found[0])
        fits = len(own) == width or max(len(own), width) <= 2
        if own and own != group.digits and fits and before + own + after == heard:
            yield group, own.zfill(width) if group.found.start() else own


def _with_other_digits(token: str, group: _Group, digits: str, output: Sequence[str], reader: Reader) -> Iterator[str]:
    """The token with other digits for that group: in the output's words, if it has them, and in digits."""
    value, (start, stop) = group.found.string, group.found.span()
    if value.isdecimal() and not has_digits(token):
        letters = "".join(map(reader.letters, output))
        spelled = (form.replace(" ", JOINER) for form in sorted(reader.numerals.in_a_code(digits)))
        yield from (form for form in spelled if reader.letters(form) in letters)
    yield value[:start] + digits + value[stop:]


def near_matches(
    ref: Sequence[str], hyp: Sequence[str], in_ref: range, in_hyp: range, leniency: Leniency
) -> Iterator[Match]:
    """The stretches that would be alike if one number of the reference were the output's."""
    if not (reader := leniency.reader):
        return
    said, heard = _groups(ref, in_ref, reader), _groups(hyp, in_hyp, reader)
    # One group against one is a plain substitution.
    if len(said) > _MOST_GROUPS or len(said) + len(heard) < 3:
        return
    for group, digits in _differing(said, "".join(each.digits for each in heard)):
        for token in _with_other_digits(ref[group.at], group, digits, hyp, reader):
            changed = (*ref[: group.at], token, *ref[group.at + 1 :])
            for match in matches(changed, hyp, in_ref, in_hyp, leniency):
                if group.at in match.ref:
                    yield match._replace(misheard=changed[match.ref.start : match.ref.stop])

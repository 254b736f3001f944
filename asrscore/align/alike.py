"""The stretches of a reference and an output that can be read aloud alike.

Both sides are read on, letter by letter, and the one that is behind takes its next token. Against `20er jahren`, the
output `zwanzigerjahren` is ahead once `20er` has been read as "zwanziger". The next token gives the rest, and there
both sides end a token together. That is a match, and the shortest one that starts there.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from asrscore.aloud import PAUSE, Reader, Reading, Reason
from asrscore.aloud.reading import Split
from asrscore.normalize.units import is_loosely_spaced

_MOST_PARTS = 5
# How many tokens a match may lie off the way from the start of both ranges to their end.
_MOST_DRIFT = 6


class Match(NamedTuple):
    ref: range
    hyp: range
    reason: Reason
    # Where one number is wrong: the reference's tokens, with the output's number.
    misheard: tuple[str, ...] = ()


@dataclass(frozen=True)
class Leniency:
    """What may be forgiven. With no `reader`, tokens are only their letters."""

    reader: Reader | None
    merges_compounds: bool

    def letters(self, token: str) -> str:
        return self.reader.letters(token) if self.reader else token

    def readings(self, tokens: Sequence[str], at: int) -> Sequence[Reading]:
        return self.reader.readings(tokens, at) if self.reader else (Reading(tokens[at]),)

    def may_split(self, reading: Reading, tokens: Sequence[str], at: int) -> bool:
        """Whether a reading may go on across the start of the other side's token."""
        if not self.reader:
            return not (tokens[at - 1][-1].isdigit() and tokens[at][0].isdigit())
        if reading.split in (Split.NEVER, Split.ALWAYS):
            return reading.split is Split.ALWAYS
        is_in_words = reading.split is Split.WITHIN_WORDS and tokens[at - 1].endswith(PAUSE)
        return is_in_words or not self.reader.pauses_before(tokens, at)

    def reason(self, ref: Sequence[str], hyp: Sequence[str], given: Collection[Reason | None]) -> Reason | None:
        """Why two stretches of the same letters are forgiven, or None if they are not. `given` are their readings'."""
        if first := next((reason for reason in Reason if reason in given), None):
            return first
        fewer, more = sorted((ref, hyp), key=len)
        if self.reader and len(ref) == len(hyp) == 1:
            return None if self.reader.spellings.contradict(ref[0], hyp[0]) else Reason.SPELLING
        if self.reader and len(fewer) == 1 and all(len(token) == 1 and token.isascii() for token in more):
            return Reason.ABBREVIATION
        # "an ice" is not "a nice", but Korean has no one right way to space a phrase.
        is_compound = len(fewer) == 1 and len(more) <= _MOST_PARTS
        if self.reader and re.fullmatch(self.reader.phrases.never_joined, " ".join(more)):
            return None
        is_respaced = self.reader is not None and is_loosely_spaced(fewer[0])
        return Reason.SPACING if self.merges_compounds and (is_compound or is_respaced) else None


class _Side(NamedTuple):
    tokens: Sequence[str]
    # Of each token in the range, by their first letter.
    readings: dict[int, dict[str, list[Reading]]]

    @classmethod
    def of(cls, tokens: Sequence[str], within: range, leniency: Leniency) -> _Side:
        side = cls(tokens, {at: {} for at in within})
        for at, by_letter in side.readings.items():
            for reading in leniency.readings(tokens, at):
                by_letter.setdefault(reading.letters[0], []).append(reading)
        return side


def _ends(
    leniency: Leniency, behind: _Side, at: int, ahead: _Side, after: int, lead: Reading, rest: str
) -> Iterator[tuple[int, int, set[Reason | None]]]:
    """Each way for both sides to end a token together: the stop of `behind`, the stop of `ahead`, and the reasons.

    `ahead` has been read up to its token `after`, last as `lead`. `rest` are the letters of `lead` that `behind` has
    yet to make up, from its token `at` on. If it overshoots, the sides swap roles.
    """
    for reading in behind.readings[at].get(rest[0], ()):
        if not (rest.startswith(reading.letters) or reading.letters.startswith(rest)) or not reading.may_face(lead):
            continue
        stop, reasons = at + reading.tokens, {reading.reason, lead.reason}
        if reading.letters == rest:
            yield stop, after, reasons
        elif rest.startswith(reading.letters):
            if stop in behind.readings and leniency.may_split(lead, behind.tokens, stop):
                further = _ends(leniency, behind, stop, ahead, after, lead, rest.removeprefix(reading.letters))
                yield from ((own, other, reasons | more) for own, other, more in further)
        elif after in ahead.readings and leniency.may_split(reading, ahead.tokens, after):
            further = _ends(leniency, ahead, after, behind, stop, reading, reading.letters.removeprefix(rest))
            yield from ((own, other, reasons | more) for other, own, more in further)


def _starts(said: _Side, heard: _Side, shifts: range) -> Iterator[tuple[int, Reading, int]]:
    """Each reading of a reference token, with each output token near it that may start with its letter."""
    by_letter = defaultdict(list)
    for at, letters in heard.readings.items():
        for letter in letters:
            by_letter[letter].append(at)
    for at, letters in said.readings.items():
        for letter in letters.keys() & by_letter.keys():
            near = [other for other in by_letter[letter] if other - at in shifts]
            yield from ((at, lead, other) for lead in letters[letter] for other in near)


def matches(ref: Sequence[str], hyp: Sequence[str], in_ref: range, in_hyp: range, leniency: Leniency) -> list[Match]:
    """The stretches within these ranges that differ and can be read aloud alike. They may overlap.

    >>> ref, hyp = "a note book".split(), "the notebook".split()
    >>> [match[:3] for match in matches(ref, hyp, range(3), range(2), Leniency(None, merges_compounds=True))]
    [(range(1, 3), range(1, 2), <Reason.SPACING: 'spacing'>)]
    """
    said, heard = _Side.of(ref, in_ref, leniency), _Side.of(hyp, in_hyp, leniency)
    given: defaultdict[tuple[int, int, int, int], list[Reason | None]] = defaultdict(list)
    least, most = sorted((in_hyp.start - in_ref.start, in_hyp.stop - in_ref.stop))
    for start, lead, hyp_start in _starts(said, heard, range(least - _MOST_DRIFT, most + _MOST_DRIFT + 1)):
        for hyp_stop, stop, reasons in _ends(leniency, heard, hyp_start, said, start + lead.tokens, lead, lead.letters):
            own, other = ref[start:stop], hyp[hyp_start:hyp_stop]
            if own != other and stop <= in_ref.stop and hyp_stop <= in_hyp.stop:
                given[start, stop, hyp_start, hyp_stop].append(leniency.reason(own, other, reasons))
    found = []
    for (start, stop, hyp_start, hyp_stop), possible in sorted(given.items()):
        # Of several reasons for one pair, the plainest, which `Reason` lists last.
        if plainest := next((each for each in reversed(Reason) if each in possible), None):
            found.append(Match(range(start, stop), range(hyp_start, hyp_stop), plainest))
    return found

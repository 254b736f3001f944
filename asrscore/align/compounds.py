"""Words written apart on one side and together on the other: "note book" and "notebook"."""

import re
from collections.abc import Iterator, Sequence

from asrscore.align.alignment import spans
from asrscore.align.levenshtein import edit_script, error_count

_MAX_PARTS = 5
# A part of a compound can match a neighbour by chance, so errors a step or two apart are looked at together.
_NEARBY_ERRORS = re.compile(r"[^=]+(?:={1,2}[^=]+)*")
_TWO_NUMBERS = re.compile(r"\d \d")


def _joined(tokens: Sequence[str]) -> Iterator[tuple[str, slice]]:
    for start in range(len(tokens) - 1):
        for stop in range(min(len(tokens), start + _MAX_PARTS), start + 1, -1):
            if not _TWO_NUMBERS.search(" ".join(tokens[start:stop])):
                yield "".join(tokens[start:stop]), slice(start, stop)


def compounds(ref: Sequence[str], hyp: Sequence[str]) -> list[tuple[slice, slice]]:
    """The (reference, hypothesis) stretches that spell the same letters with one of them a single word."""
    ref_at = {word: slice(at, at + 1) for at, word in enumerate(ref)}
    split_in_ref = dict(_joined(ref))
    found = [(ref_at[word], parts) for word, parts in _joined(hyp) if word in ref_at]
    found += [(split_in_ref[word], slice(at, at + 1)) for at, word in enumerate(hyp) if word in split_in_ref]
    apart: list[tuple[slice, slice]] = []
    for pair in sorted(found, key=lambda pair: pair[1].start):
        if not apart or pair[1].start >= apart[-1][1].stop:
            apart.append(pair)
    return apart


def respell_compounds(ref: Sequence[str], hyp: Sequence[str], script: str) -> list[str]:
    """The hypothesis with its compounds spaced as in the reference, wherever that removes errors."""
    respelled = list(hyp)
    for region in reversed(list(spans(script, _NEARBY_ERRORS))):
        said, heard = ref[region.ref], respelled[region.hyp]
        if len(said) + len(heard) < 3:
            continue
        errors = error_count(script[region.steps])
        for in_ref, in_hyp in reversed(compounds(said, heard)):
            trial = [*heard[: in_hyp.start], *said[in_ref], *heard[in_hyp.stop :]]
            if (fewer := error_count(edit_script(said, trial))) < errors:
                heard, errors = trial, fewer
        respelled[region.hyp] = heard
    return respelled

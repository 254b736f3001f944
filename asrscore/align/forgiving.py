"""Forgiving the differences that are only another way to write the same speech.

A forgiven stretch of an output is written as the reference has it, so the reference's tokens never change.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from asrscore.align.alignment import Forgiven
from asrscore.align.alike import Leniency, Match, matches
from asrscore.align.levenshtein import edit_script, error_count
from asrscore.align.regions import promising_regions
from asrscore.align.run import AlignedRun, Mask, edit_counts
from asrscore.aloud import Reason

_Words = tuple[str, ...]
# The tokens of each of an output's captions.
Captions = tuple[_Words, ...]

# Of two ways with as many errors, the one that forgives less is taken.
_ERROR, _FORGIVING = 1_000, 1


def _best(ref: Sequence[str], hyp: Sequence[str], in_ref: range, in_hyp: range, found: Sequence[Match]) -> list[Match]:
    """The matches on the path with the fewest errors, in order. Between two matches the tokens are aligned as usual."""
    end = Match(range(in_ref.stop, in_ref.stop), range(in_hyp.stop, in_hyp.stop), Reason.SPELLING)
    # The cheapest way to the end of each match.
    paths: list[tuple[int, int, int, list[Match]]] = [(0, in_ref.start, in_hyp.start, [])]
    for match in (*sorted(found, key=lambda each: (each.ref.stop, each.hyp.stop)), end):
        best, chosen = None, []
        earlier = (path for path in paths if path[1] <= match.ref.start and path[2] <= match.hyp.start)
        # A gap costs at least the difference of its sides, which spares aligning most.
        bounds = [
            (cost + _ERROR * abs(match.ref.start - i - match.hyp.start + j), -i - j, cost, i, j, taken)
            for cost, i, j, taken in earlier
        ]
        for bound, _, cost, i, j, taken in sorted(bounds, key=lambda each: each[:2]):
            if best is not None and bound >= best:
                break
            cost += _ERROR * error_count(edit_script(ref[i : match.ref.start], hyp[j : match.hyp.start]))
            if best is None or cost < best:
                best, chosen = cost, taken
        paths.append(((best or 0) + _FORGIVING, match.ref.stop, match.hyp.stop, [*chosen, match]))
    return paths[-1][3][:-1]


def _caption_matches(hyp: Sequence[str], in_ref: range, in_hyp: range, captions: Captions) -> list[Match]:
    places = [range(at, at + len(each)) for each in captions for at in in_hyp if hyp[at : at + len(each)] == each]
    gaps = [range(at, at) for at in range(in_ref.start, in_ref.stop + 1)]
    return [Match(gap, place, Reason.CAPTION) for place in places if place.stop <= in_hyp.stop for gap in gaps]


class _Mended(NamedTuple):
    """A region with something forgiven. Positions count from its start."""

    hyp: Sequence[str]
    script: str
    forgiven: Sequence[Forgiven]


class Forgiver:
    """For one language. Arms often write a stretch alike, so it remembers each region that it has seen."""

    def __init__(self, leniency: Leniency) -> None:
        self._leniency = leniency
        self._mended = cache(self._mend)

    def _mend(self, ref: _Words, hyp: _Words, in_ref: range, in_hyp: range, captions: Captions) -> _Mended | None:
        found = matches(ref, hyp, in_ref, in_hyp, self._leniency) + _caption_matches(hyp, in_ref, in_hyp, captions)
        if not found or not (chosen := _best(ref, hyp, in_ref, in_hyp, found)):
            return None
        tokens: list[str] = []
        script, forgiven, ref_at, hyp_at = "", [], in_ref.start, in_hyp.start
        for own, other, reason in chosen:
            script += edit_script(ref[ref_at : own.start], hyp[hyp_at : other.start]) + "=" * len(own)
            tokens += hyp[hyp_at : other.start] + ref[own.start : own.stop]
            written = hyp[other.start : other.stop]
            errors = error_count(edit_script(ref[own.start : own.stop], written))
            forgiven.append(Forgiven(own, written, reason, errors).moved(-in_ref.start))
            ref_at, hyp_at = own.stop, other.stop
        script += edit_script(ref[ref_at : in_ref.stop], hyp[hyp_at : in_hyp.stop])
        return _Mended([*tokens, *hyp[hyp_at : in_hyp.stop]], script, forgiven)

    def __call__(self, run: AlignedRun, among: Mask, captions: Mapping[int, Captions]) -> AlignedRun:
        """With the differences forgiven in the utterances `among`."""
        has_captions = np.zeros(len(among), dtype=bool)
        has_captions[list(captions)] = True
        regions = promising_regions(run, among, self._leniency, has_captions)
        scripts, forgiven = list(run.scripts), dict(run.forgiven)
        stretches, replacements = [], []
        # From the end, so that a script's earlier steps stay where they are.
        for at, steps, ref_at, (ref, in_ref), (hyp, in_hyp), in_ids in reversed(regions):
            if mended := self._mended(ref, hyp, in_ref, in_hyp, captions.get(at, ())):
                scripts[at] = scripts[at][: steps.start] + mended.script + scripts[at][steps.stop :]
                forgiven[at] = (*(each.moved(ref_at) for each in mended.forgiven), *forgiven.get(at, ()))
                stretches.append(in_ids)
                replacements.append(mended.hyp)
        if not stretches:
            return run
        edits, changed = run.edits.copy(), list(forgiven)
        edits[:, changed] = edit_counts([scripts[at] for at in changed])
        for at in np.flatnonzero(~edits.any(axis=0) & run.edits.any(axis=0)).tolist():
            scripts[at] = ""
        hyps = run.hyps.splicing(np.array(stretches[::-1]), replacements[::-1])
        return replace(run, hyps=hyps, scripts=tuple(scripts), edits=edits, forgiven=forgiven)
